"""Read the Babel catalogs."""

from pathlib import Path

from babel.messages.pofile import read_po

from codex_guide.wording import Wording

_PACKAGE = Path(__file__).parent
# A wheel carries the catalogs inside the package; a checkout has them at its top level.
BUNDLED = (
    _PACKAGE / "locales" if (_PACKAGE / "locales").is_dir() else _PACKAGE.parents[1] / "locales"
)


def catalog_files(language: str, locales: Path = BUNDLED) -> list[Path]:
    return sorted((locales / language.replace("-", "_") / "LC_MESSAGES").glob("*.po"))


def load_wording(language: str, locales: Path = BUNDLED) -> Wording:
    """Merge every catalog of a language."""
    messages = {}
    for path in catalog_files(language, locales):
        with path.open(encoding="utf-8-sig") as file:
            catalog = read_po(file, abort_invalid=True)
        messages |= {str(message.id): str(message.string) for message in catalog if message.id}
    return Wording(language, messages)
