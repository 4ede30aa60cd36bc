"""Describe the shape of a TOML value, and find where a value departs from it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from codex_guide.model.syntax.toml_lines import KeyPath


class Choice(NamedTuple):
    values: tuple[str, ...]
    # Other spellings that load.
    aliases: tuple[str, ...] = ()


class Number(NamedTuple):
    lowest: float
    highest: float = 2**63 - 1
    is_whole: bool = True
    # Other values that load, and are refused only where they are used.
    unusable: tuple[int, ...] = ()


class Text(NamedTuple):
    pattern: str
    example: str


class Switch(NamedTuple):
    """One position of a switch."""

    value: bool


class ListOf(NamedTuple):
    item: "Shape"


class TableOf(NamedTuple):
    fields: Mapping[str, "Shape"]
    # The shape of every other key. Without one, Codex ignores other keys, unless `closed`.
    others: "Shape | None" = None
    required: tuple[str, ...] = ()
    closed: bool = False
    # Its keys are alternatives, of which it needs one.
    needs_one: bool = False
    # Codex also takes a list of its first few values.
    by_position: bool = False


class Either(NamedTuple):
    options: tuple["Shape", ...]


# A type stands for any value of that type; `object` for any value at all.
Shape = type | Choice | Number | Text | Switch | ListOf | TableOf | Either

TEXTS = ListOf(str)
NOT_EMPTY = Text(r"(?s).+", "…")
COUNT = Number(0)
POSITIVE = Number(1)
PORT = Number(0, 65535)

_TYPE_NAMES = {bool: "true | false", str: '"…"', int: "0, 1, 2…", list: "[…]", dict: "{…}"}


class Mismatch(NamedTuple):
    # `wrong-type`, `wrong-value`, `missing-key`, `unknown-key`, `ignored-key` or `odd-spelling`.
    problem: str
    path: KeyPath
    expected: str = ""


def one_of(*values: str) -> Choice:
    return Choice(values)


def either(*options: Shape) -> Either:
    return Either(options)


def map_of(shape: Shape) -> TableOf:
    return TableOf({}, others=shape)


def each(shape: Shape, names: str) -> dict[str, Shape]:
    """Return fields of one shape, from their names with spaces between."""
    return dict.fromkeys(names.split(), shape)


def describe(shape: Shape) -> str:
    """Return the shape in TOML's notation, which needs no translation."""
    if isinstance(shape, Choice):
        return " | ".join(f'"{value}"' for value in shape.values)
    if isinstance(shape, Either):
        return " | ".join(map(describe, shape.options))
    if isinstance(shape, ListOf):
        return f"[{describe(shape.item)}]"
    if isinstance(shape, Number):
        return f"{shape.lowest}…{shape.highest}" if shape.highest < 2**32 else f"≥ {shape.lowest}"
    if isinstance(shape, Text):
        return f'"{shape.example}"'
    return _TYPE_NAMES.get(_outer_types(shape)[0], "…")


def options_of(shape: Shape) -> tuple[Shape, ...]:
    return shape.options if isinstance(shape, Either) else (shape,)


def mismatches(value: object, shape: Shape, path: KeyPath = ()) -> Iterator[Mismatch]:
    if shape is object or shape is type(value):
        return
    fitting = _option_for(type(value), shape)
    if _is_odd_spelling(value, shape):
        yield Mismatch("odd-spelling", path)
    elif fitting is None:
        yield Mismatch("wrong-type", path, describe(shape))
    elif isinstance(fitting, ListOf) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from mismatches(item, fitting.item, (*path, index))
    elif isinstance(fitting, TableOf) and isinstance(value, dict):
        yield from _table_mismatches(value, fitting, path)
    elif not _is_accepted(value, fitting):
        yield Mismatch("wrong-value", path, describe(shape))


def _option_for(kind: type, shape: Shape) -> Shape | None:
    for option in options_of(shape):
        if kind in _outer_types(option):
            return option
    return None


def _is_accepted(value: Any, shape: Shape) -> bool:
    match shape:
        case Choice(values, aliases):
            return value in values or value in aliases
        case Number(lowest, highest, _, unusable):
            return bool(lowest <= value <= highest) or value in unusable
        case Text(pattern):
            return re.fullmatch(pattern, value) is not None
        case Switch(position):
            return value is position
    return True


def _is_odd_spelling(value: object, shape: Shape) -> bool:
    """Codex's parser can take a table for the choice that it names, and a list for a table."""
    for option in options_of(shape):
        if isinstance(value, dict) and isinstance(option, Choice):
            if len(value) == 1 and _is_accepted(next(iter(value)), option):
                return True
        elif isinstance(value, list) and _may_be_positional(len(value), option):
            return not any(isinstance(item, dict) for item in value)
    return False


def _may_be_positional(length: int, shape: Shape) -> bool:
    if not isinstance(shape, TableOf):
        return shape is dict and length == 0
    is_complete = length in (len(shape.required), len(shape.fields))
    return shape.by_position or (shape.others is None and is_complete)


def _table_mismatches(
    table: dict[str, object], shape: TableOf, path: KeyPath
) -> Iterator[Mismatch]:
    for key, value in table.items():
        inner = shape.fields.get(key, shape.others)
        if inner is not None:
            yield from mismatches(value, inner, (*path, key))
        else:
            yield Mismatch("unknown-key" if shape.closed else "ignored-key", (*path, key))
    for key in shape.required:
        if key not in table:
            yield Mismatch("missing-key", path, key)
    if shape.needs_one and not table:
        yield Mismatch("missing-key", path, " | ".join(shape.fields))


def _outer_types(shape: Shape) -> tuple[type, ...]:
    if isinstance(shape, type):
        return (shape,)
    if isinstance(shape, Number):
        return (int,) if shape.is_whole else (float, int)
    return (_OUTER_TYPES[type(shape)],)


_OUTER_TYPES: dict[type, type] = {Choice: str, Text: str, Switch: bool, ListOf: list, TableOf: dict}
