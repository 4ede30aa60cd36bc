"""A search through a folder is finished, or the answer says that it was not."""

import pytest

from codex_guide.cli.machine import real_disk
from codex_guide.model.config.flags import parse_flags
from codex_guide.model.evaluate import evaluate
from codex_guide.model.policy.policy import load_policy
from codex_guide.model.scenario import Action, Scenario, Setup
from codex_guide.model.verdict import UnknownError

CONFIG = """
default_permissions = "p"
[permissions.p]
extends = ":workspace"
filesystem.":workspace_roots" = { d = "deny", "**/.env" = "deny" }
"""


def test_a_second_denial_is_found_among_thousands_of_files():
    files = {f"d/{folder}/{number}": "" for folder in "az" for number in range(2100)}
    files |= {"d/m/.env": "", "~/.codex/config.toml": CONFIG}
    verdict = evaluate(Scenario(Action("run", command="ls"), Setup(files=files)))
    assert (verdict.outcome, verdict.reasons[-1].code) == ("unknown", "unmodelled.nested-deny")


def test_a_real_folder_is_searched_as_deep_as_asked_and_not_through_links(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    for name in ("top", "a/middle", "a/b/deep"):
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to("a")
    disk = real_disk.real_machine().disk
    assert sorted(disk.files_below(str(tmp_path), 2)) == ["a/middle", "top"]
    assert sorted(disk.files_below(str(tmp_path), None)) == ["a/b/deep", "a/middle", "top"]


def test_past_the_limit_the_answer_is_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(real_disk, "MAX_SEARCHED_PATHS", 3)
    (tmp_path / ".codex").mkdir()
    (tmp_path / ".codex/config.toml").write_text(CONFIG)
    for name in "abc":
        (tmp_path / name).touch()
    machine = real_disk.real_machine()._replace(home=str(tmp_path), cwd=str(tmp_path), env={})
    with pytest.raises(UnknownError, match="too-large"):
        load_policy(machine, parse_flags(()))
