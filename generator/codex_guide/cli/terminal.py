"""The reader's terminal: its language, and the printing of an answer."""

import argparse
import io
import json
import locale
import os
import re
import sys
from collections.abc import Iterable, Sequence

from codex_guide.cli import CommandError
from codex_guide.report import tree
from codex_guide.report.catalogs import CatalogError, load_wording
from codex_guide.report.plain import PlainRenderer, visible
from codex_guide.report.wording import LANGUAGES, Wording

CI_FORMATS = ("sarif", "github")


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


class Terminal:
    def __init__(self, language: str | None, home: str) -> None:
        try:
            words = load_wording(language or locale_language())
        except (CatalogError, ImportError) as error:
            # Only after a catalog was edited.
            raise CommandError(f"the catalogs cannot be compiled: {error}") from None
        self.t = Wording(words.language, words.messages, self._shortened)
        self._renderer = PlainRenderer(self.t)
        self._home = home.rstrip(os.sep) + os.sep
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a legacy encoding, which may lack Chinese.
            sys.stdout.reconfigure(errors="backslashreplace")

    def error(self, key: str, /, **params: object) -> CommandError:
        return CommandError(visible(self.t.text(key, **params)))

    def show(self, blocks: Iterable[tree.Block]) -> None:
        for block in blocks:
            for line in self._renderer.lines(block):
                print(line)

    def json(self, data: object) -> None:
        # ASCII is safe in every terminal and every encoding.
        print(json.dumps(data, indent=2))

    def for_ci(self, form: str, entries: Sequence[tree.Entry]) -> None:
        # Only these formats need the import, and what it brings.
        from codex_guide.report.ci_formats import annotations, sarif

        if form == "sarif":
            self.json(sarif(self.t, entries))
        else:
            for line in annotations(self.t, entries):
                print(line)

    def _shortened(self, path: str) -> str:
        is_at_home = self._home != os.sep and path.startswith(self._home)
        return f"~{os.sep}{path.removeprefix(self._home)}" if is_at_home else path
