"""The path that a reader's words mean."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.model.host.machine import machine_for
from codex_guide.model.scenario import Setup
from codex_guide.workspace.typed.paths import read_path
from codex_guide.workspace.typed.text import WordsError

ODD_FILES = [
    "routes/$id.tsx",
    "~$draft.docx",
    "第１章／上/a",
    "「草稿」/a",
    "$HOME/.ssh/config",
    "a*",
]
LINUX = machine_for(Setup(files=dict.fromkeys(ODD_FILES, ""), env={"TMPDIR": "/var/t"}))
WINDOWS = machine_for(Setup(platform="windows", env={"TEMP": r"D:\t"}))
HOMES = ["~", "～", "〜", "$HOME", "${HOME}", "$env:USERPROFILE", "${env:UserProfile}"]
HOMES += ["%USERPROFILE%", "%userprofile%", "＄ＨＯＭＥ", '"$HOME"', "％USERPROFILE％"]
NAMES = st.sampled_from([".ssh", "config", "我的 文件", "a-b.txt", "功能"])


def place(typed, machine=LINUX):
    return machine.show(machine.path(read_path(typed, machine), machine.project))


def refusal(typed, machine=LINUX):
    with pytest.raises(WordsError) as caught:
        read_path(typed, machine)
    return caught.value.message.key.removeprefix("words.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("$HOME", "/home/dev"),
        ("$HOME/.ssh/config", "/home/dev/.ssh/config"),
        ("$PWD/../a", "/home/dev/a"),
        ("%CD%\\a", "/home/dev/app/a"),
        ("$TMPDIR/a", "/var/t/a"),
        ("$CODEX_HOME/config.toml", "/home/dev/.codex/config.toml"),
        ("／etc／passwd", "/etc/passwd"),
        ("～／．ｓｓｈ／ｃｏｎｆｉｇ", "/home/dev/.ssh/config"),
        ("。。/。ssh/a。pub", "/home/dev/.ssh/a.pub"),
        ("\u202a/etc/hosts\u3000", "/etc/hosts"),
        ('~/"My Notes"/a', "/home/dev/My Notes/a"),
        ('"~/My Notes"/a', "/home/dev/My Notes/a"),
        (r"~/My\ Notes\ \(1\)/a", "/home/dev/My Notes (1)/a"),
        (r"..\[a]", "/home/dev/[a]"),
        (r".git\config", "/home/dev/app/.git/config"),
        ("file:///etc/a%20%E4%B8%AD#top", "/etc/a 中"),
        ("FILE://localhost/etc/a", "/etc/a"),
        ("file:/etc/a", "/etc/a"),
        ("$PWD/第１章／上/．env", "/home/dev/app/第１章／上/.env"),
    ],
)
def test_a_path_on_linux(typed, meant):
    assert place(typed) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"C:\Program Files\a"', r"C:\Program Files\a"),
        ("D：＼work＼a", r"D:\work\a"),
        ("file:///D:/work/a%20b", r"D:\work\a b"),
        (r"%temp%\a", r"D:\t\a"),
        (r"$home\a", r"C:\Users\dev\a"),
        (r"\\?\D:\work\a", r"D:\work\a"),
        (r"\\nas\share\a", r"\\nas\share\a"),
        (r"..\new\..\a", r"C:\Users\dev\a"),
    ],
)
def test_a_path_on_windows(typed, meant):
    assert place(typed, WINDOWS) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *["a", ".", "../a", "/etc/a", "~", "~/a", "a b.txt", "Bob's notes.md", "100%.txt", "a$"],
        *[
            "a%20b%20c",
            "a.txt~",
            "報告（1～3月）：草稿。txt",
            "app/[id]/(shop)/a",
            "@types/a",
            "a:b",
        ],
        *[name for name in ODD_FILES if not name.startswith("$HOME")],
    ],
)
def test_an_ordinary_name_and_one_on_the_disk_stay_as_they_are(typed):
    assert read_path(typed, LINUX) == typed


REFUSED = {
    "variable": [
        *["$家/a", "%家%/a", "%A%/a", "!USERPROFILE!/a", "${env:X}/a"],
        *[
            "$OUT/a",
            "${XDG_CONFIG_HOME}/a",
            "%APPDATA%\\a",
            "$env:APPDATA\\a",
            "$TEMP/a",
            "$home/a",
        ],
        *["$HOME2/a", "${HOME}x/a", "${HOME:-/a}/b", "/home/$USER/a", "src/$HOME/a", "$(pwd)/a"],
        *["%HOMEDRIVE%%HOMEPATH%", "%ProgramFiles(x86)%/a", "＄OUT／a", "`pwd`/../a", "$1/a"],
    ],
    "other-home": ["~root/.ssh/a", "~dev", "～root/a", "~+/a", "～、.ssh"],
    "wildcard": ["*.env", "~/.ssh/*", "**/a", ".en?", "{a,.env}", "a{1..3}", "＊.env"],
    "windows-path": [
        r"C:\Users\a",
        "c:/a",
        "D:",
        r"'\\nas\a'",
        r"\Users",
        "C：＼a",
        "file:///C:/a",
    ],
    "not-a-path": [
        *["https://a.com/b", "git@a.com:b", "file://nas/a", '"~/.ssh/a', '.env"', "“/etc/a"],
        *["cat ~/.ssh/a", "a /etc/b", "a\n/etc/b", "<home>/a", ":tmpdir/a", "(/etc/a)", "./~/a"],
        *["、etc、a", "$ HOME/a", "%USERPROFILE/a", '"$HOME/a', ".e\u200bnv"],
    ],
    "usage.empty": ['""', "\u200b"],
    "reason.limit.length": ["a" * 5000],
}


@pytest.mark.parametrize(("typed", "why"), [(t, why) for why in REFUSED for t in REFUSED[why]])
def test_what_has_no_one_meaning_is_refused(typed, why):
    assert refusal(typed) == why


def test_what_windows_would_read_otherwise_is_refused():
    for typed in ("/etc/passwd", "/c/Users/dev/a", "／home／dev"):
        assert refusal(typed, WINDOWS) == "posix-path"
    for typed in (r".git.\config", ".env::$", r"GIT~1\config", "C:a"):
        assert refusal(typed, WINDOWS) == "windows-alias"


@pytest.mark.parametrize("machine", [LINUX, WINDOWS], ids=["linux", "windows"])
@settings(max_examples=500)
@given(
    home=st.sampled_from(HOMES),
    steps=st.lists(st.tuples(st.sampled_from("/\\／＼"), NAMES), min_size=1, max_size=4),
    padding=st.sampled_from(["", " ", "\u3000"]),
    quotes=st.sampled_from(["  ", "''", "‘’", "「」", "``", "\ufeff\n"]),
)
def test_every_spelling_of_a_file_at_home_means_that_file(machine, home, steps, padding, quotes):
    opener, closer = quotes
    typed = padding + opener + home + "".join(slash + name for slash, name in steps) + closer
    assert place(typed, machine) == place("/".join(["~", *(name for _, name in steps)]), machine)


@pytest.mark.parametrize("machine", [LINUX, WINDOWS], ids=["linux", "windows"])
def test_any_text_is_refused_or_gets_a_meaning_that_reads_as_itself(machine):
    pieces = [*HOMES, *"/\\／ '\"“”.。*:%$\0\udcff", "a", "..", "C:", "file://", "%2F", "$OUT/"]
    read = []

    @settings(max_examples=2000)
    @given(st.lists(st.sampled_from(pieces), min_size=1, max_size=6).map("".join))
    def holds(typed):
        try:
            path = read_path(typed, machine)
        except WordsError:
            return
        read.append(typed)
        assert read_path(path, machine) == path
        assert "$OUT" not in path and "*" not in path.replace("a*", "")

    holds()
    assert len(read) > 100
