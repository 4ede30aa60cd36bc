"""Text for a terminal, in the reader's language. Every character of theirs is shown as text."""

import argparse
import io
import json
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from codex_guide.advice.records import Finding
from codex_guide.cli import CommandError
from codex_guide.model.verdict import Location
from codex_guide.text import answers, tree
from codex_guide.text.catalogs import CatalogError, load_wording
from codex_guide.text.tree import Cell
from codex_guide.text.wording import LANGUAGES, Phrase, Wording

# A longer cell pushes the rest of its own row along, and leaves the other rows alone.
_WIDEST_COLUMN = 52


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="default: from the locale")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def locale_language() -> str:
    variables = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of them, and names its locales `Chinese (Traditional)_Taiwan` and so on.
    name = (next(filter(None, variables), None) or locale.getlocale()[0] or "").lower()
    name = name.partition(":")[0]
    if not name.startswith(("zh", "chinese")):
        return "en"
    is_traditional = re.search("hant|traditional|[_-](tw|hk|mo)", name) and "hans" not in name
    return "zh-TW" if is_traditional else "zh-CN"


def escape(text: str) -> str:
    """Spell out what a terminal would obey or hide: controls, and marks that reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def width(text: str) -> int:
    # The `wcwidth` package takes longer to import than a whole run may.
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in ("W", "F") else 1 for c in visible)


class Terminal:
    def __init__(self, language: str | None, home: str) -> None:
        try:
            words = load_wording(language or locale_language())
        except (CatalogError, ImportError) as error:
            # Only after a catalog was edited.
            raise CommandError(f"the catalogs cannot be compiled: {error}") from None
        self.t = Wording(words.language, words.messages, self._short)
        self._home = home.rstrip(os.sep) + os.sep
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a legacy encoding, which may lack Chinese.
            sys.stdout.reconfigure(errors="backslashreplace")

    def error(self, key: str, /, **params: object) -> CommandError:
        return CommandError(escape(self.t.text(key, **params)))

    def line(self, text: Cell = "", indent: int = 0) -> None:
        print(" " * indent + escape(self._text(text)).rstrip())

    def heading(self, text: Cell) -> None:
        self.line()
        self.line(text)

    def show(self, block: tree.Block) -> None:
        match block:
            case tree.Steps():
                self._steps(block)
            case tree.Note(text):
                self.line(f"* {text.backticked}", indent=2)
            case tree.Excerpt():
                self._excerpt(block)
            case tree.Grid(title, rows):
                self.heading(title)
                self._table(rows)
            case tree.Cards(cards):
                for card in cards:
                    self.card(card, indent=2)
            case tree.Settings():
                self._table(self._setting_rows(block))
            case tree.Struck():
                self._struck(block)

    def card(self, card: tree.Card, indent: int = 0) -> None:
        """The first line starts as a compiler's does, so that editors can jump to it."""
        place = f"{card.title.place}: " if card.title.place else ""
        self.line(f"{place}{card.severity_name} [{card.code}] {card.title.text.backticked}", indent)
        self.line(card.cause, indent + 2)
        self.line(self.t("check.fix", fix=card.fix.backticked), indent + 2)

    def finding_data(self, finding: Finding) -> dict[str, Any]:
        card = answers.card(self.t, finding)
        words = {"title": card.title.text, "cause": card.cause, "fix": card.fix}
        return finding.data() | {name: text.backticked for name, text in words.items()}

    def json(self, data: object) -> None:
        # ASCII is safe in every terminal and every encoding.
        print(json.dumps(data, indent=2))

    def _short(self, path: str) -> str:
        is_at_home = self._home != os.sep and path.startswith(self._home)
        return f"~{os.sep}{path.removeprefix(self._home)}" if is_at_home else path

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, Location):
            return self._short(str(cell))
        return cell.backticked if isinstance(cell, Phrase) else cell or ""

    def _steps(self, steps: tree.Steps) -> None:
        self.heading(steps.title)
        for number, line in enumerate(steps.lines, 1):
            place = f"  ({self._text(line.place)})" if line.place else ""
            self.line(f"{number}. {line.text.backticked}{place}", indent=2)

    def _excerpt(self, excerpt: tree.Excerpt) -> None:
        """The line on which the culprit starts, with carets under it."""
        before = excerpt.before.rpartition("\n")[2]
        culprit = excerpt.culprit.partition("\n")[0]
        self.line()
        self.line(before + (excerpt.culprit + excerpt.after).partition("\n")[0], indent=2)
        self.line("^" * max(1, width(escape(culprit))), indent=2 + width(escape(before)))
        self.line(excerpt.why.text, indent=2)

    def _struck(self, struck: tree.Struck) -> None:
        for key, why in struck.entries:
            self.line(f"{key}  {self._text(why.place)}", indent=2)
            self.line(why.text, indent=4)

    def _setting_rows(self, settings: tree.Settings) -> Iterator[Sequence[Cell]]:
        for name, facts in settings.entries:
            for index, (_, value, overrode) in enumerate(facts):
                label = name if index == 0 else ""
                yield label, self._short(value.text), value.location or self.t("policy.default")
                for loser in overrode:
                    yield "", self.t("policy.overrode", value=loser.text), loser.location

    def _table(self, rows: Iterable[Sequence[Cell]]) -> None:
        cells = [[escape(self._text(cell)) for cell in row] for row in rows]
        widths = [
            max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0)
            for column in zip(*cells, strict=True)
        ]
        for row in cells:
            padded = (c + " " * (size - width(c)) for c, size in zip(row, widths, strict=True))
            self.line("  ".join(padded), indent=2)
