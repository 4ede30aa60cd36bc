"""Read the Babel catalogs."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from codex_guide.text.wording import Wording

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the catalogs inside the package; a checkout has them at its top level.
BUNDLED = (
    _PACKAGE / "locales" if (_PACKAGE / "locales").is_dir() else _PACKAGE.parents[1] / "locales"
)
_ENTRY = r'(?m)^msgid "(.+)"\nmsgstr ((?:".*"$\n?)+)'


def catalog_files(language: str, locales: Path = BUNDLED) -> list[Path]:
    return sorted((locales / language.replace("-", "_") / "LC_MESSAGES").glob("*.po"))


def load_wording(language: str, locales: Path = BUNDLED) -> Wording:
    """Merge every catalog of a language."""
    from babel.messages.pofile import read_po

    messages: dict[str, str] = {}
    for path in catalog_files(language, locales):
        with path.open(encoding="utf-8-sig") as file:
            catalog = read_po(file, abort_invalid=True)
        messages |= {str(message.id): str(message.string) for message in catalog if message.id}
    return Wording(language, messages)


def skim_wording(language: str, names: Iterable[str], locales: Path = BUNDLED) -> Wording:
    """The named catalogs, for the command line, without checking them.

    Importing Babel takes longer than all the rest of a run, and a compiled copy would have to be
    written somewhere and could go stale. A test holds the result to Babel's.
    """
    messages = {}
    for path in catalog_files(language, locales):
        if path.stem in names:
            for key, quoted in re.findall(_ENTRY, path.read_text(encoding="utf-8-sig")):
                messages[key] = json.loads(quoted.replace('"\n"', ""))
    return Wording(language, messages)
