"""Merge a project's catalogs, keeping where each message stands."""

from pathlib import Path

from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.claims.records import Problem
from codex_guide.site.memo import Memo
from codex_guide.text.catalogs import CatalogEntry, CatalogError, catalog_files, parse_catalog


def read_messages(
    language: str, locales: Path, memo: Memo, problems: list[Problem]
) -> dict[str, CatalogEntry]:
    messages: dict[str, CatalogEntry] = {}
    for path in catalog_files(language, locales):
        file = path.relative_to(locales.parent).as_posix()
        with collecting(problems):
            for message in memo.call(file, _translated, read_text(path, file), file):
                first = messages.setdefault(message.key, message)
                if first.text != message.text:
                    clash = f"message `{message.key}` is worded differently at {first.location}"
                    problems.append(Problem(message.location, clash))
    return messages


def _translated(text: str, file: str) -> list[CatalogEntry]:
    """As in gettext, an empty or fuzzy message counts as untranslated."""
    try:
        return [each for each in parse_catalog(text, file) if each.text and not each.is_fuzzy]
    except CatalogError as error:
        raise ProblemError(error.location, error.problem) from None
