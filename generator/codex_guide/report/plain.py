"""Lay blocks out as text for a terminal. Every character of a reader's is shown as text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from codex_guide.model.verdict import Location
from codex_guide.report import tree
from codex_guide.report.tree import Cell
from codex_guide.report.wording import Phrase, Wording

# A longer cell pushes the rest of its own row along, and leaves the other rows alone.
_WIDEST_COLUMN = 52


def visible(text: str) -> str:
    """Spell out what a terminal would obey or hide: controls, and marks that reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def width(text: str) -> int:
    # The `wcwidth` package takes longer to import than a whole run may.
    drawn = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in ("W", "F") else 1 for c in drawn)


class PlainRenderer:
    def __init__(self, t: Wording) -> None:
        self._t = t

    def lines(self, block: tree.Block) -> Iterator[str]:
        return (visible(line).rstrip() for line in self._lines(block))

    def text(self, cell: Cell) -> str:
        if isinstance(cell, Location):
            return self._t.shorten(str(cell))
        return cell.backticked if isinstance(cell, Phrase) else cell or ""

    def _lines(self, block: tree.Block) -> Iterable[str]:
        match block:
            case tree.Paragraph(text, indent, starts_part):
                return [""] * starts_part + [" " * indent + self.text(text)]
            case tree.Steps(title, lines):
                return [*self._title(title), *self._numbered(lines)]
            case tree.Note(text):
                return [f"  * {text.backticked}"]
            case tree.Excerpt():
                return self._excerpt(block)
            case tree.Grid(title, rows):
                return [*self._title(title), *self._table(rows)]
            case tree.Entry():
                return self._entry(block)
            case tree.Settings(title, groups):
                return [*self._title(title), *self._table(self._setting_rows(groups))]
            case tree.DeadKeys(title, keys):
                return [*self._title(title), *self._dead_keys(keys)]

    def _title(self, title: Phrase | None) -> list[str]:
        return ["", title.backticked] if title else []

    def _numbered(self, lines: Iterable[tree.Line]) -> Iterator[str]:
        for number, (text, location, _) in enumerate(lines, 1):
            place = f"  ({self.text(location)})" if location else ""
            yield f"  {number}. {text.backticked}{place}"

    def _entry(self, entry: tree.Entry) -> Iterator[str]:
        """The first line starts as a compiler's does, so that editors can jump to it."""
        if entry.is_way:
            place = f"{self.text(entry.place)}: " if entry.place else ""
            subject = f" (`{entry.subject}`)" if entry.subject else ""
            yield from ("", f"{place}[{entry.code}] {entry.title.backticked}{subject}")
            yield from self._numbered(entry.lines)
        else:
            place = f"{entry.place}: " if entry.place else ""
            severity = self._t(f"severity.{entry.severity}")
            yield f"{place}{severity} [{entry.code}] {entry.title.backticked}"
            yield from (f"  {line.text.backticked}" for line in entry.lines)
        if entry.fix:
            yield "  " + self._t.text("check.fix", fix=entry.fix.backticked)

    def _excerpt(self, excerpt: tree.Excerpt) -> Iterator[str]:
        """Yield the line on which the culprit starts, with carets under it."""
        before = excerpt.before.rpartition("\n")[2]
        culprit = excerpt.culprit.partition("\n")[0]
        yield ""
        yield "  " + before + (excerpt.culprit + excerpt.after).partition("\n")[0]
        yield " " * (2 + width(visible(before))) + "^" * max(1, width(visible(culprit)))
        yield f"  {excerpt.why.text.backticked}"

    def _setting_rows(
        self, groups: Iterable[tuple[Phrase, list[tree.SettingValue]]]
    ) -> Iterator[list[Cell]]:
        for name, values in groups:
            for index, (text, place, overrode) in enumerate(values):
                label = name if index == 0 else ""
                yield [label, self._t.shorten(text), place or self._t("policy.default")]
                for loser, its_place in overrode:
                    yield ["", self._t("policy.overrode", value=loser), its_place]

    def _dead_keys(self, keys: Iterable[tuple[str, tree.Line]]) -> Iterator[str]:
        for key, (why, place, _) in keys:
            yield from (f"  {key}  {self.text(place)}", f"    {why.backticked}")

    def _table(self, rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
        cells = [[visible(self.text(cell)) for cell in row] for row in rows]
        widths = [
            max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0)
            for column in zip(*cells, strict=True)
        ]
        for row in cells:
            padded = (c + " " * (size - width(c)) for c, size in zip(row, widths, strict=True))
            yield "  " + "  ".join(padded)
