"""The Windows build under Wine."""

import json
from pathlib import Path

import pytest

from codex_guide.lab.results import Unsupported
from codex_guide.model.scenario import Action, Scenario, Setup, parse_scenario

RECORDINGS = Path(__file__).parents[1] / "conformance/windows.jsonl"
# A scenario takes about a second. `eval --real` on the file runs them all.
EVERY = 12
UNELEVATED = 'sandbox_mode = "workspace-write"\nwindows.sandbox = "unelevated"\n'


def on_windows(action, config=UNELEVATED, **keys):
    return Scenario(
        action, Setup(platform="windows", files={"~/.codex/config.toml": config}, **keys)
    )


def test_recordings_are_reproduced(windows_lab):
    recorded = [json.loads(line) for line in RECORDINGS.read_bytes().splitlines()[::EVERY]]
    results = windows_lab.run_all(map(parse_scenario, recorded))
    assert [r.outcome for r in results] == [each["observed"]["outcome"] for each in recorded]


@pytest.mark.parametrize(
    "scenario",
    [
        on_windows(Action("write", "~/a")),
        on_windows(Action("run", command="git add .", writes=(".git",))),
        on_windows(Action("write", "a", via="patch"), UNELEVATED.replace("unel", "el")),
        on_windows(Action("write", r"\\server\share\a", via="patch")),
        on_windows(Action("run", command="hostname"), args=("--sandbox", "read-only")),
        on_windows(Action("run", command="hostname"), env={"TMPDIR": "C:/a"}),
        Scenario(Action("run", command="true")),
    ],
)
def test_what_wine_cannot_show_is_not_reported_as_observed(windows_lab, scenario):
    assert isinstance(windows_lab.run(scenario), Unsupported)


def test_wine_has_no_drive_for_the_rest_of_the_jail(windows_lab):
    action = Action("run", command="hostname")
    config = "model_instructions_file = 'Z:\\etc\\passwd'"
    assert windows_lab.run(on_windows(action, config)).outcome == "invalid"
