"""`codex-guide eval --real`: let the real Codex answer."""

from collections.abc import Iterator
from typing import Any

from codex_guide.cli import CommandError
from codex_guide.lab.releases import pinned_binary
from codex_guide.lab.results import HarnessFailure, LabError, Result, Unsupported
from codex_guide.lab.runner import open_lab
from codex_guide.model.scenario import Scenario


def answer_lines(scenarios: list[Scenario]) -> Iterator[dict[str, Any]]:
    """One JSON-ready answer for each scenario, in order."""
    try:
        with open_lab(pinned_binary()) as lab:
            for scenario, result in zip(scenarios, lab.run_all(scenarios), strict=True):
                yield {"id": scenario.id, **_answer(result)}
    except LabError as error:
        raise CommandError(str(error)) from None


def _answer(result: Result) -> dict[str, Any]:
    if isinstance(result, Unsupported):
        return {"error": f"the lab cannot run this: {result.reason}"}
    if isinstance(result, HarnessFailure):
        return {"error": f"the lab failed: {result.error}"}
    # Reasons come from the model. Codex gives only its message.
    return {**result._asdict(), "reasons": []}
