"""The model agrees with every recording of the real Codex."""

import json
from pathlib import Path

import pytest

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario

FOLDER = Path(__file__).parents[1] / "conformance"
UNCOVERED = FOLDER / "uncovered.jsonl"
FILES = sorted(set(FOLDER.glob("*.jsonl")) - {UNCOVERED})


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_model_agrees_with_each_recording(path):
    recordings = [json.loads(line) for line in path.read_bytes().splitlines()]
    wrong = {}
    for recording in recordings:
        answer = evaluate(parse_scenario(recording)).data()
        observed = {key: value for key, value in recording["observed"].items() if key != "message"}
        if any(answer[key] != value for key, value in observed.items()):
            wrong[recording["id"]] = (observed, answer)
    assert recordings
    assert wrong == {}


def test_the_model_says_unknown_for_the_recordings_that_it_does_not_cover():
    scenarios = [parse_scenario(json.loads(line)) for line in UNCOVERED.read_bytes().splitlines()]
    assert scenarios
    assert [each.id for each in scenarios if evaluate(each).outcome != "unknown"] == []
