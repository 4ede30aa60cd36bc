"""`codex-guide eval --real`: let the real Codex answer."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from codex_guide.cli import CommandError
from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import HarnessFailure, LabError, Result, Unsupported
from codex_guide.lab.runner import open_lab
from codex_guide.model.scenario import Scenario


def answer_lines(scenarios: list[Scenario], release: str) -> Iterator[dict[str, Any]]:
    """One JSON-ready answer for each scenario, in order."""
    try:
        with ExitStack() as stack:
            results = {}
            for build in set(map(_build, scenarios)):
                lab = stack.enter_context(open_lab(release_binary(release, build)))
                results[build] = lab.run_all(each for each in scenarios if _build(each) == build)
            for scenario in scenarios:
                yield {"id": scenario.id, **_answer(next(results[_build(scenario)]))}
    except LabError as error:
        raise CommandError(str(error)) from None


def _build(scenario: Scenario) -> str:
    """The Linux lab is the one to say that it cannot run macOS."""
    return "windows" if scenario.setup.platform == "windows" else "linux"


def _answer(result: Result) -> dict[str, Any]:
    if isinstance(result, Unsupported):
        return {"error": f"the lab cannot run this: {result.reason}"}
    if isinstance(result, HarnessFailure):
        return {"error": f"the lab failed: {result.error}"}
    # Reasons come from the model. Codex gives only its message.
    return {**result._asdict(), "reasons": []}
