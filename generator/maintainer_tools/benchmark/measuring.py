"""Run processes, measure them side by side, and judge the result by its target."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

from codex_guide.text.markdown import markdown_row

HEADER = "| What | Ours | Baseline | Ratio | Target | Result |\n|---|--:|--:|--:|--:|---|"
_PROBE = Path(__file__).with_name("probe.py")
_GROWTH_TARGET = 11


class BenchmarkError(Exception):
    """A side did not do its work, so its time would mean nothing."""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: float = 0


class Bench(NamedTuple):
    # Only read.
    checkout: Path
    # Shared by all parts of one run.
    scratch: Path
    repeats: int

    def environment(self) -> dict[str, str]:
        """As after an ordinary install: bytecode is cached, but outside the checkout."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "CODEX_"))}
        return kept | {"PYTHONPYCACHEPREFIX": str(self.scratch / "bytecode")}

    def run(
        self, command: Sequence[str], folder: Path, succeeds: Container[int] = (0,), **env: str
    ) -> Cost:
        probe = subprocess.run(
            [sys.executable, "-I", "-S", "-B", _PROBE, *command],
            cwd=folder,
            env=self.environment() | env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if probe.returncode == 0:
            code, seconds, peak_bytes = probe.stdout.split()
            # An uncaught exception exits with 1, as a finding does.
            if int(code) in succeeds and "Traceback" not in probe.stderr:
                return Cost(float(seconds), int(peak_bytes))
        raise BenchmarkError(f"`{' '.join(command)}` failed:\n{probe.stderr[-3000:]}")


def program(name: str) -> str:
    """From this Python's environment, which need not be on the PATH."""
    return str(Path(sysconfig.get_path("scripts"), name))


def take_turns(repeats: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """Each side's median. Taking turns spreads the machine's other load over all of them."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [
        Cost(median(cost.seconds for cost in costs), median(cost.peak_bytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


class Row(NamedTuple):
    what: str
    ours: float
    baseline: float | None
    # The highest ratio that passes. A row without a baseline limits `ours` itself.
    target: float
    unit: Literal["seconds", "bytes"] = "seconds"

    def markdown(self) -> str:
        if self.baseline is None:
            judged = self.ours
            cells = ["", "", f"≤ {self._quantity(self.target)}"]
        else:
            judged = self.ours / self.baseline
            cells = [self._quantity(self.baseline), f"{judged:.2f} ×", f"≤ {self.target} ×"]
        result = "met" if judged <= self.target else "**missed**"
        return markdown_row([self.what, self._quantity(self.ours), *cells, result])

    def _quantity(self, value: float) -> str:
        if self.unit == "bytes":
            return f"{value / 1e6:.1f} MB"
        if value >= 1:
            return f"{value:.2f} s"
        return f"{value * 1e3:.1f} ms" if value >= 1e-3 else f"{value * 1e6:.0f} µs"


def growth_rows(what: str, tenfold: Cost, single: Cost) -> Iterator[Row]:
    yield Row(f"{what}: time", tenfold.seconds, single.seconds, _GROWTH_TARGET)
    yield Row(f"{what}: memory", tenfold.peak_bytes, single.peak_bytes, _GROWTH_TARGET, "bytes")
