"""The table of programs is held to the claims that the lab has run."""

from pathlib import Path

import pytest

from codex_guide.advice.survey import survey_scenario
from codex_guide.claims.loader import load_claims
from codex_guide.model.decide.works import follow
from codex_guide.model.evaluate import evaluate
from codex_guide.model.programs.table import rules_of, tables
from codex_guide.model.scenario import Action, Scenario

AUTO = {"~/.codex/config.toml": 'sandbox_mode = "workspace-write"'}
# The lab cannot make these fail, or work, by what the sandbox withholds.
RUN_ELSEWHERE = {
    ("python|python3 -m http.server", ""): "it never ends",
    ("docker run|exec|build", ""): "the lab's socket starts no container",
}


@pytest.fixture(scope="module")
def shown():
    """For each rule, the values of `works` that claims which meet it have."""
    found = {}
    for table in load_claims(Path(__file__).parents[2] / "docs/claims").tables.values():
        for claim in table.claims:
            policy = claim.works is not None and survey_scenario(claim.scenario).policy
            for rule in follow(policy, claim.scenario.action.command).rules if policy else ():
                found.setdefault((rule.title, rule.key), set()).add(claim.works)
    return found


def answers_of(needs):
    """What the model can say by this rule alone."""
    items = [item for item in needs.split(", ") if item]
    can_fail = any(not item.startswith("may ") and item != "code" for item in items)
    return {True} - {"code" in items} | ({False} if can_fail else set())


def test_the_lab_has_run_each_rule_in_each_way_that_it_can_decide(shown):
    missing = {
        (table["title"], key)
        for table in tables().values()
        for key, needs in rules_of(table)
        if answers_of(needs) - shown.get((table["title"], key), set())
    }
    assert missing == set(RUN_ELSEWHERE)


@pytest.mark.parametrize(
    ("command", "works"),
    [
        ("cd /srv && touch a", False),
        ("cd /srv; cd ~/app && touch a", True),
        ("touch /srv/a || true", None),
        ("touch /srv/a | cat", None),
        ("touch /srv/a; echo done", None),
        ("! touch /srv/a", None),
        ("echo a > /srv/a", False),
        ("out=/srv; touch $out/a", False),
        ("touch $UNSET/a", None),
        ("touch {a,/srv/b}", False),
        ("ln -s /srv out && touch out/a", None),
        ("GIT_DIR=/srv git status", None),
        ("./build.sh", None),
    ],
)
def test_a_script_is_followed_as_far_as_it_is_certain(command, works):
    assert evaluate(Scenario(Action("run", command=command), files=AUTO)).works is works


def test_a_windows_repository_is_found_at_its_own_place():
    config = 'sandbox_mode = "workspace-write"\nwindows.sandbox = "elevated"'
    action = Action("run", command="git commit -m x")
    verdict = evaluate(Scenario(action, files={"~/.codex/config.toml": config}, platform="windows"))
    paths = [reason.params["path"] for reason in verdict.reasons if "entry" in reason.params]
    assert (verdict.works, paths) == (False, [r"C:\Users\dev\app\.git"])


@pytest.mark.parametrize("program", ["curl", "git clone", "git fetch", "cat", "npm install"])
def test_no_reason_repeats_an_address(program):
    command = f"{program} https://me:hunter2@a.test/hunter2/b?hunter2"
    assert "hunter2" not in str(evaluate(Scenario(Action("run", command=command), files=AUTO)))
