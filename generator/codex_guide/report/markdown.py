"""Write Markdown."""

import re
from collections.abc import Iterable, Sequence


def plain_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>]", r"\\\g<0>", text)


def code_span(text: str) -> str:
    ticks = backticks_around(text, 1)
    padding = " " if "`" in text else ""
    return ticks + padding + text.replace("\n", " ") + padding + ticks


def backticks_around(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(map(markdown_row, [header, ["---"] * len(header), *rows]))


def markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
