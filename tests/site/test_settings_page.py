"""Each range on the settings page is the one that Codex 0.177.4 was seen to accept."""

import re

import pytest

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario
from codex_guide.report.catalogs import load_wording
from codex_guide.site.fragments import Place
from codex_guide.site.pages.reference import _settings
from codex_guide.site.phrases import Phrases

PAGE = _settings(Place("en/settings.md", Phrases("en", load_wording("en").messages)), None)
CONFIG, REQUIREMENTS = "~/.codex/config.toml", "/etc/codex/requirements.toml"
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
# The key → its file, the text up to its value, the range as shown, and its ends.
NUMBERS = {
    "permissions.<…>.filesystem.glob_scan_max_depth": (
        *(CONFIG, PROFILE + "filesystem.glob_scan_max_depth = "),
        *("≥ 1", 1, None),
    ),
    **{
        f"experimental_network.{name}": (
            *(REQUIREMENTS, f"experimental_network.{name} = "),
            *("0…65535", 0, 65535),
        )
        for name in ("http_port", "socks_port")
    },
}


def outcome(file, text):
    scenario = {"files": {file: text}, "action": {"op": "run", "command": "true"}}
    return evaluate(parse_scenario(scenario)).outcome


def test_these_are_all_the_numbers_on_the_page():
    shown = set(re.findall(r"\| `(\S+)` \| `([^`]*\d[^`]*)` \|", PAGE))
    assert shown == {(key, row[2]) for key, row in NUMBERS.items()}


@pytest.mark.parametrize("key", NUMBERS)
def test_a_range_ends_where_codex_stops_starting(key):
    file, start, _, lowest, highest = NUMBERS[key]
    assert outcome(file, f"{start}{lowest}") == "allow"
    assert outcome(file, f"{start}{lowest - 1}") == "invalid"
    assert outcome(file, f"{start}{highest or 2**32}") == "allow"
    assert highest is None or outcome(file, f"{start}{highest + 1}") == "invalid"


def test_untrusted_is_listed_only_where_it_is_still_valid():
    rows = [row for row in PAGE.splitlines() if '`"untrusted"`' in row and "approval" in row]
    assert [row.split("`")[1] for row in rows] == ["allowed_approval_policies[]"]
