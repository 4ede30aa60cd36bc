"""Read the catalogs with Babel, and keep a compiled copy, because Babel is slow to import."""

import json
import re
import zlib
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from codex_guide.model.verdict import Location
from codex_guide.report.wording import Wording

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the catalogs inside the package; a checkout has them at its top level.
BUNDLED = (
    _PACKAGE / "locales" if (_PACKAGE / "locales").is_dir() else _PACKAGE.parents[1] / "locales"
)
COMPILED = _PACKAGE / "report" / "compiled"
# Babel drops a string's first and last character, without looking whether they are quotes.
_LINE = r'\s*(#.*|(msg[a-z_]+(\[\d+\])?\s+)?"([^"\\]|\\.)*")?\s*'


class CatalogError(Exception):
    def __init__(self, location: Location, problem: object) -> None:
        self.location, self.problem = location, f"not a catalog: {problem}"
        super().__init__(f"{location}: {self.problem}")


class CatalogEntry(NamedTuple):
    key: str
    text: str
    location: Location
    is_fuzzy: bool


def catalog_files(language: str, locales: Path) -> list[Path]:
    return sorted((locales / language.replace("-", "_") / "LC_MESSAGES").glob("*.po"))


def parse_catalog(text: str, file: str) -> list[CatalogEntry]:
    from babel.messages.pofile import PoFileError, read_po

    for number, line in enumerate(text.split("\n"), 1):
        if not re.fullmatch(_LINE, line):
            hint = 'write msgid "KEY" or msgstr "TEXT", with \\" for a quote inside'
            raise CatalogError(Location(file, number), hint)
    try:
        catalog = read_po(StringIO(text), abort_invalid=True)
    except PoFileError as error:
        raise CatalogError(Location(file, error.lineno + 1), error) from None
    except (LookupError, ValueError) as error:
        raise CatalogError(Location(file, 1), error) from None
    return [
        CatalogEntry(
            str(entry.id), str(entry.string), Location(file, entry.lineno or 0), entry.fuzzy
        )
        for entry in catalog
        if entry.id
    ]


def load_wording(language: str) -> Wording:
    """Every catalog of a language, merged.

    Like a `.pyc` file, the compiled copy is used only while its sources are unchanged. A wheel is
    built with the copies in it, so it never needs Babel.
    """
    paths = catalog_files(language, BUNDLED)
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in paths))
    copy = COMPILED / f"{language}.json"
    with suppress(OSError, ValueError):
        compiled_from, messages = json.loads(copy.read_bytes())
        if compiled_from == checksum:
            return Wording(language, messages)
    catalogs = (parse_catalog(path.read_text("utf-8-sig"), str(path)) for path in paths)
    messages = {message.key: message.text for catalog in catalogs for message in catalog}
    # A checkout that cannot be written to is only slower.
    with suppress(OSError):
        COMPILED.mkdir(exist_ok=True)
        copy.write_bytes(json.dumps([checksum, messages], ensure_ascii=False).encode())
    return Wording(language, messages)
