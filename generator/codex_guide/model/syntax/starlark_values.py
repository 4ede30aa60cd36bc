"""Starlark's operators, functions and methods on Python values, each charged for its work."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

from codex_guide.model.limits import MAX_NESTING, MAX_STARLARK_STEPS
from codex_guide.model.verdict import InvalidError, UnknownError

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitOr: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}
# Those that behave as Python's do.
_METHODS: dict[type, tuple[str, ...]] = {
    str: (
        *("split", "rsplit", "splitlines", "partition", "rpartition", "join", "replace", "format"),
        *("strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "lower", "upper"),
        *("startswith", "endswith", "find", "count"),
    ),
    list: ("append", "extend", "insert", "pop", "remove", "index", "clear"),
    dict: ("items", "keys", "values", "get", "pop", "update", "setdefault"),
}
_CHARACTERS_A_STEP = 16
CHANGING_METHODS = ("append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault")
# Starlark has these too, so using one is not an error.
UNSUPPORTED_NAMES = frozenset(
    ("abs", "bytes", "chr", "dir", "float", "getattr", "hasattr", "hash", "ord", "repr")
)


class Budget:
    def __init__(self, extra: int) -> None:
        self._left = MAX_STARLARK_STEPS + extra

    def charge(self, steps: int) -> None:
        self._left -= max(steps, 0)
        if self._left < 0:
            raise UnknownError("limit.starlark-steps", limit=str(MAX_STARLARK_STEPS))

    def weigh(self, value: Any, depth: int = 0) -> None:
        """Charge for all that a value holds, since comparing or copying it may visit it all."""
        if depth > MAX_NESTING:
            raise UnknownError("limit.nesting", limit=str(MAX_NESTING))
        if isinstance(value, str):
            self.charge(len(value) // _CHARACTERS_A_STEP)
        elif isinstance(value, int):
            self.charge(value.bit_length() // 8)
        elif isinstance(value, range):
            self.charge(len(value))
        elif isinstance(value, list | tuple | dict):
            self.charge(len(value))
            for item in value.items() if isinstance(value, dict) else value:
                self.weigh(item, depth + 1)


def iterable(value: Any) -> Iterable[Any]:
    if not isinstance(value, list | tuple | dict | range):
        raise TypeError("not iterable; in Starlark, neither is a string")
    return value


def not_a_type(value: Any) -> Any:
    """`list[str]` and `str | None` are valid Starlark: they make types."""
    if callable(value):
        raise UnknownError("unmodelled.starlark")
    return value


def as_text(value: Any) -> str:
    if value is not None and not isinstance(value, str | int):
        raise UnknownError("unmodelled.starlark")
    return str(value)


def operate(budget: Budget, kind: type, left: Any, right: Any) -> Any:
    budget.weigh(left)
    budget.weigh(right)
    if kind not in _OPERATORS or _has_bool_arithmetic(kind, left, right):
        raise UnknownError("unmodelled.starlark")
    if kind is ast.BitOr:
        left, right = not_a_type(left), not_a_type(right)
    if kind is ast.Mult:
        for sequence, times in ((left, right), (right, left)):
            if isinstance(sequence, str | list | tuple) and isinstance(times, int):
                budget.charge(len(sequence) * times)
    if kind is ast.Mod and isinstance(left, str):
        _check_template(budget, left, "%[sd%]", "%", right if isinstance(right, tuple) else [right])
    return _OPERATORS[kind](left, right)


def _has_bool_arithmetic(kind: type, left: Any, right: Any) -> bool:
    """Python takes a bool for a number, and Starlark does not."""
    if isinstance(left, bool) and isinstance(right, bool):
        return kind not in (ast.Eq, ast.NotEq)
    return isinstance(left, bool) or isinstance(right, bool)


def method(budget: Budget, owner: Any, name: str) -> Callable[..., Any]:
    if name not in _METHODS.get(type(owner), ()):
        raise UnknownError("unmodelled.starlark")

    def call(*args: Any, **named: Any) -> Any:
        if isinstance(owner, str) or name in ("index", "remove", "items", "keys", "values"):
            budget.weigh(owner)
        if _differs_from_python(name, args):
            raise UnknownError("unmodelled.starlark")
        if name == "format":
            _check_template(budget, owner, r"\{\w*\}", "{", [*args, *named.values()])
        elif named and name != "update":
            raise TypeError("methods take no named arguments")
        elif name == "join":
            budget.charge(len(list(iterable(args[0]))) * len(owner) // _CHARACTERS_A_STEP)
        elif name == "extend":
            iterable(args[0])
        elif name == "replace":
            budget.charge((owner.count(args[0]) * len(args[1])) // _CHARACTERS_A_STEP)
        result = getattr(owner, name)(*args, **named)
        return list(result) if name in ("items", "keys", "values") else result

    return call


def _differs_from_python(name: str, args: tuple[Any, ...]) -> bool:
    if name in ("split", "rsplit"):
        return args[:1] == ("",)
    return name in ("index", "strip", "lstrip", "rstrip") and None in args


def _integer(value: Any = 0, /, *args: Any, **named: Any) -> int:
    """Starlark reads prefixes such as `0x` by itself, and no spaces or underscores."""
    if isinstance(value, str) and not re.fullmatch(r"-?(0|[1-9][0-9]*)", value):
        raise UnknownError("unmodelled.starlark")
    return int(value, *args, **named)


def _check_template(budget: Budget, text: str, field: str, opener: str, values: Any) -> None:
    """Allow only plain fields: Python's templates can pad without bound and reach attributes."""
    rest, fields = re.subn(field, "", text)
    if opener in rest:
        raise UnknownError("unmodelled.starlark")
    longest = max((len(as_text(value)) for value in values), default=0)
    budget.charge(fields * longest // _CHARACTERS_A_STEP)


def _fail(*_: Any) -> None:
    raise InvalidError("rules.runtime")


def _type_name(value: Any) -> str:
    return {str: "string"}.get(type(value), "function" if callable(value) else type(value).__name__)


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values, key=None: pick(
        iterable(*values) if len(values) == 1 else values, key=key
    )


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "all": lambda values: all(iterable(values)),
    "any": lambda values: any(iterable(values)),
    "bool": bool,
    "dict": dict,
    "enumerate": lambda values, start=0: list(enumerate(iterable(values), start)),
    "fail": _fail,
    "int": _integer,
    "len": len,
    "list": lambda values=(): list(iterable(values)),
    "max": _extreme(max),
    "min": _extreme(min),
    "range": range,
    "reversed": lambda values: list(iterable(values))[::-1],
    "sorted": lambda values, **options: sorted(iterable(values), **options),
    "str": as_text,
    "tuple": lambda values=(): tuple(iterable(values)),
    "type": _type_name,
    "zip": lambda *lists: list(zip(*map(iterable, lists), strict=False)),
}
