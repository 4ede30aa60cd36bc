"""Text for a terminal, in the reader's language. Every character of theirs is shown as text."""

import argparse
import io
import json
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import Any

from codex_guide.advice.records import Finding, Message
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location
from codex_guide.text.action_words import action_text
from codex_guide.text.catalogs import skim_wording
from codex_guide.text.wording import LANGUAGES

CATALOGS = ("actions", "reasons", "findings", "explain")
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
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


class Terminal:
    def __init__(self, language: str | None, home: str) -> None:
        self.wording = skim_wording(language or locale_language(), CATALOGS)
        self._home = home.rstrip(os.sep) + os.sep
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a legacy encoding, which may lack Chinese.
            sys.stdout.reconfigure(errors="backslashreplace")

    def say(self, key: str, /, **params: object) -> str:
        return self.wording.text(key, **{k: self.short(str(v)) for k, v in params.items()})

    def tell(self, message: Message) -> str:
        return self.say(message.key, **message.params)

    def short(self, path: str) -> str:
        is_at_home = len(self._home) > 1 and path.startswith(self._home)
        return f"~{os.sep}{path[len(self._home) :]}" if is_at_home else path

    def place(self, location: Location | None) -> str:
        return self.short(str(location)) if location else ""

    def action(self, action: Action) -> str:
        return action_text(action, self.wording)

    def line(self, text: str = "", indent: int = 0) -> None:
        print(" " * indent + escape(text).rstrip())

    def heading(self, key: str) -> None:
        self.line()
        self.line(self.say(key))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        cells = [[escape(cell) for cell in row] for row in rows]
        widths = [
            max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0)
            for column in zip(*cells, strict=True)
        ]
        for row in cells:
            padded = (c + " " * (size - width(c)) for c, size in zip(row, widths, strict=True))
            self.line("  ".join(padded), indent=2)

    def finding(self, finding: Finding, indent: int = 0) -> None:
        """The first line starts as a compiler's does, so that editors can jump to it."""
        place = f"{finding.location}: " if finding.location else ""
        severity = self.say(f"severity.{finding.severity}")
        self.line(f"{place}{severity} [{finding.code}] {self.tell(finding.title)}", indent)
        self.line(self.tell(finding.cause), indent + 2)
        self.line(self.say("check.fix", fix=self.tell(finding.fix)), indent + 2)

    def finding_data(self, finding: Finding) -> dict[str, Any]:
        words = {"title": finding.title, "cause": finding.cause, "fix": finding.fix}
        return finding.data() | {name: self.tell(text) for name, text in words.items()}

    def json(self, data: object) -> None:
        # ASCII is safe in every terminal and every encoding.
        print(json.dumps(data, indent=2))
