"""Codex reads paths as UTF-8 whatever the locale, and so must the command."""

import json
import os
import subprocess
import sys

import pytest

MAIN = "import sys; from codex_guide.cli.main import main; sys.exit(main())"
# As Big5 or GBK, the UTF-8 bytes of these do not all decode, or do not come back the same.
PROJECT, SECRETS = "一個專案", "機密功能"
CONFIG = f"""
default_permissions = "p"
[permissions.p]
extends = ":workspace"
filesystem.":workspace_roots"."{SECRETS}" = "deny"
"""
LOCALES = {
    "big5": {"LC_ALL": "zh_TW.BIG5"},
    "gbk": {"LC_ALL": "zh_CN.GBK"},
    "c": {"LC_ALL": "C"},
    "c-not-utf8": {"LC_ALL": "C", "PYTHONUTF8": "0"},
    "c-not-coerced": {"LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
}
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="elsewhere paths are always UTF-8"),
]


@pytest.fixture(scope="module")
def locale_folder(tmp_path_factory):
    """Needs Debian's package `locales`."""
    folder = tmp_path_factory.mktemp("locales")
    for language, charset in (("zh_TW", "BIG5"), ("zh_CN", "GBK")):
        target = folder / f"{language}.{charset}"
        subprocess.run(["localedef", "-i", language, "-f", charset, target], check=True)
    return folder


@pytest.fixture
def run(tmp_path, locale_folder):
    """Run the command in a trusted project whose own config hides a folder."""
    home = tmp_path / "阿明"
    project = home / PROJECT
    files = {
        home / ".codex/config.toml": f'[projects."{project}"]\ntrust_level = "trusted"\n',
        project / ".codex/config.toml": CONFIG,
        project / ".git/HEAD": "ref: refs/heads/main\n",
        project / SECRETS / "a": "",
        project / "設定.toml": "sandbox_mode = 1",
        project / "情境.jsonl": json.dumps({"id": "甲", "action": {"op": "write", "path": "乙"}}),
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def run(locale, *words, script=MAIN):
        env = {"HOME": str(home), "LOCPATH": str(locale_folder), **LOCALES[locale]}
        command = [sys.executable, "-c", script, *words]
        done = subprocess.run(command, env=env, cwd=project, capture_output=True)
        assert done.stderr == b""
        return done.stdout

    run.project = project
    return run


@pytest.mark.parametrize(
    ("locale", "codec"), [("big5", "big5"), ("gbk", "gbk"), ("c-not-utf8", "ascii")]
)
def test_the_locales_take_effect(run, locale, codec):
    assert (
        run(locale, script="import sys; print(sys.getfilesystemencoding())").strip()
        == codec.encode()
    )


@pytest.mark.parametrize("locale", LOCALES)
def test_explain_sees_the_trust_and_the_denial(run, locale):
    report = json.loads(run(locale, "explain", "--json", "--read", f"{SECRETS}/a"))
    assert report["folder"] == str(run.project)
    assert report["verdict"]["outcome"] == "deny"
    assert run(locale, "explain", "-C", run.project)


@pytest.mark.parametrize("locale", LOCALES)
def test_check_and_eval_open_chinese_names(run, locale):
    assert json.loads(run(locale, "check", "--json"))["findings"] == []
    [finding] = json.loads(run(locale, "check", "--json", "設定.toml"))["findings"]
    assert (finding["file"], finding["line"]) == ("設定.toml", 1)
    assert json.loads(run(locale, "eval", "情境.jsonl"))["id"] == "甲"


@pytest.mark.parametrize("locale", ["big5", "gbk"])
def test_a_terminal_types_and_shows_its_own_encoding(run, locale):
    typed = f"{SECRETS}／a".encode(locale)
    assert (
        json.loads(run(locale, "explain", "--json", "--read", typed))["verdict"]["outcome"]
        == "deny"
    )
    assert PROJECT in run(locale, "explain").decode(locale)


def test_a_name_on_the_disk_that_is_not_utf8_is_another_file(run):
    name = SECRETS.encode("big5")
    (run.project / os.fsdecode(name)).mkdir()
    report = json.loads(run("big5", "explain", "--json", "--write", name + b"/a"))
    assert report["verdict"]["outcome"] == "allow"
