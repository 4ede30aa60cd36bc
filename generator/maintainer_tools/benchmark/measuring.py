"""Time processes with hyperfine, side by side, and judge the result by its target."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

from codex_guide.report.markdown import markdown_row

HEADER = "| What | Ours | Baseline | Ratio | Target | Result |\n|---|--:|--:|--:|--:|---|"
# hyperfine would finish one side before it starts the next, so `take_turns` does the repeating.
_ONE_PLAIN_RUN = ("--runs=1", "--shell=none", "--ignore-failure", "--show-output")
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
        """Return variables that cache bytecode as an install does, but outside the checkout."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "CODEX_"))}
        return kept | {"PYTHONPYCACHEPREFIX": str(self.scratch / "bytecode")}

    def run(
        self, command: Sequence[str], folder: Path, succeeds: Container[int] = (0,), **env: str
    ) -> Cost:
        """Run the command once under hyperfine, and return its wall time and peak memory."""
        timing, memory = self.scratch / "timing.json", self.scratch / "peak-kib.txt"
        # Debian's hyperfine reports no memory. GNU time gives the peak of the largest process.
        gnu_time = [_tool("gtime", "time"), "--format=%M", f"--output={memory}"]
        hyperfine = [_tool("hyperfine"), *_ONE_PLAIN_RUN, f"--export-json={timing}"]
        process = subprocess.run(
            [*gnu_time, *hyperfine, shlex.join(command)],
            cwd=folder,
            env=self.environment() | env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        # An uncaught exception exits with 1, as a finding does.
        if process.returncode == 0 and "Traceback" not in process.stderr:
            (result,) = json.loads(timing.read_bytes())["results"]
            if result["exit_codes"][0] in succeeds:
                return Cost(result["median"], int(memory.read_text()) * 1024)
        raise BenchmarkError(f"`{' '.join(command)}` failed:\n{process.stderr[-3000:]}")


def _tool(*names: str) -> str:
    """Return the path of the first of these programs that is on the PATH."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise BenchmarkError(f"`{names[-1]}` is missing; install hyperfine and GNU time")


def program(name: str) -> str:
    """Return a program's path in this Python's environment, which need not be on the PATH."""
    return str(Path(sysconfig.get_path("scripts"), name))


def take_turns(repeats: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """Return each side's median. Taking turns spreads the machine's other load over all."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [
        Cost(median(cost.seconds for cost in costs), median(cost.peak_bytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


class Figure(NamedTuple):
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


def growth_figures(what: str, tenfold: Cost, single: Cost) -> Iterator[Figure]:
    yield Figure(f"{what}: time", tenfold.seconds, single.seconds, _GROWTH_TARGET)
    yield Figure(f"{what}: memory", tenfold.peak_bytes, single.peak_bytes, _GROWTH_TARGET, "bytes")
