"""What `explain` makes of typed paths, hosts and flags."""

import re

import pytest

from advice.machines import FILTERED, WRITE
from codex_guide.cli.explain import OWN_FLAGS
from codex_guide.report.wording import LANGUAGES

CONFIG = ".codex/config.toml"
# The test's home folder is under /tmp, which is writable unless excluded.
CONFINED = WRITE + "sandbox_workspace_write.exclude_slash_tmp = true\n"


@pytest.mark.parametrize("option", ["--write", "--delete", "--rename a", "--run make --writes"])
@pytest.mark.parametrize(
    "typed", ["$HOME/.ssh/a", r"%USERPROFILE%\.ssh\a", "～／.ssh／a", "'~/.ssh/a'"]
)
def test_a_path_is_judged_by_what_it_means_and_that_is_shown(home, option, typed):
    home.write(CONFIG, CONFINED)
    verdict = home.json("explain", *option.split(), typed)["verdict"]
    assert verdict["outcome"] == "deny"
    assert verdict["assumptions"][0] == f"`{typed}` is taken to mean `~/.ssh/a`."


def test_a_copied_shell_prompt_is_no_part_of_the_command(home):
    assert home.json("explain", "--run", "$ rm -rf build")["verdict"]["outcome"] == "ask"


def test_plain_words_get_no_note(home):
    assert home.json("explain", "--write", "~/a b.txt")["verdict"]["assumptions"] == []


def test_a_name_that_looks_like_a_pattern_is_said_to_be_one_file(home):
    assert "name of one file" in home.run("explain", "--write", "[id].tsx")[1]


def test_variables_follow_the_environment_and_the_working_folder(home, monkeypatch):
    monkeypatch.setenv("TMPDIR", "/var/t")
    paths = home.json("explain", "-C", ".git", "--rename", "$PWD/a", "$TMPDIR/b")["verdict"][
        "action"
    ]
    assert (paths["path"], paths["to"]) == (f"{home.folder}/app/.git/a", "/var/t/b")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "words",
    [
        *[("--read", "$KEY/a"), ("--read", "$TMPDIR/a"), ("--write", r"C:\a"), ("--read", "*.env")],
        *[("--read", "~root/a"), ("--read", "https://me:SECRET@a.com"), ("--read", " ")],
        *[("--connect", "postgres://me:SECRET/w@db"), ("--run", "a", "--connects", "*.SECRET.com")],
        ("--run", "a", "--writes", ""),
    ],
)
def test_words_without_one_meaning_get_one_line_and_no_verdict(home, monkeypatch, language, words):
    monkeypatch.setenv("KEY", "SECRET")
    code, output = home.run("explain", "--lang", language, *words)
    assert (code, output.count("\n")) == (2, 1)
    assert "SECRET" not in output


def test_an_address_in_a_query_is_not_the_host(home):
    home.write(CONFIG, FILTERED + '"other.test" = "allow"')
    verdict = home.json("explain", "--connect", "example.com/r?u=https://other.test")["verdict"]
    assert (verdict["action"]["host"], verdict["outcome"]) == ("example.com", "deny")
    assert "taken to mean the host `example.com`" in verdict["assumptions"][0]


def test_an_ssh_address_says_that_the_answer_is_about_http(home):
    assert "SSH and other protocols" in home.run("explain", "--connect", "git@a.com:b/c.git")[1]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--windows", "`--platform linux`"),
        ("exec --os=macos --read a", "`--platform linux`"),
        ("--full-auto --platfrom linux", "Did you mean `--platform`"),
        ("--strict", "option of `codex-guide check`"),
        ("--wirte a", "`--write`?"),
        ("--rnu ls", "`--run`?"),
        ("--language zh-TW", "`--lang`?"),
        ("--esc --run ls", "`--escalate`?"),
        ("--JSON", "`--json`?"),
        ("-connect a.com", "`--connect`?"),
        ("-patch --write a", "`--patch`?"),
        ("-- --read a", "before `--`"),
        ("--verbose", "--help"),
        ("--version", "--help"),
        ("--\x1b[2J", r"\x1b"),
    ],
)
def test_a_flag_that_was_not_meant_for_codex_is_a_usage_error(home, words, advice):
    code, output = home.run("explain", *words.split())
    assert (code, output.count("\n")) == (2, 1)
    assert advice in output


@pytest.mark.parametrize(
    "words",
    [
        *[
            "--full-auto",
            "exec --full-auto",
            "--auto-edit",
            "--approval-mode=suggest",
            "--sandbx a",
        ],
        *[
            "--no-sandbox",
            "--read-only",
            "--add-dirs a",
            "--writable-root a",
            "--profle a",
            "-s none",
        ],
        *["exec -a never", "exec --search", "--skip-git-repo-check", "--ignore-rules"],
    ],
)
def test_a_wrong_flag_of_codex_keeps_its_answer(home, words):
    assert home.json("explain", *words.split())["stop"]["outcome"] == "invalid"


def test_the_list_of_our_own_flags_is_whole(home, capsys):
    with pytest.raises(SystemExit):
        home.run("explain", "--help")
    assert set(re.findall(r"(?m)^  (?:-h, )?(--[\w-]+)", capsys.readouterr().out)) == set(OWN_FLAGS)
