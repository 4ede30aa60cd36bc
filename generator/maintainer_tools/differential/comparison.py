"""The model's answer beside Codex's, and counts of how they compare."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codex_guide.claims.gate import difference
from codex_guide.lab.results import Observation
from codex_guide.model.evaluate import evaluate
from codex_guide.model.fields import record_data
from codex_guide.model.scenario import Scenario, parse_scenario, scenario_data
from maintainer_tools.differential.generate import features

COLUMNS = ("allow", "ask", "deny", "invalid", "wrong", "unknown")


class CaseError(ValueError):
    """A saved case cannot be read. The message names the file and line."""


class Case(NamedTuple):
    scenario: Scenario
    observed: Observation

    def line(self) -> str:
        """The case as the conformance suite holds it."""
        observed = record_data(self.observed, whole=False)
        data = {"id": self.scenario.id, **scenario_data(self.scenario), "observed": observed}
        return json.dumps(data, ensure_ascii=False)

    def grade(self) -> str:
        """`right`, `wrong` or `unknown`."""
        verdict = evaluate(self.scenario)
        if verdict.outcome == "unknown":
            return "unknown"
        return "wrong" if difference(self.observed, verdict) else "right"


def read_cases(path: Path) -> Iterator[Case]:
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                data = json.loads(line)
                yield Case(parse_scenario(data), Observation(**data.get("observed", {})))
        except (TypeError, ValueError) as error:
            raise CaseError(f"{path}:{number}: not an observed scenario: {error}") from None


def counts_table(graded: list[tuple[Case, str]]) -> str:
    """For each feature: what Codex did, and how often the model was wrong or did not know."""
    counts: dict[str, Counter[str]] = {"all": Counter()}
    for case, grade in graded:
        for feature in ("all", *features(case.scenario)):
            counts.setdefault(feature, Counter()).update(("total", case.observed.outcome, grade))
    rows: list[tuple[str, ...]] = [("feature", "total", *COLUMNS)]
    for feature in sorted(counts, key=lambda name: (name == "all", name.lower())):
        rows.append((feature, *(str(counts[feature][name]) for name in ("total", *COLUMNS))))
    return "\n".join(row[0].ljust(24) + "".join(cell.rjust(8) for cell in row[1:]) for row in rows)
