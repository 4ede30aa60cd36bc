"""Read a tool's settings file, of any format, as a flat list of keys and values."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codex_guide.model.programs.manifests import parsed, table_at

Pair = tuple[str, str]

# Git's subsections, as in `[remote "origin"]`, are left out of a key.
_SECTION = re.compile(r"\s*\[\s*([\w-]+)[^\]]*\](.*)")
_ASSIGNMENT = re.compile(r"\s*([^\s=#;][^\s=]*)\s*=?\s*(.*)")
_YAML_KEY = re.compile(r"(?m)^([\w-]+):[ \t]*(.*)")


def plain_key(key: str) -> str:
    """Spell a key in lower case, with `-` for `_` and `.`, however its format spells it."""
    return re.sub(r"[_.]", "-", key).lower()


@lru_cache(maxsize=64)
def pairs_in(path: str, text: str) -> list[Pair]:
    text = text.removeprefix("\ufeff")
    if path.endswith("/pyproject.toml"):
        pairs = _flattened("", table_at(parsed(path, text), "tool", "uv"))
    elif path.endswith((".toml", ".json", "cargo/config")):
        pairs = _flattened("", parsed(path, text))
    elif path.endswith(".yaml"):
        pairs = iter(_YAML_KEY.findall(text))
    else:
        return [(plain_key(key), _unquoted(value)) for key, value in _lines(text)]
    return [(plain_key(_without_camel_case(key)), _unquoted(value)) for key, value in pairs]


def _flattened(key: str, value: object) -> Iterator[Pair]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flattened(f"{key}.{name}" if key else name, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _flattened(key, inner)
    else:
        yield key, str(value)


def _lines(text: str) -> Iterator[Pair]:
    section = ""
    for line in text.splitlines():
        header = _SECTION.match(line)
        if header:
            section = f"{header[1]}."
        if found := _ASSIGNMENT.match(header[2] if header else line):
            yield section + found[1], found[2]


def _without_camel_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", key)


def _unquoted(value: str) -> str:
    return re.split(r"\s[#;]", value)[0].strip().strip("\"'")
