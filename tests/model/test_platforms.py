"""What the lab cannot observe of macOS and Windows."""

import pytest

from model.scenario_parts import PROFILE, WORKSPACE, run, verdict, write

ELEVATED = WORKSPACE + '[windows]\nsandbox = "elevated"\n'


def on_windows(action, config=ELEVATED, **keys):
    return verdict(action, config, platform="windows", **keys)


@pytest.mark.parametrize(
    ("path", "outcome"),
    [
        (r"D:\work\app\a.py", "allow"),
        ("d:/WORK/App/a.py", "allow"),
        (r"\\?\D:\work\app\a.py", "allow"),
        (r"D:\work\app\..\other\a.py", "deny"),
        (r"D:\work\app-old\a.py", "deny"),
        (r"C:\work\app\a.py", "deny"),
        (r"D:\work\app\.GIT\config", "deny"),
        (r"\\server\share\a.py", "deny"),
        (r"D:\work\app\.agents\a", "unknown"),
    ],
)
def test_windows_spelling_makes_no_difference(path, outcome):
    files = {"D:\\work\\app\\.git\\": ""}
    assert on_windows(write(path), cwd=r"D:\work\app", files=files).outcome == outcome


def test_a_windows_path_is_shown_as_it_was_written():
    reason = on_windows(write(r"D:\Work\App\a.py"), cwd=r"D:\Work\App").reasons[-1]
    assert reason.params == {"path": r"D:\Work\App\a.py", "root": r"D:\Work\App"}


def test_windows_without_a_sandbox_asks():
    assert on_windows(write("a"), WORKSPACE).outcome == "ask"


def test_what_only_the_machine_knows_about_mxc_is_not_guessed():
    prefers = "features.prefer_mxc = true\n"
    assert on_windows(run("hostname"), prefers + WORKSPACE).outcome == "unknown"
    assert on_windows(run("hostname"), prefers + ELEVATED).outcome == "allow"
    banned = prefers + "windows.allow_mxc = false\n" + WORKSPACE
    assert on_windows(run("hostname"), banned).outcome == "ask"


def test_a_glob_covers_new_files_on_macos_but_not_on_linux():
    config = PROFILE + '"~/app/**/*.env" = "deny"'
    assert verdict(write("a/new.env"), config, platform="macos").outcome == "deny"
    assert verdict(write("a/new.env"), config).outcome == "allow"


def test_letter_case_on_macos_is_not_guessed():
    assert verdict(write(".GIT/config"), platform="macos").outcome == "unknown"


def test_a_launch_is_not_called_a_deletion():
    codes = [reason.code for reason in on_windows(run("start https://example.org")).reasons]
    assert "command.opens-url" in codes
    assert "command.forced-delete" not in codes
