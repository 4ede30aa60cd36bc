"""The warnings of `check` on a claim's setup. Codex's own steps never mention what it ignores."""

from collections.abc import Mapping

from codex_guide.advice.check.check import check_setup
from codex_guide.advice.finding import Finding
from codex_guide.claims.gate import Checked
from codex_guide.model.message import reason_message
from codex_guide.model.scenario import Setup


class SetupWarnings:
    def __init__(self, checked: Mapping[str, Checked]) -> None:
        """`checked` has a table's cells on every platform, by id."""
        self._checked = checked
        self._by_setup: dict[str, list[Finding]] = {}

    def of(self, checked: Checked) -> list[Finding]:
        """Return the setup's warnings that the verdict's reasons do not give already."""
        verdict = checked.verdict
        if verdict is None or verdict.outcome == "invalid":
            return []
        # Checking takes time, and the traps that tables show are all written for Linux first.
        on_linux = self._checked.get(checked.claim.id.rpartition("/")[0])
        if on_linux and not self._about(on_linux.claim.scenario.setup):
            return []
        said = [reason_message(reason) for reason in verdict.reasons]
        return [
            each for each in self._about(checked.claim.scenario.setup) if each.cause not in said
        ]

    def _about(self, setup: Setup) -> list[Finding]:
        # Many claims differ only in what happens once Codex has started.
        setup = setup._replace(before="")
        key = repr(setup)
        if key not in self._by_setup:
            self._by_setup[key] = [f for f in check_setup(setup) if f.severity == "warning"]
        return self._by_setup[key]
