"""The line that starts Codex, as people copy it from a terminal or a web page."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_guide.playground.engine.command_line import CommandLine, parse_command_line
from codex_guide.playground.engine.sheet import InputError
from playground.helpers import AUTO, CONFIG, ask, attributes, sheet, summaries, text, view

PLATFORMS = ("linux", "macos", "windows")
PROMPTS = (
    *("", "$ ", "% ", "> ", "# ", "❯ ", "  $  ", "$\u00a0", "\u200b$ ", "PS> ", "bash-5.2$ "),
    *(r"PS C:\x> ", r"PS C:\Users\小明\My App> ", r"C:\x>", r"C:\src\codex>", "PS /home/amy> "),
    *("user@host:~/app$ ", "(.venv) amy@box:~/codex$ ", "[amy@box app]$ ", "root@a1:/app# "),
    *("amy@Amys-MacBook app % ", "amy@box ~/app (main)> ", "amy@PC MINGW64 ~/app (main) $ "),
    *("~/codex $ ", "app on main ❯ ", "➜  app ", "➜  app git:(main) ", "➜  app git:(main) ✗ "),
)
PROGRAMS = (
    *("codex", "codex.exe", "codex.cmd", "codex.ps1", "Codex.EXE", "./codex", "~/bin/codex"),
    *("/usr/local/bin/codex", "$HOME/bin/codex", "./codex-x86_64-unknown-linux-musl"),
    *(r".\codex.exe", r"%APPDATA%\npm\codex.cmd", r'& "C:\Program Files (x86)\codex.exe"'),
    *("npx @openai/codex", "npx -y @openai/codex@latest", "pnpm dlx @openai/codex", "bunx codex"),
)
READ_ONLY = CommandLine({}, "interactive", ("-s", "read-only"))
WRITE = {"op": "write", "target": "a"}


@pytest.mark.parametrize("prompt", PROMPTS)
def test_the_shells_prompt_and_the_way_to_codex_change_nothing(prompt):
    for platform in PLATFORMS:
        for program in PROGRAMS:
            line = f'{prompt}{program} -s read-only "fix it"'
            assert parse_command_line(line, platform) == READ_ONLY, (line, platform)


@pytest.mark.parametrize(
    "line",
    [
        'codex "fix it" -s read-only',
        "codex -s read-only refactor",
        "codex -s read-only 修好它",
        "codex -s read-only -- --yolo",
        "codex -s read-only 'use --yolo; then > a && b | c # d'",
        'codex -s read-only "cut the $5 fee"',
        'codex -s read-only "don’t say “no”"',
        "codex -s “read-only” “don’t break it”",
        "codex -s ‘read-only’ ”fix it”",
        "codex\u3000-s\u00a0read-only",
        "codex -s read-only # or --yolo",
        "`codex -s read-only`",
        "$ -s read-only",
        *(f'codex {mark}\n  -s read-only {mark}\r\n  "fix it"' for mark in "\\`^"),
        *(f'codex {mark}   -s read-only {mark} "fix it"' for mark in "\\`^"),
        "$ codex \\ > -s read-only",
        "PS> codex ` >> -s read-only",
        "codex ^ More? -s read-only",
        "codex` -s read-only",
    ],
)
def test_only_the_flags_are_kept(line):
    for platform in PLATFORMS:
        assert parse_command_line(line, platform) == READ_ONLY, platform


@pytest.mark.parametrize(
    ("line", "platform", "args"),
    [
        ("codex --search\\ --oss", "linux", ("--search", "--oss")),
        (r"codex --add-dir my\ app hi", "linux", ("--add-dir", "my app")),
        ("codex --add-dir C:\\a\\ --oss", "windows", ("--add-dir", "C:\\a\\", "--oss")),
        (r'codex -c "a=\"b\"" hi', "linux", ("-c", 'a="b"')),
        ("codex -c ‘a=“b”’", "linux", ("-c", 'a="b"')),
        ("codex -c 'a=“b”'", "linux", ("-c", "a=“b”")),
        ("codex -m exec --add-dir=a hi", "linux", ("-m", "exec", "--add-dir=a")),
        ("codex exec --json -", "linux", ("--json",)),
    ],
)
def test_a_value_stays_with_its_flag(line, platform, args):
    assert parse_command_line(line, platform).args == args


@pytest.mark.parametrize(
    "start",
    [
        *("A='b c' D=e", "env A='b c' D=e", "export A='b c'; D=e", 'set "A=b c" && set D=e &&'),
        """$env:A="b c"; $Env:D = 'e';""",
    ],
)
def test_variables_come_before_the_program(start):
    for prompt in ("", "$ ", r"PS C:\x> "):
        line = parse_command_line(f'{prompt}{start} codex exec "F=g"', "windows")
        assert line == CommandLine({"A": "b c", "D": "e"}, "exec", ())


@pytest.mark.parametrize(
    "line",
    [
        *("codex resume", "codex exec review", "codex -a never exec hi", "codex fix it"),
        *("codex $FLAGS", 'codex "$@"', "codex %FLAGS%", "codex @flags", "codex *"),
        *("codex #1 --yolo", "sudo codex", "# sudo codex", "mycodex -s read-only", "$ claude"),
        *("npx other-codex", "A=1 cx"),
    ],
)
def test_what_may_change_the_permissions_unseen_is_unknown(line):
    reply = view(question=WRITE, command=line)
    assert summaries(reply, "explanation") == ["unknown"]
    assert "“Command line” can hold" in text(reply["slots"]["explanation"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        *((line, "only the codex command") for line in ("cd a && codex", "A=1; codex")),
        *((line, "only the codex command") for line in ("codex e hi|grep -s a", "codex >a --yolo")),
        *((line, "long dash") for line in ("codex —yolo", "codex –s read-only", "codex －－yolo")),
        *((f"codex --search {mark}", "next line") for mark in "\\`^"),
        ("codex “fix it", "unclosed quote"),
    ],
)
def test_a_line_that_cannot_be_read_says_what_to_change(line, words):
    assert words in view(command=line)["error"]


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("codex -s read-only", []),
        ("$ codex -s read-only", ["Read as codex -s read-only."]),
        ('$ codex "fix it"', ["Read as codex. Your prompt"]),
        ("codex -s “read-only”", ["Read as", "Curly quotes"]),
        ("npx @openai/codex@0.133.0", ["Read as", "starts Codex 0.133.0"]),
        (r"PS C:\x> codex", ["Read as", "the answers are for Linux"]),
    ],
)
def test_the_reader_is_told_how_the_line_was_read(line, notes):
    shown = view(command=line)["slots"]["reading"]
    assert len(shown) == len(notes)
    assert all(words in text([note]) for words, note in zip(notes, shown, strict=True))


@pytest.mark.parametrize(
    "line",
    [
        *('sesame@sesame:~/sesame$ codex --yolo "sesame"', "/sesame/codex exec 'open sesame'"),
        *("codex open sesame", "codex -- sesame", "codex -i a.png sesame", "codex # sesame"),
        *("codex '--sesame now'", "codex resume sesame", "codex “-c sesame”"),
    ],
)
def test_no_tick_lets_the_prompt_into_a_link(line):
    own = sheet(command=line)
    ticked = attributes(ask("share", sheet=own)["preview"], "value")
    fragment = ask("share", sheet=own, ticked=ticked)["fragment"]
    assert "sesame" not in json.dumps(ask("open", fragment=fragment))


def test_a_link_without_the_prompt_is_whole():
    fragment = ask("share", sheet=sheet(command='$ codex -s read-only "fix it"'))["fragment"]
    [setup] = ask("open", fragment=fragment)["setups"]
    assert (setup["command"], setup["partial"]) == ("codex --sandbox read-only", False)


@pytest.mark.parametrize(
    "prompt",
    ["$ ", "% ", "❯ ", r"PS C:\x> ", r"C:\x>", "(.venv) amy@box:~/app$ ", "amy@mac app % "],
)
def test_a_question_is_about_the_command_after_the_shells_prompt(prompt):
    asked = view(question={"target": f"{prompt}ls\n{prompt}rm -rf a"})
    assert asked == view(question={"target": "ls\nrm -rf a"})
    assert summaries(asked, "explanation") == ["asks-user"]


@pytest.mark.parametrize(
    "command", ["> a", "# a", "$a b", "cat <<E\n$ a\nE", r"C:\a.exe>b", r"C:\a\b.bat c > d"]
)
def test_a_question_that_is_a_command_as_it_stands_is_left_alone(command):
    assert f"Run {command}" in text(view(question={"target": command})["slots"]["explanation"])


def test_the_line_is_recognised_in_a_file_and_in_the_question():
    line = '$ codex \\\n  --yolo "fix it"'
    offer = view(f"{AUTO}{line}\n")["slots"]["stray-in-files"]
    assert (attributes(offer, "data-stray"), attributes(offer, "data-stray-in")) == (
        [line],
        [CONFIG],
    )
    offer = view(question={"target": line})["slots"]["stray-in-question"]
    assert attributes(offer, "data-stray") == [line]
    settings = '# codex --yolo\ncodex = 1\na = [\n"/bin/codex"\n]\nb = "codex"\noops'
    slots = view(settings, {"target": "which codex"})["slots"]
    assert slots["stray-in-files"] == slots["stray-in-question"] == []


AWKWARD = st.text("a-\\ '\"“”‘’`^#$%>;&=\n", max_size=12)


@given(AWKWARD, AWKWARD, st.sampled_from(PLATFORMS))
def test_a_written_line_reads_back_the_same(value, folder, platform):
    line = CommandLine({"TMPDIR": value}, "exec", ("--cd", folder))
    assert parse_command_line(str(line), platform) == line


@given(AWKWARD, st.sampled_from(PLATFORMS))
def test_no_quoted_prompt_changes_the_flags(prompt, platform):
    line = f"$ codex {shlex.quote('fix ' + prompt)} -s read-only"
    assert parse_command_line(line, platform) == READ_ONLY


@given(AWKWARD, st.sampled_from(PLATFORMS))
def test_any_text_is_read_or_refused(typed, platform):
    try:
        assert parse_command_line(f"codex --yolo {typed}", platform).args[0] == "--yolo"
    except InputError as error:
        assert error.code.startswith("command-")
