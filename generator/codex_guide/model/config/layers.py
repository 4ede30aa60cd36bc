"""Config layers, and how they merge. Each merged value can be traced to its file and line."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import takewhile
from typing import Any, NamedTuple

from codex_guide.model.disclosure import shown_name, shown_pattern
from codex_guide.model.mistakes import Report
from codex_guide.model.release.schema import (
    ENVIRONMENT,
    MANAGED_NETWORK,
    OLD_FILTERS,
    PROXY,
    TABLE_ALIASES,
)
from codex_guide.model.release.shapes import Mismatch, Shape, mismatches
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.syntax.toml_file import Table
from codex_guide.model.syntax.toml_lines import KeyPath, key_lines
from codex_guide.model.verdict import InvalidError, Location, NoVerdictError, UnknownError


class Layer(NamedTuple):
    # `system`, `user`, `profile`, `project`, `flags`, `managed` or `requirements`.
    kind: str
    # As shown to the reader; for flags, the flag.
    file: str
    # Where the layer's relative paths start.
    folder: str
    table: Table
    text: str = ""

    def locate(self, *path: str | int) -> Location:
        """Return the line of a key, or of the nearest table around it."""
        lines = key_lines(self.text)
        if path[:1] not in lines:
            for alias, name in TABLE_ALIASES.items():
                if path[:1] == (name,):
                    path = (alias, *path[1:])
        while path and path not in lines:
            path = path[:-1]
        return Location(self.file, lines.get(path, 0))

    def without(self, paths: Sequence[KeyPath]) -> "Layer":
        """Return the layer without these keys.

        A list goes whole, since its other items would move to other lines' places.
        """
        table = deepcopy(self.table)
        for path in paths:
            *outer, name = takewhile(lambda key: isinstance(key, str), path)
            if isinstance(around := dig(table, tuple(outer)), dict):
                around.pop(name, None)
        return self._replace(table=table)


class Setting(NamedTuple):
    value: Any
    # None for a built-in default.
    location: Location | None = None


# Most keys that the model asks about are not set, so they share one answer.
UNSET = Setting(None)


class Layers:
    """Layers, lowest first, and the table that they merge into."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.table: Table = {}
        for layer in layers:
            self.table = merge(self.table, layer.table) if self.table else layer.table

    def get(self, *path: str | int, default: Any = None) -> Any:
        value = dig(self.table, path)
        return default if value is None else value

    def setters(self, *path: str | int) -> list[Layer]:
        """Return the layers that set a key, the winner first."""
        return [layer for layer in reversed(self.layers) if dig(layer.table, path) is not None]

    def locate(self, *path: str | int) -> Location | None:
        while path:
            for layer in reversed(self.layers):
                if dig(layer.table, path) is not None:
                    return layer.locate(*path)
            path = path[:-1]
        return None

    def setting(self, *path: str | int, default: Any = None) -> Setting:
        value = dig(self.table, path)
        if value is not None:
            return Setting(value, self.locate(*path))
        return UNSET if default is None else Setting(default)

    def errors(self, shape: Shape, strict: bool = False) -> Iterator[InvalidError]:
        """Codex checks the merged table, so a bad value that is overridden does no harm."""
        return self._errors(mismatches(self.table, shape), strict)

    def _errors(self, found: Iterable[Mismatch], strict: bool) -> Iterator[InvalidError]:
        for problem, path, expected in found:
            if problem == "odd-spelling" or (problem == "ignored-key" and not strict):
                continue
            place, key = self.locate(*path), dotted(path)
            if problem == "wrong-type":
                yield InvalidError("config.wrong-type", place, key=key, expected=expected)
            elif problem == "wrong-value":
                yield InvalidError("config.wrong-value", place, key=key, expected=expected)
            elif problem == "missing-key":
                yield InvalidError("config.missing-key", place, key=key, expected=expected)
            else:
                yield InvalidError("config.unknown-key", place, key=key)

    def validated(self, shape: Shape, report: Report, strict: bool = False) -> "Layers":
        """Return these layers, without what does not have the shape."""
        found = list(mismatches(self.table, shape))
        errors: list[NoVerdictError] = list(self._errors(found, strict))
        for problem, path, _ in found:
            if problem == "odd-spelling":
                errors.append(self._not_covered(path))
        for error in errors:
            report(error)
        return self._pruned(shape) if errors else self

    def require_coverage(self, covered: Shape, report: Report) -> None:
        for problem, path, _ in mismatches(self.table, covered):
            if problem != "ignored-key":
                report(self._not_covered(path))

    def _not_covered(self, path: KeyPath) -> UnknownError:
        return UnknownError("unmodelled.setting", self.locate(*path), key=dotted(path))

    def _pruned(self, shape: Shape) -> "Layers":
        layers = []
        for layer in self.layers:
            # Another layer may have the key that this one lacks.
            found = mismatches(layer.table, shape)
            faults = [m.path for m in found if m.problem not in ("ignored-key", "missing-key")]
            layers.append(layer.without(faults))
        pruned = Layers(layers)
        while lacking := [
            m.path for m in mismatches(pruned.table, shape) if m.problem == "missing-key"
        ]:
            pruned = Layers([layer.without(lacking) for layer in pruned.layers])
        return pruned


def dig(value: Any, path: KeyPath) -> Any:
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
            if value is None:
                return None
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            # `network_proxy = true` is short for its `enabled` key.
            return value if key == "enabled" and path == (*PROXY, key) else None
    return value


def dotted(path: KeyPath) -> str:
    """Return a key's full name.

    Only the paths and hosts of permission tables may be shown whole.
    """
    is_open = path[:2] == PROXY or path[:1] in (("permissions",), ("projects",), (MANAGED_NETWORK,))
    shown = shown_pattern if is_open else shown_name
    names = (shown(key) for key in path if isinstance(key, str))
    return ".".join(n if n.replace("_", "").replace("-", "").isalnum() else f'"{n}"' for n in names)


def merge(lower: Any, higher: Any, path: KeyPath = ()) -> Any:
    """Tables merge by key. Everything else, arrays included, is replaced (config/src/merge.rs)."""
    has_table = isinstance(lower, dict) or isinstance(higher, dict)
    if has_table and len(path) == 2 and path[0] == "features":
        # A feature's switch is short for its table's `enabled` key.
        lower, higher = ({"enabled": v} if isinstance(v, bool) else v for v in (lower, higher))
    if not (isinstance(lower, dict) and isinstance(higher, dict)):
        return higher
    if path == (ENVIRONMENT,):
        lower = _without_other_filters(lower, higher)
    if path == (ENVIRONMENT, "filters"):
        return {name.lower(): kept for table in (lower, higher) for name, kept in table.items()}
    if path[:1] == ("permissions",) and path[2:] == ("network", "domains"):
        return {
            normalize_host(pattern): decision
            for table in (lower, higher)
            for pattern, decision in table.items()
        }
    return lower | {
        key: merge(lower[key], value, (*path, key)) if key in lower else value
        for key, value in higher.items()
    }


def _without_other_filters(lower: Table, higher: Table) -> Table:
    """Variables are filtered in one of two spellings, and the higher layer's replaces the other."""
    if "filters" in higher:
        return {key: value for key, value in lower.items() if key not in OLD_FILTERS}
    if any(key in higher for key in OLD_FILTERS):
        return {key: value for key, value in lower.items() if key != "filters"}
    return lower
