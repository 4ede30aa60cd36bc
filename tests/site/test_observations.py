"""A card says only what its record establishes."""

from datetime import date

import pytest

from codex_guide.claims.evidence import Record
from codex_guide.lab.transcript import calls, command_line, heard
from codex_guide.model.scenario import parse_scenario
from codex_guide.report.catalogs import load_wording
from codex_guide.site.phrases import Phrases
from codex_guide.site.tables.observations import observations

# Each message is worded as the end of its key. Two also show their parameter.
KEYS = {key: key.removeprefix("card.seen.") for key in load_wording("en").messages}
KEYS["card.seen.needs.deny"] += "({needs})"
KEYS["card.seen.search.other"] += "({mode})"
T = Phrases("en", KEYS)
WRITE = {"op": "write", "path": "a"}
RUN = {"op": "run", "command": "make"}
SEARCH = {"op": "search", "name": "live"}


@pytest.mark.parametrize(
    ("scenario", "record", "said"),
    [
        ({"action": WRITE}, {"outcome": "allow"}, "write.allow"),
        ({"action": WRITE}, {"outcome": "deny"}, "write.deny no-output"),
        ({"action": WRITE}, {"outcome": "ask", "reviewer": "user"}, "ask.user no-output"),
        ({"action": WRITE}, {"outcome": "invalid"}, "invalid no-output"),
        ({"action": WRITE, "first": [RUN]}, {"outcome": "deny"}, "steps.deny"),
        ({"action": WRITE, "answer": "accept"}, {"outcome": "allow"}, "approving"),
        ({"action": RUN}, {"outcome": "allow", "sandboxed": True}, "run.unsettled"),
        ({"action": RUN}, {"outcome": "allow", "sandboxed": False, "works": True}, "run.outside"),
        ({"action": RUN}, {"outcome": "allow", "sandboxed": True, "works": False}, "run.fails"),
        ({"action": RUN | {"writes": ["b"]}}, {"outcome": "deny"}, "needs.deny(b)"),
        ({"action": RUN, "platform": "windows"}, {"outcome": "allow"}, "wine.allow"),
        ({"action": SEARCH}, {"outcome": "deny", "message": "cached"}, "search.other(cached)"),
    ],
)
def test_what_was_seen(scenario, record, said):
    scenario, record = parse_scenario(scenario), Record(date=date(2027, 1, 2), **record)
    sentences = observations(scenario, record, heard(scenario, record.message))
    assert said in " ".join(str(T.message(sentence)) for sentence in sentences)


def test_the_labs_words_are_set_apart_and_the_rest_is_kept():
    scenario = parse_scenario({"action": RUN, "files": {".env": "KEY=1\n"}})
    message = "warning\nThe scripted action needs this.\n[hello from the test host]\n\nKEY=1"
    output, repeats_justification, _ = heard(scenario, message)
    assert "".join(part.text for part in output) == "warning\n[hello from the test host]\n\nKEY=1"
    assert [p.text for p in output if p.is_the_labs] == ["hello from the test host", "KEY=1"]
    assert repeats_justification


def test_every_step_is_shown_as_it_is_sent():
    steps = {"first": [WRITE | {"via": "patch"}], "action": RUN | {"escalate": True}}
    scenario = parse_scenario(steps | {"args": ["exec", "-c", "a = 1"]})
    patch, command = calls(scenario)
    assert command_line(scenario) == "codex exec -c 'a = 1'"
    assert patch.tool == "apply_patch" and "Add File: /home/dev/app/a\n" in patch.text
    assert command.text.startswith("cmd: make\n") and "require_escalated" in command.text
