"""Text for a terminal, in the reader's language. Every character of theirs is shown as text."""

import argparse
import io
import json
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from codex_guide.advice.audit.ways import Way
from codex_guide.advice.records import Finding, Message
from codex_guide.cli import CommandError
from codex_guide.model.verdict import Location, Reason
from codex_guide.text import tree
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
        self.t = Wording(words.language, words.messages, self.short)
        self._home = home.rstrip(os.sep) + os.sep
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a legacy encoding, which may lack Chinese.
            sys.stdout.reconfigure(errors="backslashreplace")

    def error(self, key: str, /, **params: object) -> CommandError:
        return CommandError(escape(self.t.text(key, **params)))

    def line(self, text: Cell | Message = "", indent: int = 0) -> None:
        print(" " * indent + escape(self.text(text)).rstrip())

    def heading(self, text: Cell) -> None:
        self.line()
        self.line(text)

    def show(self, block: tree.Block, has_title: bool = True) -> None:
        match block:
            case tree.Steps(title, lines):
                if has_title:
                    self.heading(title)
                self.numbered(lines)
            case tree.Note(text):
                self.line(f"* {text.backticked}", indent=2)
            case tree.Excerpt():
                self._excerpt(block)
            case tree.Grid(title, rows):
                self.heading(title)
                self._table(rows)

    def numbered(self, lines: Iterable[tree.Line]) -> None:
        for number, (text, location, _) in enumerate(lines, 1):
            place = f"  ({self.text(location)})" if location else ""
            self.line(f"{number}. {text.backticked}{place}", indent=2)

    def finding(self, finding: Finding, indent: int = 0) -> None:
        """The first line starts as a compiler's does, so that editors can jump to it."""
        words = self.finding_data(finding)
        place = f"{finding.location}: " if finding.location else ""
        severity = self.t(f"severity.{finding.severity}")
        self.line(f"{place}{severity} [{finding.code}] {words['title']}", indent)
        self.line(words["cause"], indent + 2)
        self.line(self.t("check.fix", fix=words["fix"]), indent + 2)

    def point_to_audit(self, ways: Iterable[Way]) -> None:
        """What stops the whole audit has been told already, and has no fix of its own."""
        if count := sum(len(each.chain) > 1 or each.code != "not-checked" for each in ways):
            self.line(self.t("audit.pointer", count=count))

    def finding_data(self, finding: Finding) -> dict[str, Any]:
        parts = {"title": finding.title, "cause": finding.cause, "fix": finding.fix}
        return finding.data() | {name: self.text(part) for name, part in parts.items()}

    def reasons_data(self, reasons: Iterable[Reason]) -> list[dict[str, Any]]:
        return [reason.data() | {"text": self.t.reason(reason).backticked} for reason in reasons]

    def json(self, data: object) -> None:
        # ASCII is safe in every terminal and every encoding.
        print(json.dumps(data, indent=2))

    def short(self, path: str) -> str:
        is_at_home = self._home != os.sep and path.startswith(self._home)
        return f"~{os.sep}{path.removeprefix(self._home)}" if is_at_home else path

    def text(self, cell: Cell | Message) -> str:
        if isinstance(cell, Location):
            return self.short(str(cell))
        if isinstance(cell, Message):
            cell = self.t.message(cell)
        return cell.backticked if isinstance(cell, Phrase) else cell or ""

    def _excerpt(self, excerpt: tree.Excerpt) -> None:
        """The line on which the culprit starts, with carets under it."""
        before = excerpt.before.rpartition("\n")[2]
        culprit = excerpt.culprit.partition("\n")[0]
        self.line()
        self.line(before + (excerpt.culprit + excerpt.after).partition("\n")[0], indent=2)
        self.line("^" * max(1, width(escape(culprit))), indent=2 + width(escape(before)))
        self.line(excerpt.why.text, indent=2)

    def _table(self, rows: Iterable[Sequence[Cell]]) -> None:
        cells = [[escape(self.text(cell)) for cell in row] for row in rows]
        widths = [
            max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0)
            for column in zip(*cells, strict=True)
        ]
        for row in cells:
            padded = (c + " " * (size - width(c)) for c, size in zip(row, widths, strict=True))
            self.line("  ".join(padded), indent=2)
