"""The table of results."""

from typing import Literal, NamedTuple

from codex_guide.text.markdown import markdown_row

HEADER = "| What | Ours | Baseline | Ratio | Target | Result |\n|---|--:|--:|--:|--:|---|"

Unit = Literal["seconds", "bytes"]


class Row(NamedTuple):
    what: str
    ours: float
    baseline: float | None = None
    # The highest ratio that passes. A row without a baseline limits `ours` itself.
    target: float | None = None
    unit: Unit = "seconds"

    def markdown(self) -> str:
        if self.baseline is None:
            judged, baseline, ratio = self.ours, "", ""
            limit = _quantity(self.target or 0, self.unit)
        else:
            judged, baseline = self.ours / self.baseline, _quantity(self.baseline, self.unit)
            ratio, limit = f"{judged:.2f} ×", f"{self.target} ×"
        cells = [self.what, _quantity(self.ours, self.unit), baseline, ratio, "", ""]
        if self.target is not None:
            cells[-2:] = f"≤ {limit}", "met" if judged <= self.target else "**missed**"
        return markdown_row(cells)


def _quantity(value: float, unit: Unit) -> str:
    if unit == "bytes":
        return f"{value / 1e6:.1f} MB"
    if value >= 1:
        return f"{value:.2f} s"
    return f"{value * 1e3:.1f} ms" if value >= 1e-3 else f"{value * 1e6:.0f} µs"
