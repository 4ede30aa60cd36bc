"""Read a project's catalogs, keeping where each message stands."""

import re
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from babel.messages.pofile import PoFileError, read_po

from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.site.memo import Memo
from codex_guide.text.catalogs import catalog_files

# Babel drops a string's first and last character, without looking whether they are quotes.
_LINE = re.compile(r'\s*(#.*|(msg[a-z_]+(\[\d+\])?\s+)?"([^"\\]|\\.)*")?\s*')


class Message(NamedTuple):
    key: str
    text: str
    location: Location


def read_messages(
    language: str, locales: Path, memo: Memo, problems: list[Problem]
) -> dict[str, Message]:
    messages: dict[str, Message] = {}
    for path in catalog_files(language, locales):
        file = path.relative_to(locales.parent).as_posix()
        with collecting(problems):
            for message in memo.call(file, _parse, read_text(path, file), file):
                first = messages.setdefault(message.key, message)
                if first.text != message.text:
                    clash = f"message `{message.key}` is worded differently at {first.location}"
                    problems.append(Problem(message.location, clash))
    return messages


def _parse(text: str, file: str) -> list[Message]:
    for number, line in enumerate(text.split("\n"), 1):
        if not _LINE.fullmatch(line):
            raise ProblemError(
                Location(file, number),
                'not a catalog: write msgid "KEY" or msgstr "TEXT", with \\" for a quote inside',
            )
    try:
        catalog = read_po(StringIO(text), abort_invalid=True)
    except PoFileError as error:
        raise ProblemError(Location(file, error.lineno + 1), f"not a catalog: {error}") from None
    except (LookupError, ValueError) as error:
        raise ProblemError(Location(file, 1), f"not a catalog: {error}") from None
    # As in gettext, an empty or fuzzy message counts as untranslated.
    return [
        Message(str(entry.id), str(entry.string), Location(file, entry.lineno or 0))
        for entry in catalog
        if entry.id and entry.string and not entry.fuzzy
    ]
