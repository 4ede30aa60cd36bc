"""Describe the shape of a TOML value, and find where a value departs from it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codex_guide.model.toml_lines import KeyPath


class Choice(NamedTuple):
    values: tuple[str, ...]
    # Other spellings that load.
    aliases: tuple[str, ...] = ()


class ListOf(NamedTuple):
    item: "Shape"


class TableOf(NamedTuple):
    fields: Mapping[str, "Shape"]
    # The shape of every other key. Without one, Codex ignores other keys, unless `closed`.
    others: "Shape | None" = None
    required: tuple[str, ...] = ()
    closed: bool = False


class Either(NamedTuple):
    options: tuple["Shape", ...]


# A type stands for any value of that type; `object` for any value at all.
Shape = type | Choice | ListOf | TableOf | Either

_TYPE_NAMES = {bool: "true | false", str: '"…"', int: "0, 1, 2…", list: "[…]", dict: "{…}"}


class Mismatch(NamedTuple):
    """`problem` is `wrong-type`, `wrong-value`, `missing-key`, `unknown-key` or `ignored-key`."""

    problem: str
    path: KeyPath
    expected: str = ""


def one_of(*values: str) -> Choice:
    return Choice(values)


def either(*options: Shape) -> Either:
    return Either(options)


def map_of(shape: Shape) -> TableOf:
    return TableOf({}, others=shape)


def describe(shape: Shape) -> str:
    """The shape in TOML's notation, which needs no translation."""
    if isinstance(shape, Choice):
        return " | ".join(f'"{value}"' for value in shape.values)
    if isinstance(shape, Either):
        return " | ".join(map(describe, shape.options))
    if isinstance(shape, ListOf):
        return f"[{describe(shape.item)}]"
    return _TYPE_NAMES.get(_outer_type(shape), "…")


def mismatches(value: object, shape: Shape, path: KeyPath = ()) -> Iterator[Mismatch]:
    if shape is object or shape is type(value):
        return
    for fitting in shape.options if isinstance(shape, Either) else (shape,):
        if type(value) is _outer_type(fitting):
            break
    if type(value) is not _outer_type(fitting):
        yield Mismatch("wrong-type", path, describe(shape))
    elif isinstance(fitting, Choice):
        if value not in fitting.values and value not in fitting.aliases:
            yield Mismatch("wrong-value", path, describe(shape))
    elif isinstance(fitting, ListOf) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from mismatches(item, fitting.item, (*path, index))
    elif isinstance(fitting, TableOf) and isinstance(value, dict):
        yield from _table_mismatches(value, fitting, path)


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


def unchecked_keys(value: object, shape: Shape, path: KeyPath = ()) -> Iterator[KeyPath]:
    """The keys of which the shape cannot say whether Codex knows them."""
    if not isinstance(value, dict):
        return
    options = shape.options if isinstance(shape, Either) else (shape,)
    table = next((option for option in options if isinstance(option, TableOf)), map_of(object))
    for key, item in value.items():
        if key not in table.fields and table.others is object:
            yield (*path, key)
        elif inner := table.fields.get(key, table.others):
            yield from unchecked_keys(item, inner, (*path, key))


def _outer_type(shape: Shape) -> type:
    return shape if isinstance(shape, type) else _OUTER_TYPES[type(shape)]


_OUTER_TYPES: dict[type, type] = {Choice: str, ListOf: list, TableOf: dict}
