"""Write TOML on one line, which `tomli_w` cannot be told to do."""

import json
import re
from collections.abc import Mapping

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_JSON = json.JSONEncoder(ensure_ascii=False)


def inline(value: object) -> str:
    """Spell a value as inline TOML. Starlark spells strings and lists in the same way."""
    if isinstance(value, dict):
        entries = ", ".join(f"{toml_key(key)} = {inline(item)}" for key, item in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, float) or hasattr(value, "isoformat"):
        return str(value)
    # DEL is the one character that JSON leaves bare and TOML does not.
    return _JSON.encode(value).replace("\x7f", r"\u007f")


def toml_key(*names: str) -> str:
    return ".".join([name if _BARE_KEY.fullmatch(name) else inline(name) for name in names])


def document(table: Mapping[str, object]) -> str:
    """Spell a table as a TOML document, for programs to read."""
    return "".join(f"{toml_key(key)} = {inline(value)}\n" for key, value in table.items())
