import os
import re
from pathlib import Path

import pytest
import yaml

from advice.machines import (
    NEVER,
    ONLINE,
    PATHS,
    TABLE,
    TRUSTED,
    WRITE,
    refuse_to_open,
    rule,
)
from codex_guide.model import CODEX_RELEASE

CONFIG = ".codex/config.toml"


def test_exit_codes_follow_the_gravest_finding(home):
    assert home.run("check") == (0, f"Nothing found. Checked for Codex {CODEX_RELEASE}.\n")
    home.write(CONFIG, ONLINE)
    assert [home.run("check", *more)[0] for more in ([], ["--strict"])] == [0, 1]
    home.write(CONFIG, "network_access = true")
    assert [home.run("check", *more)[0] for more in ([], ["--ignore", "misplaced-key"])] == [1, 0]


@pytest.mark.parametrize("words", ["--ignore nope", "a.toml -p b", "--kind rules", "--nope"])
def test_wrong_usage_exits_with_two(home, words):
    code, output = home.run("check", *words.split())
    assert (code, output[:13]) == (2, "codex-guide: ")


def test_without_files_it_checks_across_files_and_honours_codex_home(home, monkeypatch):
    home.write("elsewhere/fast.config.toml", NEVER)
    home.write("elsewhere/rules/a.rules", rule("prompt", "git"))
    monkeypatch.setenv("CODEX_HOME", str(home.folder / "elsewhere"))
    assert home.codes() == []
    assert home.codes("-p", "fast") == ["prompt-never-shown"]


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("config.toml", 'notify = ["a"]', []),
        (CONFIG, 'notify = ["a"]', ["ignored-in-project"]),
        (CONFIG, 'notify = ["a"]\n' + TRUSTED, ["ignored-in-project"]),
        (f"../{CONFIG}", 'notify = ["a"]', []),
        (CONFIG, 'default_permissions = "mine"', ["needs-other-layer"]),
        ("fast.config.toml", 'default_permissions = "mine"', ["needs-other-layer"]),
        ("config.toml", 'default_permissions = "mine"', ["invalid-profile"]),
        ("config.toml", TABLE + 'writable_roots = ["/srv"]', []),
        ("requirements.toml", WRITE, ["empty-requirements"]),
        ("policy.toml", 'allowed_approval_policies = ["never"]', []),
        (".codex/requirements.toml", 'allowed_sandbox_modes = ["read-only"]', ["ignored-file"]),
        ("config.toml", WRITE + TABLE + 'writable_roots = ["/tmp/a/b", "/tmp/c/d"]', []),
        ("managed_config.toml", WRITE, []),
        ("a.rules", rule("deny", "a"), ["broken-rules"]),
        ("rules.txt", rule("deny", "a"), ["broken-rules"]),
    ],
)
def test_each_file_is_checked_as_its_kind(home, name, text, codes):
    home.write(f"app/{name}", text)
    assert home.codes(name) == codes


def test_named_files_are_checked_together_and_keep_their_names(home):
    home.write(CONFIG, "not even TOML")
    home.write(f"app/{CONFIG}", "\n" + NEVER)
    home.write("app/.codex/rules/a.rules", rule("prompt", "git"))
    code, output = home.run("check", CONFIG, ".codex/rules/a.rules")
    assert code == 1
    assert output.startswith(".codex/rules/a.rules:1: warning [prompt-never-shown]")
    assert f"`{CONFIG}:2`" in output
    assert "Errors: 0, warnings: 1" in output


def test_files_of_different_projects_stay_apart(home):
    names = [
        home.write(f"a/{CONFIG}", NEVER),
        home.write("a/.codex/rules/a.rules", rule("allow", "git")),
        home.write("b/.codex/rules/b.rules", rule("prompt", "git")),
        home.write("a/.codex/spare-rules/c.rules", rule("forbidden", "git")),
    ]
    assert home.codes(*names[:3]) == home.codes(*names[:2], names[3]) == []


def test_a_windows_config_can_be_checked_elsewhere(home):
    name = home.write(
        "config.toml", PATHS + "'D:\\資料' = 'write'\n[windows]\nsandbox = 'elevated'"
    )
    assert home.codes(name, "--platform", "windows") == []
    assert home.codes(name, "--platform", "linux") == ["invalid-profile"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path, _: path.write_bytes("a = 1\n# 設定".encode("big5")), ":2: .*not UTF-8"),
        (lambda path, _: path.write_text(WRITE, encoding="utf-16"), "not UTF-8"),
        (lambda path, _: os.mkfifo(path), "not a regular file"),
        (lambda path, _: path.symlink_to(path.name), "form a loop"),
        (lambda path, _: path.write_text("#" * 1_000_001), "over the limit"),
        (refuse_to_open, "Permission denied"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(home, monkeypatch, make, cause):
    home.write(".codex/rules/a.rules", rule("deny", "a"))
    path = home.folder / CONFIG
    make(path, monkeypatch)
    for words in (["check"], ["check", str(path)], ["explain"]):
        code, output = home.run(*words)
        assert code == 1
        assert re.search(f"{re.escape(str(path))}.*{cause}", output, re.DOTALL)
    assert "broken-rules" in home.codes()


def test_what_was_not_checked_is_never_called_clean(home):
    home.write(".codex/rules/a.rules", "def forbid(name: str):\n    pass\n")
    for words, exit_code in (([], 1), (["--ignore", "not-checked"], 0)):
        code, output = home.run("check", *words)
        assert code == exit_code
        assert "Nothing found" not in output and "Errors: 0" in output
        assert output.endswith("Some settings were not checked, so there may be more.\n")


def test_a_profile_that_a_named_config_profile_selects_is_in_use(home):
    config = home.write("a/config.toml", PATHS + '[permissions.q]\nextends = ":read-only"')
    assert home.codes(config) == ["idle-profile"]
    assert home.codes(config, home.write("a/q.config.toml", 'default_permissions = "q"')) == []


def test_the_header_that_trusts_a_project_can_be_pasted(home):
    home.write(f"app/{CONFIG}", WRITE)
    header = re.search(r"`(\[projects\..*?\])`", home.run("check")[1])[1]
    home.write(CONFIG, f'{header}\ntrust_level = "trusted"')
    assert home.codes() == []


def test_a_missing_file_fails_and_the_others_are_still_checked(home):
    name = home.write("a.rules", rule("allow", "a b"))
    assert home.codes("absent.toml", name) == ["unreadable-file", "dead-rule"]


def test_the_hook_picks_only_codex_files():
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    ours = [CONFIG, "a/.codex/rules/b.rules", "codex/requirements.toml", ".codex/a.config.toml"]
    others = [".cargo/config.toml", "firestore.rules", "udev/rules/a.rules", ".codex/agents/a.toml"]
    picked = [[name for name in ours + others if re.search(h["files"], name)] for h in hooks[:2]]
    assert picked == [ours, ours]
    # The hook for needs takes no file, so that deleting one is caught too.
    assert (hooks[2]["always_run"], hooks[2]["pass_filenames"]) == (True, False)
