"""`check` tries the edit of a mistake before it offers the fix."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advice.cases import CASES
from advice.machines import NEVER, PLACES, TABLE, WRITE, rule, scenario, startup
from advice.test_fixes import outcome
from codex_guide.advice.actions import verdicts_on
from codex_guide.advice.check.check import find_all
from codex_guide.advice.editing import edited
from codex_guide.advice.fixes.advised_check import advised_check
from codex_guide.advice.fixes.trial import ESSENTIALS, after_edits
from codex_guide.advice.named_files import check_files
from codex_guide.advice.overview import Overview
from codex_guide.model.evaluate import evaluate
from codex_guide.report.catalogs import load_wording
from codex_guide.report.data import finding_data
from codex_guide.workspace.files import GivenFile
from codex_guide.workspace.sources import exactly

TOKEN = "sk-planted0123"


def started(machine):
    return exactly(machine.setup.ready_for(machine.action)).start()


def own_finding(case, check):
    [finding] = [each for each in check(started(case.before)) if each.code == case.code]
    return finding


def with_edits(machine, edits):
    disk, files = started(machine).machine, dict(machine.setup.files)
    names = {disk.show(disk.path(name, disk.project)): name for name in files}
    for file, edit in edits.items():
        files[names[file]] = edited(files[names[file]], edit)
    return machine.with_setup(files=files)


EDITED_CASES = [case for case in CASES if own_finding(case, find_all).edits]


def test_the_commonest_mistakes_have_edits():
    assert {case.code for case in EDITED_CASES} >= {
        *("misplaced-key", "misspelt-key", "invented-key", "rejected-key", "ignored-in-project"),
        *("wrong-value", "old-spelling", "retired-profile", "shadowed-rule", "dead-rule"),
    }


@pytest.mark.parametrize("case", EDITED_CASES, ids=lambda c: f"{c.code}-{c.cause}")
def test_the_edit_of_a_case_is_offered_and_does_what_the_reader_wanted(case):
    finding = own_finding(case, advised_check)
    assert finding.fix.key.startswith("fix.")
    assert finding.fix_costs is not None
    after = with_edits(case.before, finding.edits)
    assert tuple(each.code for each in find_all(started(after))) == case.remaining
    if not case.is_other_choice:
        assert outcome(evaluate(after)) == case.wanted


TOP_LINES = [
    *(WRITE, NEVER, 'sandbox-mode = "workspace-write"\n', 'sandbox_mode = "read_only"\n'),
    *('approval_policy = "on-failure"\n', 'approval_policy = "On Request"\n'),
    *('approval-policy = "sometimes"\n', "network_access = true\n", 'writable_roots = ["."]\n'),
    *('profile = "a"\n', f'api_key = "{TOKEN}"\n', f'modell = "{TOKEN}"\n'),
    'default_permission = "nowhere"\n',
]
TABLES = [
    *(TABLE + "network_access = true\n", TABLE + 'network_access = "true"\n'),
    *(TABLE + "network_acess = true\n", TABLE + 'writable_roots = "/srv"\n'),
    *("[tui]\n" + WRITE, "[tools]\nnetwork_access = true\n", "[notice]\n" + NEVER),
    "[features]\ncodex_hooks = true\nweb_search_request = true\n",
]
RULES = [
    *(rule("forbidden", "git", "*"), rule("forbidden", "touch", "*"), rule("prompt", "npm test")),
    *(rule("allow", "npm test"), rule("forbidden", "ls -l"), rule("allow", "make", "all")),
    *(rule("prompt", "make"), rule("forbidden", "bash", "-lc", f"curl -u a:{TOKEN} b")),
    rule("forbidden", "sh", "-c", "ls"),
]


def some(lines, most):
    """Draw lines that start differently, so that no key or table comes twice."""
    lists = st.lists(st.sampled_from(lines), max_size=most, unique_by=lambda x: x.split()[0])
    return lists.map("".join)


MACHINES = st.builds(
    lambda top, tables, rules: scenario(top + tables, rules="".join(rules)),
    some(TOP_LINES, 3),
    some(TABLES, 2),
    st.lists(st.sampled_from(RULES), max_size=3, unique=True),
)


def serious(findings):
    return {(each.code, each.location.file) for each in findings if each.severity != "note"}


def working(start):
    verdicts = (verdict for _, verdict in verdicts_on(ESSENTIALS, start))
    return [each.outcome == "allow" and each.works is not False for each in verdicts]


def test_an_offered_edit_removes_its_finding_and_does_no_harm():
    wording, fixes = load_wording("en"), []

    def count(finding, findings):
        return sum((each.code, each.cause) == (finding.code, finding.cause) for each in findings)

    @settings(max_examples=100)
    @given(MACHINES)
    def check(machine):
        before = started(machine)
        findings = advised_check(before)
        assert TOKEN not in repr([finding_data(wording, each) for each in findings])
        fixes.extend("offered" if each.edits else each.fix.key for each in findings)
        for finding in (each for each in findings if each.edits):
            after = started(with_edits(machine, finding.edits))
            remaining = find_all(after)
            assert count(finding, remaining) < count(finding, findings)
            # An error that stops Codex hides findings, which show once it is fixed.
            if before.policy or finding.severity != "error":
                assert serious(remaining) <= serious(findings)
            assert all(new >= old for old, new in zip(working(before), working(after), strict=True))

    check()
    assert fixes.count("offered") > 100
    assert "tried.mistake" in fixes


@pytest.mark.parametrize(
    "files",
    [
        {"config": 'sandbox-mode = "write"'},
        {"config": 'default_permission = "nowhere"'},
        {"rules": rule("forbidden", "git", "*")},
    ],
)
def test_a_fix_that_would_stop_codex_or_git_is_withdrawn(files):
    [finding] = advised_check(startup(**files))
    assert (finding.fix.key, finding.edits) == ("tried.mistake", {})


def test_one_withdrawn_fix_takes_no_other_with_it():
    rules = rule("forbidden", "git", "*") + rule("forbidden", "touch", "*")
    fixes = [finding.fix.key for finding in advised_check(startup(rules=rules))]
    assert fixes == ["tried.mistake", "fix.dead-rule.syntax"]


def test_a_fix_is_offered_while_other_errors_still_stop_codex():
    config = 'profile = "a"\nsandbox_mode = "read_only"\napproval-policy = "never"\n'
    findings = advised_check(startup(config))
    assert [finding.fix_costs for finding in findings] == [(), (), ()]


def test_a_fix_is_offered_if_it_only_shows_what_the_error_hid():
    before = startup('sandbox_mode = "read_only"\n' + TABLE + "network_access = true")
    [finding] = advised_check(before)
    assert [each.code for each in find_all(after_edits(before, finding.edits))] == ["dead-table"]


def test_a_fix_that_only_a_reader_can_make_stays_untried():
    rules = "for name in ['npm test']:\n    prefix_rule([name], 'prompt')\n"
    [finding] = advised_check(startup(rules=rules))
    assert (finding.fix.key, finding.fix_costs, finding.edits) == ("fix.dead-rule.cause", None, {})


def test_a_fix_says_what_it_takes_away():
    trusted = '[projects."/home/dev/app"]\ntrust_level = "trusted"\n'
    [finding] = advised_check(startup(trusted + 'sandbox_mode = "read-only"'))
    assert "write" in [action.op for action in finding.fix_costs]


@pytest.mark.parametrize(("value", "fix"), [("read-only", "fix."), ("write", "tried.")])
def test_named_files_and_explain_show_tried_fixes(value, fix):
    config = f'sandbox-mode = "{value}"'
    [named] = check_files([GivenFile("a", f"/a/{PLACES['project']}", "project", config)], "linux")
    [explained] = Overview(startup(config), None).findings
    for finding in (named, explained):
        assert finding.fix.key.startswith(fix)
        assert (finding.fix_costs is not None) == (fix == "fix.")


def test_a_fix_points_at_the_readers_name_for_a_file():
    config = "network_access = true\n" + WRITE + TABLE + "network_access = false"
    [finding] = check_files([GivenFile("mine.toml", "/a/config.toml", "config", config)], "linux")
    assert finding.fix.params["other"] == "mine.toml:4"
