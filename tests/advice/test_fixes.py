"""Every fix is applied as its text says. `check` must then be content, and Codex must obey."""

import os
import re

import pytest

from advice.cases import CASES
from advice.cases.parts import EDITS_PROJECT
from advice.machines import PLACES, PROFILE, WRITE, check_scenario, refuse_to_open, scenario
from codex_guide.advice.check.causes import GENERAL_FIXES, KINDS, causes_of, fix_key
from codex_guide.advice.check.check import find_all
from codex_guide.advice.named_files import check_files
from codex_guide.cli.machine.real_disk import real_machine
from codex_guide.model.evaluate import evaluate
from codex_guide.model.host.machine import Machine, machine_for
from codex_guide.report.catalogs import load_wording
from codex_guide.report.wording import LANGUAGES
from codex_guide.workspace.files import GivenFile
from codex_guide.workspace.workspace import Workspace

each_case = pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c.code}-{c.cause}")
WORDINGS = {language: load_wording(language) for language in LANGUAGES}


# A scenario cannot hold these faults. Each fix comes to a readable, regular UTF-8 file.
DISK_FAULTS = {
    "reason.disk.unreadable": refuse_to_open,
    "reason.disk.not-a-file": lambda path, _: os.mkfifo(path),
    "reason.disk.not-utf8": lambda path, _: path.write_text(WRITE, encoding="utf-16"),
    "reason.limit.link-loop": lambda path, _: path.symlink_to(path.name),
}


def outcome(result):
    return "unsandboxed" if result.sandboxed is False else result.outcome


@each_case
def test_the_fault_gives_one_finding_at_its_own_line(case):
    machine = machine_for(case.before.setup)
    is_flag = case.place.startswith("-") or case.place == "exec"
    file = case.place if is_flag else machine.show(machine.path(case.place, machine.project))
    found = [f for f in check_scenario(case.before) if f.code not in case.remaining]
    assert [(f.code, f.cause.key, f.location) for f in found] == [
        (case.code, case.cause, (file, case.line))
    ]
    for wording in WORDINGS.values():
        for key, params, _ in (found[0].title, found[0].cause, found[0].fix):
            assert wording.text(key, **params)


@each_case
def test_the_fix_removes_the_finding_and_brings_no_other(case):
    assert tuple(finding.code for finding in check_scenario(case.after)) == case.remaining


@each_case
def test_the_edit_adds_no_setting_that_the_advice_leaves_unsaid(case):
    def names(text):
        return set(re.findall(r"\b(?:[a-z]+_[a-z_]+|extends|enabled)\b", text))

    [finding] = [f for f in check_scenario(case.before) if f.code == case.code]
    said = " ".join(
        WORDINGS["en"].text(key, **params) for key, params, _ in (finding.cause, finding.fix)
    )
    before, after = (
        " ".join([*m.setup.files.values(), *m.setup.args]) for m in (case.before, case.after)
    )
    assert names(after) - names(before) <= names(said)


@pytest.mark.lab
@each_case
def test_after_the_fix_codex_does_what_the_reader_wanted(case, request):
    machines, platform = [case.before, case.after], case.after.setup.platform
    if platform == "macos":
        before, after = map(evaluate, machines)
    else:
        lab = request.getfixturevalue("windows_lab" if platform == "windows" else "lab")
        before, after = lab.run_all(machines)
        assert "unrecognized configuration" not in after.message
    assert outcome(after) == case.wanted, after
    assert (outcome(before) == case.wanted) == case.is_tidying, before


@pytest.mark.parametrize("cause", DISK_FAULTS)
def test_a_file_that_is_made_readable_loads(cause, tmp_path, monkeypatch, lab):
    monkeypatch.setattr(Machine, "system_folder", str(tmp_path / "etc"))
    machine = real_machine()._replace(home=str(tmp_path), cwd=str(tmp_path), env={})
    path = tmp_path / ".codex/config.toml"
    path.parent.mkdir()
    with monkeypatch.context() as fault:
        DISK_FAULTS[cause](path, fault)
        [finding] = find_all(Workspace(machine).start())
    assert (finding.code, finding.cause.key) == ("unreadable-file", cause)
    path.unlink()
    path.write_text(WRITE)
    assert find_all(Workspace(machine).start()) == []
    assert lab.run(scenario(path.read_text())._replace(action=EDITS_PROJECT[0])).outcome == "allow"


def test_naming_the_users_config_too_settles_a_file_that_needs_it():
    project = GivenFile("a", f"/a/{PLACES['project']}", "project", 'default_permissions = "p"')
    user = GivenFile("b", "/b/config.toml", "config", PROFILE)
    assert [f.fix.key for f in check_files([project], "linux")] == ["fix.needs-other-layer"]
    assert list(check_files([project, user], "linux")) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_fix_has_a_case(language):
    tested = {fix_key(case.code, case.cause) for case in CASES}
    tested |= {fix_key("unreadable-file", cause) for cause in DISK_FAULTS}
    tested.add("fix.needs-other-layer")
    listed = {
        fix_key(code, cause)
        for code in KINDS
        for cause in causes_of(code, load_wording("en").messages)
    }
    worded = {key for key in WORDINGS[language].messages if key.startswith("fix.")}
    assert tested == listed | set(GENERAL_FIXES.values()) == worded


def test_every_language_gives_the_same_edit():
    def code(language, key):
        return sorted(WORDINGS[language].messages[key].split("`")[1::2])

    for key in WORDINGS["en"].messages:
        if key.startswith("fix."):
            assert code("zh-TW", key) == code("zh-CN", key) == code("en", key), key
