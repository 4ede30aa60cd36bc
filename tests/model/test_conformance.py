"""The model agrees with every recording of the real Codex."""

import json
from pathlib import Path

import pytest

from codex_guide.claims.gate import difference
from codex_guide.lab.results import Observation
from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario

FOLDER = Path(__file__).parents[1] / "conformance"
UNCOVERED = FOLDER / "uncovered.jsonl"


def recordings(files):
    """Select one with `-k`, by its `id`."""
    loaded = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    assert loaded
    return pytest.mark.parametrize("recording", loaded, ids=lambda recording: recording["id"])


@recordings(sorted(set(FOLDER.glob("*.jsonl")) - {UNCOVERED}))
def test_the_model_agrees(recording):
    verdict = evaluate(parse_scenario(recording))
    assert difference(Observation(**recording["observed"]), verdict) is None, verdict.reasons


@recordings([UNCOVERED])
def test_the_model_says_unknown(recording):
    assert evaluate(parse_scenario(recording)).outcome == "unknown"


@pytest.mark.parametrize(("name", "share"), [("tools.jsonl", 0.3), ("tool-setups.jsonl", 0.45)])
def test_the_model_says_whether_most_tools_work_in_odd_setups(name, share):
    loaded = map(json.loads, (FOLDER / name).read_bytes().splitlines())
    answers = [evaluate(parse_scenario(r)).works for r in loaded if "works" in r["observed"]]
    assert answers.count(None) <= share * len(answers)


def test_the_model_says_whether_each_everyday_command_works():
    lines = (FOLDER / "programs.jsonl").read_bytes().splitlines()
    assert None not in {evaluate(parse_scenario(json.loads(line))).works for line in lines}
