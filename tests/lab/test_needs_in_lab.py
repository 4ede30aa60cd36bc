"""`test --real`, and recipes that are added up, against the real Codex."""

import json
import os
from pathlib import Path

from advice.machines import FILTERED
from advice.needing import machine, need
from codex_guide.advice.needs.judge import judge_all
from codex_guide.advice.needs.observed import with_answer
from codex_guide.cli.main import main
from codex_guide.cli.needs_in_lab import lab_scenario, observed
from codex_guide.model import CODEX_RELEASE
from maintainer_tools.recipes import disagreements

CONFIG = """# hunter2
default_permissions = "p"
[permissions.p]
extends = ":workspace"
description = "hunter2"
filesystem = { "~/work/shop/.env" = "deny", "~/lib" = "write" }
[mcp_servers.a]
command = "hunter2"
[shell_environment_policy.set]
TOKEN = "hunter2"
"""
NEEDS = """needs = [
  { action = { op = "read", path = ".env" }, expect = "deny" },
  { action = { op = "write", path = "~/lib/a" }, expect = "allow" },
  { action = { op = "read", path = "~/.ssh/id" }, expect = "deny" },
]"""


def test_only_permission_settings_are_copied():
    rules = 'prefix_rule(pattern = ["ls"], decision = "prompt", justification = "hunter2")'
    [result] = judge_all(
        [need("run ls", "ask")], machine(CONFIG, rules=rules, files={"a": "hunter2"})
    )
    copied = repr(lab_scenario(result, result.startup.policy))
    assert "hunter2" not in copied and "prefix_rule" in copied and "/home/dev/lib" in copied


def test_codex_is_right_where_the_model_disagrees():
    [result] = judge_all([need("write ~/a", "deny")], machine())
    answer = {"outcome": "allow", "sandboxed": None, "works": None, "reviewer": None, "message": ""}
    assert (result.status, with_answer(result, answer).status) == ("met", "unmet")
    assert {with_answer(result, each).status for each in (None, {"error": "x"})} == {"unknown"}


def test_the_lab_does_not_stand_in_for_a_project_with_a_registry_of_its_own(lab):
    config = FILTERED + '"npm.corp.example" = "allow"\n'
    files = {".npmrc": "registry=https://npm.corp.example\ncache=/tmp/npm\n"}
    results = judge_all([need("run npm install left-pad", "allow")], machine(config, files=files))
    assert [each.status for each in results] == ["met"]
    assert [each.status for each in observed(results, CODEX_RELEASE)] == ["unknown"]


def test_a_sandbox_that_starts_nothing_meets_no_denial_in_the_lab_either():
    config = 'default_permissions = "p"\n[permissions.p.filesystem]\n":workspace_roots" = "read"\n'
    [result] = judge_all([need("write a", "deny")], machine(config))
    answer = {"outcome": "deny", "sandboxed": None, "works": None, "reviewer": None, "message": ""}
    assert with_answer(result, answer).status == "unknown"


def test_the_real_codex_answers_for_a_machine_with_other_folders(
    lab, tmp_path, monkeypatch, capsys
):
    for name, text in {
        ".codex/config.toml": CONFIG,
        "work/shop/.codex/needs.toml": NEEDS,
        "lib/a": "",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path / "work/shop")
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", f"{Path.home()}/.cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main(["test", "--real", "--json"]) == 1
    needs = json.loads(capsys.readouterr().out)["needs"]
    assert [each["status"] for each in needs] == ["met", "met", "unmet"]
    assert "Permission denied" in needs[0]["reasons"][-1]["text"]


def test_recipes_that_are_added_up_work_and_a_conflict_is_real(lab):
    together = ("commit", "ask-before-pushing", "npm", "dev-server", "secrets", "folder=~/lib")
    assert disagreements([together, ("dev-server", "private-host=npm.corp.example")]) == []
