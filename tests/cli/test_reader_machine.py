"""`--release` and `--platform`."""

import json

import pytest

from codex_guide.model import CODEX_RELEASE, RELEASES

AUTO = 'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n'
ELEVATED = 'windows.sandbox = "elevated"\n'


def outcome(home, *words):
    return home.json("explain", *words)["verdict"]["outcome"]


@pytest.mark.parametrize("release", [RELEASES["confirmed_from"], f"codex-cli {CODEX_RELEASE}"])
def test_a_confirmed_release_gets_the_usual_answers(home, release):
    home.write(".codex/config.toml", AUTO)
    for command in ("explain", "check"):
        assert home.run(command, "--release", release) == home.run(command)


@pytest.mark.parametrize("release", ["0.148.0", "99.0.0", f"{CODEX_RELEASE}-alpha.1"])
def test_any_other_release_gets_no_confident_answer(home, release):
    home.write(".codex/config.toml", AUTO)
    assert outcome(home, "--release", release, "--read", "a") == "unknown"
    assert {row["outcome"] for row in home.json("explain", "--release", release)["everyday"]} == {
        "unknown"
    }
    code, output = home.run("check", "--strict", "--release", release)
    assert code == 1 and "Nothing found" not in output and f"not on {release}" in output
    file = home.write("a.jsonl", '{"action": {"op": "read", "path": "a"}}')
    assert json.loads(home.run("eval", file, "--release", release)[1])["outcome"] == "unknown"


def test_only_the_later_changes_are_named(home):
    output = home.run("explain", "--release", "0.148.0")[1]
    assert "Since 0.149.0, the `untrusted`" in output and "Since 0.148.0" not in output


def test_a_release_must_be_a_number(home):
    with pytest.raises(SystemExit):
        home.run("explain", "--release", "newest")


def test_the_same_files_are_read_for_another_platform(home):
    home.write(".codex/config.toml", AUTO)
    assert outcome(home, "--platform", "macos", "--write", "a") == "allow"
    assert outcome(home, "--platform", "windows", "--write", "a") == "ask"
    home.write(".codex/config.toml", AUTO + ELEVATED)
    home.write(".codex/rules/My.rules", 'prefix_rule(["git"], decision="forbidden")')
    assert outcome(home, "--platform", "windows", "--write", "a") == "allow"
    assert outcome(home, "--platform", "windows", "--write", ".git/HEAD") == "deny"
    assert outcome(home, "--platform", "windows", "--run", "GIT.exe push") == "deny"
    assert "C:\\Users\\dev\\app" in home.json("explain", "--platform", "windows")["folder"]


@pytest.mark.parametrize(("level", "expected"), [("trusted", "deny"), ("untrusted", "allow")])
def test_the_project_keeps_its_trust_on_windows(home, level, expected):
    trust = f'[projects."{home.folder / "app"}"]\ntrust_level = "{level}"'
    home.write(".codex/config.toml", AUTO + ELEVATED + trust)
    home.write("app/.codex/config.toml", 'sandbox_mode = "read-only"')
    assert outcome(home, "--platform", "windows", "--write", "a") == expected
