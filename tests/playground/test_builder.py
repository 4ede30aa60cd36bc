"""What the builder answers, without a browser."""

import json

import pytest

from codex_guide.advice.needs.judge import judge_all
from codex_guide.advice.needs.need import parse_needs
from codex_guide.advice.needs.situation import shared
from codex_guide.model import CODEX_RELEASE
from codex_guide.playground.engine.worker import Worker
from codex_guide.text.catalogs import load_wording
from codex_guide.text.wording import LANGUAGES


def build(*recipes, language="en", **keys):
    worker = Worker(language, json.dumps(dict(load_wording(language).messages)))
    order = {"recipes": recipes, "platform": "linux", "release": CODEX_RELEASE} | keys
    return json.loads(worker.handle(json.dumps({"op": "build", "order": order})))


def test_a_teams_config_meets_the_needs_file_that_comes_with_it():
    config, rules, needs = build("commit", "ask-before-pushing", "secrets", is_shared=True)[
        "copies"
    ]
    checkout = shared("linux", {".codex/config.toml": config, ".codex/rules/a.rules": rules})
    assert {r.status for r in judge_all(parse_needs(needs, "", "linux"), checkout)} == {"met"}
    assert "~/app" not in config


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_conflict_gives_no_config_and_is_told_once(language):
    reply = build("dev-server", "private-host=a.corp", language=language)
    assert reply["copies"] == []
    assert json.dumps(reply["nodes"]).count('"data-trade-off": "local"') == 1


@pytest.mark.parametrize(
    ("platform", "project", "line"),
    [
        ("macos", "/Users/me/shop", '"~/shop/.git"'),
        ("linux", "/srv/my shop/", '"/srv/my shop/.git"'),
        ("windows", "D:\\Work\\商店", '"D:/Work/商店/.git"'),
        ("windows", "%USERPROFILE%\\shop", '"~/shop/.git"'),
    ],
)
def test_the_config_names_the_readers_own_folder(platform, project, line):
    assert line in build("commit", platform=platform, project=project)["copies"][0]


@pytest.mark.parametrize("project", ["shop", "~", "D:\\shop", "$NOWHERE/a"])
def test_a_folder_that_is_not_spelt_out_is_asked_for_again(project):
    assert "in full" in build("commit", project=project)["error"]


@pytest.mark.parametrize(
    "order",
    [
        {"recipes": ["edit"], "config": "a = "},
        {"recipes": ["folder="]},
        {"recipes": ["hide=$X/a"]},
        {"recipes": ["npm=https://me:hunter2@a.test"]},
        {"recipes": []},
    ],
)
def test_bad_input_gives_words_and_nothing_to_copy(order):
    reply = build(*order.pop("recipes"), **order)
    assert reply["gist"] and not reply["copies"] and "hunter2" not in json.dumps(reply)


def test_on_a_release_that_was_not_confirmed_nothing_is_called_met():
    assert "Met: 0." in build("commit", release="0.133.0")["gist"]


def test_on_windows_a_denied_secret_is_neither_called_hidden_nor_readable():
    shown = json.dumps(build("secrets", "npm", platform="windows")["nodes"])
    assert "whether that holds here is not known" in shown and "The agent can read" not in shown
    assert r"AppData\\Local\\npm-cache" in shown
