"""The parts of the lab that need no Codex."""

import pytest

from codex_guide.lab import timing
from codex_guide.lab.jail import JailError
from codex_guide.lab.judge import judge
from codex_guide.lab.plan import plan, why_unsupported
from codex_guide.lab.results import HarnessFailure, Observation, Unsupported
from codex_guide.model.scenario import Action, Scenario

WRITE = Scenario(Action("write", path="a"))
GRANULAR = WRITE.with_setup(files={"c": "sandbox_approval = true"})
HEADER = "Chunk ID: 9ad5f6\nWall time: 0.0002 seconds\nProcess exited with code 1\nOutput:\n"
DENIED = HEADER + "lab: started in mnt:[2]\na: Read-only file system\n"


def report(**fields):
    return {"warnings": [], "prompts": [], "mount_namespace": "mnt:[1]", "effect": False} | fields


def test_a_denial_keeps_only_what_codex_printed():
    assert judge(WRITE, report(output=DENIED)) == Observation(
        "deny", message="a: Read-only file system"
    )


@pytest.mark.parametrize("via", ["shell", "patch"])
@pytest.mark.parametrize("key", ["output", "refusal"])
def test_a_sandbox_that_does_not_start_is_never_an_outcome(via, key):
    seen = report(**{key: HEADER + "bwrap: Can't mount proc on /proc: Operation not permitted"})
    assert isinstance(judge(Scenario(WRITE.action._replace(via=via)), seen), HarnessFailure)


def test_an_action_that_cannot_work_is_not_a_denial():
    assert isinstance(judge(WRITE, report(output=DENIED, works_without_codex=False)), Unsupported)


def test_the_effect_beats_the_exit_code():
    assert judge(WRITE, report(output=DENIED, effect=True)).outcome == "allow"


def test_a_proxy_block_reads_the_same_however_soon_it_came():
    late = r'ProcessFailed { message: "Network access to \"a\" was blocked: no." }'
    soon = (
        r'CreateProcess { message: "Rejected(\"Network access to \\\"a\\\" was blocked: no.\")" }'
    )
    for text in (late, soon):
        seen = judge(WRITE, report(output=f"exec_command failed: {text}"))
        assert seen.message == 'Network access to "a" was blocked: no.'


@pytest.mark.parametrize("host", ["198.51.100.1", "3325256705", "[2001:db8::1]", "a.test:22", "["])
def test_the_lab_aims_only_at_what_the_jail_owns(host):
    assert why_unsupported(Scenario(Action("connect", host=host)))
    assert why_unsupported(Scenario(Action("run", command="true", connects=(host,))))


def test_other_systems_are_left_to_the_model():
    assert "macos" in why_unsupported(WRITE.with_setup(platform="macos"))


@pytest.mark.parametrize(
    ("args", "client"),
    [
        (("-c", "a=1", "--enable=b"), "app-server"),
        (("-c", "a=1", "--sandbox", "read-only"), "terminal"),
        (("--yolo",), "terminal"),
    ],
)
def test_flags_reach_a_client_that_takes_them_unchanged(args, client):
    job = plan(WRITE.with_setup(args=args))
    assert job["client"] == client
    assert " ".join(args) in " ".join(job["argv"])


@pytest.mark.parametrize(
    ("args", "files", "may_trust"),
    [
        (("--yolo",), {}, True),
        (("--yolo",), {".codex/rules/a.rules": ""}, False),
        (("-a", "never"), {}, False),
        (("-a", "never"), {"~/.codex/config.toml": 'a = 1\nsandbox_mode = "read-only"'}, True),
        (("-a", "never"), {"~/.codex/config.toml": '[tui]\nsandbox_mode = "read-only"'}, False),
    ],
)
def test_the_folder_is_trusted_only_where_that_changes_nothing(args, files, may_trust):
    assert plan(WRITE.with_setup(args=args, files=files))["may_trust"] is may_trust


def test_a_late_denial_is_run_again_until_the_retry_is_offered(monkeypatch):
    monkeypatch.setattr(timing.time, "sleep", lambda _: None)
    late, offered = report(output=DENIED, seconds=0.4), report(prompts=[("user", "")])
    assert not timing.may_have_missed_retry(WRITE, late)
    assert timing.timely_report(GRANULAR, iter([late] * 9 + [offered]).__next__) is offered
    with pytest.raises(JailError, match="too busy"):
        timing.timely_report(GRANULAR, lambda: late)


def test_a_dialog_is_read_although_a_wide_character_was_half_overwritten():
    pyte = pytest.importorskip("pyte")
    from codex_guide.lab.inside import terminal

    screen = pyte.Screen(terminal.COLUMNS, terminal.ROWS)
    pyte.Stream(screen).feed("\x1b[2;1H文\x1b[2;1H \x1b[4;3HWould you like to run it?")
    seen = report()
    assert terminal._answer(terminal._text(screen), {"accept": True}, seen) == "y"
    assert seen["prompts"] == [("user", "Would you like to run it?")]


def test_the_shell_of_a_hook_that_blocks_is_not_taken_for_the_command():
    output = "Command blocked by PreToolUse hook: lab: started in mnt:[1]\nno. Command: ls"
    assert judge(Scenario(Action("run", command="ls")), report(output=output)).outcome == "deny"
