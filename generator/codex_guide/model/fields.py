"""Check decoded JSON or TOML against a record's fields, and turn a record back into data."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

# The default of a field that maps names to text.
NOTHING: Mapping[Any, Any] = MappingProxyType({})
_TYPE_NAMES = {
    "str": "text",
    "bool": "true or false",
    "list": "a list",
    "dict": "a table",
    "date": "a date, such as 2027-01-02 without quotes",
}


class FieldError(ValueError):
    """The message names the field. It never quotes the value, which may hold a token."""


def need(name: str, value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise FieldError(f"`{name}` must be {_TYPE_NAMES[kind.__name__]}")
    return value


def choose(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise FieldError(f"`{name}` must be one of {', '.join(choices)}")
    return value


def checked_fields(data: object, record: type[NamedTuple], what: str) -> dict[str, Any]:
    """Each field must have the type of its default. One without a default is the caller's to check.

    Messages call the data `what`. A misspelt key is an error, since it would change the meaning.
    """
    if not isinstance(data, dict):
        raise FieldError(f"the {what} must be an object")
    fields = dict(data)
    for name, value in data.items():
        if name not in record._fields:
            raise FieldError(f"unknown {what} key `{name}`")
        default = record._field_defaults.get(name)
        if default is NOTHING:
            if not isinstance(value, dict) or not all(isinstance(v, str) for v in value.values()):
                raise FieldError(f"`{name}` must map names to text")
        elif default == ():
            if not isinstance(value, list) or not all(isinstance(v, str) for v in value):
                raise FieldError(f"`{name}` must be a list of text")
            fields[name] = tuple(value)
        elif default is not None:
            need(name, value, type(default))
    return fields


def record_data(record: NamedTuple, whole: bool = True) -> dict[str, Any]:
    """Return the record as JSON data; unless `whole`, without its defaults."""
    return {
        name: _plain(value)
        for name, value in record._asdict().items()
        if whole or value != record._field_defaults.get(name)
    }


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, tuple) else value
