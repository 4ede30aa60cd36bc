"""The model agrees with every recording of the real Codex."""

import json
from pathlib import Path

import pytest

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario

FILES = sorted((Path(__file__).parents[1] / "conformance").glob("*.jsonl"))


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
