"""What of a TOML table may enter a link: permission settings, with known or ticked text."""

from collections.abc import Iterator
from typing import Any

from codex_guide.model.config.layers import dotted
from codex_guide.model.edit import Keys
from codex_guide.model.release.features import FEATURES
from codex_guide.model.release.schema import (
    OWN_UV_CACHE,
    PERMISSION_REQUIREMENTS,
    PERMISSION_SETTINGS,
    UV_CACHE_VARIABLE,
)
from codex_guide.model.release.shapes import Choice, Either, ListOf, Number, Shape, TableOf
from codex_guide.model.syntax.toml_file import Table, texts_in
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.playground.engine.share.consent import Admits
from codex_guide.playground.engine.share.known_words import is_known_name, is_known_pattern


def _with_switches(features: Shape) -> TableOf:
    assert isinstance(features, TableOf)
    return TableOf({**dict.fromkeys(FEATURES, bool), **features.fields})


# These move a writable root and uv's cache. The others are where people keep tokens.
_VARIABLES: dict[str, Shape] = {"TMPDIR": str, UV_CACHE_VARIABLE: Choice((OWN_UV_CACHE,))}
SETTINGS = TableOf(
    PERMISSION_SETTINGS
    | {
        "features": _with_switches(PERMISSION_SETTINGS["features"]),
        "shell_environment_policy": TableOf({"set": TableOf(_VARIABLES)}),
    }
)
REQUIREMENTS = TableOf(
    {"auto_review": TableOf({"ignore_rules": ListOf(str)}), **PERMISSION_REQUIREMENTS}
)
# Prose, and addresses that can carry a password. No verdict depends on them.
_PRIVATE_KEYS = ("description", "justification", "proxy_url", "socks_url")
# Under the wrong table these are the very mistake that a reader wants to show, and no secret.
_MISPLACED: dict[str, Shape] = {
    "network_access": bool,
    **{key: PERMISSION_SETTINGS[key] for key in ("sandbox_mode", "approval_policy")},
}


def _words_of(shape: Shape | None) -> Iterator[str]:
    if isinstance(shape, Choice):
        yield from (*shape.values, *shape.aliases)
    elif isinstance(shape, ListOf):
        yield from _words_of(shape.item)
    elif isinstance(shape, Either):
        for option in shape.options:
            yield from _words_of(option)
    elif isinstance(shape, TableOf):
        yield from shape.fields
        for inner in (*shape.fields.values(), shape.others):
            yield from _words_of(inner)


_CODEX_WORDS = frozenset(_words_of(Either((SETTINGS, REQUIREMENTS))))


def fitting(value: Any, shape: Shape | None, dropped: list[str], path: Keys = ()) -> Any:
    """Return the part of a value that has the shape, or None. Add the other keys to `dropped`."""
    for option in shape.options if isinstance(shape, Either) else (shape,):
        if isinstance(option, Choice) and value in (*option.values, *option.aliases):
            return value
        if isinstance(option, ListOf) and isinstance(value, list):
            items = [fitting(item, option.item, dropped, path) for item in value]
            # A rule's pattern without one of its words would be another rule.
            return None if None in items else items
        if isinstance(option, TableOf) and isinstance(value, dict):
            return _fitting_entries(value, option, dropped, path)
        plain = int if isinstance(option, Number) else option
        if plain in (bool, int, str) and type(value) is plain:
            return value
    dropped.append(dotted(path))
    return None


def _fitting_entries(table: Table, shape: TableOf, dropped: list[str], path: Keys) -> Table:
    kept = {}
    for key, value in table.items():
        inner = shape.fields.get(key) or shape.others or _MISPLACED.get(key)
        is_private = key in _PRIVATE_KEYS and key in shape.fields
        item = fitting(value, None if is_private else inner, dropped, (*path, key))
        if _says_something(key, item, value):
            kept[key] = item
    return kept


def admitted(table: Table, admits: Admits, path: Keys = ()) -> Table:
    """Return what `admits` lets in. It is asked about each value, list item and table header."""
    kept = {}
    for key, value in table.items():
        keys = (*path, key)
        item: Any = None
        if isinstance(value, dict):
            if admits(f"[{toml_key(*keys)}]", _is_known(key)):
                item = admitted(value, admits, keys)
        elif isinstance(value, list) and value:
            item = [one for one in value if _admits_item(keys, one, admits)]
        elif admits(f"{toml_key(*keys)} = {inline(value)}", _is_known({key: value})):
            item = value
        if _says_something(key, item, value):
            kept[key] = item
    return kept


def _says_something(key: str, kept: Any, written: Any) -> bool:
    """Return whether what is left of a value should be written."""
    # An emptied list or table would override others. But an emptied profile has to exist.
    if kept == {} and written:
        return key not in _CODEX_WORDS
    if kept == [] and written:
        return False
    return kept is not None


def _admits_item(keys: Keys, item: Any, admits: Admits) -> bool:
    is_known = _is_known({keys[-1]: item})
    if keys == ("rules", "prefix_rules"):
        words = item.get("pattern", [])
        pattern = [[*word.get("any_of", []), *_token(word)] for word in words]
        is_known = bool(pattern) and all(pattern) and is_known_pattern(pattern)
    return admits(f"{toml_key(*keys)} = [{inline(item)}]", is_known)


def _token(word: Table) -> list[str]:
    return [word["token"]] if "token" in word else []


def _is_known(value: Any) -> bool:
    return all(text in _CODEX_WORDS or is_known_name(text) for text in texts_in(value))
