"""HTTPS through Schannel is reported to fail in the Windows sandbox, and Wine cannot tell."""

import pytest

from model.scenario_parts import WORKSPACE, run, verdict

SANDBOX = '[windows]\nsandbox = "elevated"\n'
ONLINE = WORKSPACE + "[sandbox_workspace_write]\nnetwork_access = true\n" + SANDBOX
THROUGH_SCHANNEL = ["curl.exe https://a.test", "git ls-remote https://a.test/b", "git ls-remote"]


def on_windows(action, config=ONLINE, **keys):
    return verdict(action, config, platform="windows", hosts={"a.test": "public"}, **keys)


@pytest.mark.parametrize("command", THROUGH_SCHANNEL)
def test_it_is_not_said_to_work_in_the_sandbox(command):
    result = on_windows(run(command))
    assert (result.outcome, result.works) == ("allow", None)
    assert result.reasons[-2].code == "works.windows-https"


@pytest.mark.parametrize("command", [*THROUGH_SCHANNEL, "Invoke-WebRequest https://a.test"])
def test_declared_needs_do_not_settle_it(command):
    assert on_windows(run(command) | {"connects": ["a.test"]}).outcome == "unknown"


@pytest.mark.parametrize("command", THROUGH_SCHANNEL)
def test_it_still_fails_without_the_network_and_works_outside_the_sandbox(command):
    assert on_windows(run(command), WORKSPACE + SANDBOX).works is False
    assert on_windows(run(command) | {"escalate": True}, answer="accept").works is True


@pytest.mark.parametrize(
    "command", ["curl.exe http://a.test", "git status", "pip download a", "git ls-remote a.test:b"]
)
def test_other_commands_are_not_doubted(command):
    assert on_windows(run(command)).works is True
