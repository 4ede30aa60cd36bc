"""What the model cannot evaluate is "not checked": neither broken nor clean."""

import ast

import pytest

from advice.machines import (
    FILTERED,
    NEVER,
    PATHS,
    WRITE,
    check_scenario,
    findings,
    rule,
    scenario,
    spots,
)
from codex_guide.advice.check.causes import REASONS
from codex_guide.advice.check.rejections import finding_for
from codex_guide.model.host.machine import machine_for
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location, UnknownError
from model.test_conventions import reasons_made, trees

# Codex loads each of these.
VALID = [
    "def forbid(name: str):\n    prefix_rule([name], 'forbidden')\nforbid('a')",
    "def f() -> None:\n    pass",
    "def f(\n    name: str,\n):\n    pass",
    "names: list[str] = ['a']\nprefix_rule(names)",
    "half = 1.5\nprefix_rule([str(half)])",
    "letter = chr(97)\nprefix_rule([letter])",
    "Names = list[str]",
    "Name = None | str",
    "x = int('0x1f')",
    "x = 'ab'.split('')",
    "x = [1].index(1, None)",
    "x = {True: 1, 1: 2}",
    "(x,) = [1]",
    "for name in ['a']:\n    prefix_rule([name.title()])",
    "x = [1]\nfor a in x:\n    break\nx.append(2)\nx.index(1, None)",
]
# Python runs each of these, and Codex does not.
INVALID = [
    "x = [1]\nfor a in x:\n    x[0] = 2",
    "x = [1]\nfor a in x:\n    x.append(1)\n    break",
    "x = 00",
]


@pytest.mark.parametrize("text", VALID + INVALID)
def test_only_rules_that_codex_drops_are_called_broken(text, lab):
    machine = scenario(rules=f"{text}\n{rule('forbidden', 'touch')}")
    loads = lab.run(machine._replace(action=Action("run", command="touch a"))).outcome == "deny"
    assert loads == (text in VALID)
    assert {f.code for f in check_scenario(machine)} == {"not-checked" if loads else "broken-rules"}


def test_so_it_is_in_a_project_that_is_not_trusted():
    found = findings(files={".codex/rules/a.rules": VALID[0]})
    assert [finding.code for finding in found] == ["untrusted-project", "not-checked"]


def test_nothing_is_said_to_be_missing_from_rules_that_were_not_read():
    unread = {"~/.codex/rules/a.rules": VALID[0]}
    assert spots(FILTERED, rules=rule("forbidden", "git", "push"), files=unread) == [
        ("not-checked", 1)
    ]


def test_other_mistakes_are_still_found():
    found = spots(
        "colour = 1\n" + NEVER,
        rules=rule("prompt", "a"),
        files={"~/.codex/rules/a.rules": VALID[0]},
    )
    assert found == [("invented-key", 1), ("not-checked", 1), ("prompt-never-shown", 1)]


def test_a_check_that_cannot_finish_does_not_stop_the_others():
    config = 'default_permissions = "p"\n[permissions.p]'
    codes = {finding.code for finding in findings(config, project=WRITE, platform="macos")}
    assert codes == {"not-checked", "untrusted-project"}


def test_an_example_is_not_judged_as_bash_on_windows():
    rules = "prefix_rule(['a'], 'prompt', match = ['a *'])"
    assert spots(rules=rules, platform="windows") == []
    assert spots(rules=rules.replace("*", "$b"), platform="windows") == [("not-checked", 1)]


def test_leaving_out_a_faulty_line_does_not_make_the_sandbox_look_broken():
    config = PATHS.replace('extends = ":workspace"\n', "") + '":minimal" = “read”'
    assert spots(config) == [("wide-punctuation", 4)]


def test_no_reason_turns_an_unknown_into_a_mistake():
    machine = machine_for(scenario().setup)
    for code, _ in reasons_made():
        stop = UnknownError(code, Location("/srv/a")).verdict
        assert finding_for(machine, stop).code == "not-checked", code


def test_every_reason_that_stops_codex_has_a_fix_of_its_own():
    listed = {reason for reasons in REASONS.values() for reason in reasons.split()}
    # These are always worded more narrowly.
    listed |= {"config.duplicate-key", "config.unknown-key", "config.legacy-table"}
    stopping = {
        call.args[0].value
        for _, tree in trees("model")
        for call in ast.walk(tree)
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") == "InvalidError"
        and isinstance(call.args[0], ast.Constant)
    }
    # The model reports a sandbox that cannot be built as one of its steps.
    failures = {code for code, _ in reasons_made() if code.startswith("sandbox.")}
    notes = ("sandbox.default", "sandbox.mode", "sandbox.tmpdir")
    stopping |= {code for code in failures if not code.startswith(notes)}
    assert stopping <= listed
