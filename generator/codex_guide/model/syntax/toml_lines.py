"""Find the line of each key in valid TOML. The TOML parser gives values, but no positions."""

import re
from functools import lru_cache
from typing import NamedTuple

import tomli

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''[ \t\r]*(?:\#[^\n]*)?(
        """(?:[^"\\]|\\.|"(?!""))*+"{3,5}
      | \'\'\'(?:[^']|'(?!''))*+'{3,5}
      | "(?:[^"\\\n]|\\.)*+"
      | '[^'\n]*+'
      | [^\s"'\#=,.\[\]{}]++
      | . | \Z
    )''',
    re.VERBOSE | re.DOTALL,
)


# How a table may be met first, and then again.
_MAY_REPEAT = {
    *((before, "implied") for before in ("implied", "header", "array", "dotted")),
    *(("implied", "header"), ("implied", "dotted"), ("dotted", "dotted"), ("array", "array")),
}


class Repeat(NamedTuple):
    """A key or table that is defined twice."""

    path: KeyPath
    first_line: int
    line: int
    # One of the two gives it a value, and the other treats it as a table.
    is_mixed: bool


class Section(NamedTuple):
    table: KeyPath
    # The line of its header; 0 for the top level.
    line: int
    # The full path of each assignment, and the lines that it takes.
    assignments: dict[KeyPath, range]


@lru_cache(maxsize=64)
def key_lines(text: str) -> dict[KeyPath, int]:
    """Map every table, key and array item to the line where it first appears."""
    return _Scanner(text).lines


def sections(text: str) -> list[Section]:
    """Return the top level, and then what each header starts."""
    return _Scanner(text).sections


def first_repeat(text: str) -> Repeat | None:
    """Return the first key or table that is defined twice.

    `text` must be valid TOML apart from repeats. It may be cut short.
    """
    # How each path came to exist: `value`, `header`, `array`, `dotted`, or `implied` by a header.
    made: dict[KeyPath, str] = {}
    lines: dict[KeyPath, int] = {}
    for kind, table, path, line in _Scanner(text).definitions:
        role_of_parents = "dotted" if kind == "value" else "implied"
        for length in range(len(table) + 1, len(path) + 1):
            part = path[:length]
            role = kind if part == path else role_of_parents
            before = made.get(part)
            if before and (before, role) not in _MAY_REPEAT:
                is_mixed = (before == "value") != (role == "value")
                return Repeat(part, lines[part], line, is_mixed)
            if before is None or (before == "implied" and role != "implied"):
                made[part], lines[part] = role, line
    return None


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        # Each `value`, `header` and `array` header: the table it starts from, its path and line.
        self.definitions: list[tuple[str, KeyPath, KeyPath, int]] = []
        self.sections = [Section((), 0, {})]
        self._tokens = iter(_TOKEN.findall(text.removeprefix("\ufeff")))
        self._array_lengths: dict[KeyPath, int] = {}
        self._line = 1
        self._token = ""
        self._document()

    def _document(self) -> None:
        self._advance()
        while self._token:
            first, section = self._line, self.sections[-1]
            if self._token == "\n":
                self._advance()
            elif self._token == "[":
                self.sections.append(Section(self._header(), first, {}))
            else:
                path = self._key("value", section.table)
                self._value(path)
                section.assignments[path] = range(first, self._line + 1)

    def _advance(self) -> None:
        self._line += self._token.count("\n")
        self._token = next(self._tokens, "")

    def _header(self) -> KeyPath:
        self._advance()
        if self._token != "[":
            return self._key("header", ())
        self._advance()
        array = self._key("array", ())
        index = self._array_lengths.get(array, 0)
        self._array_lengths[array] = index + 1
        self.lines[*array, index] = self._line
        self._advance()
        return (*array, index)

    def _key(self, kind: str, table: KeyPath) -> KeyPath:
        """Read a dotted key, and the `=` or `]` that ends it."""
        path, line = table, self._line
        while True:
            path = (*path, _unquote(self._token))
            self.lines.setdefault(path, self._line)
            self._advance()
            is_last = self._token != "."
            self._advance()
            if is_last:
                self.definitions.append((kind, table, path, line))
                return path
            if kind != "value" and path in self._array_lengths:
                path = (*path, self._array_lengths[path] - 1)

    def _value(self, path: KeyPath) -> None:
        closer = {"[": "]", "{": "}"}.get(self._token)
        if closer is None:
            while self._token not in ("", "\n", ",", "]", "}"):
                self._advance()
            return
        self._advance()
        index = 0
        while self._token not in (closer, ""):
            if self._token in ("\n", ","):
                self._advance()
            elif closer == "}":
                self._value(self._key("value", path))
            else:
                self.lines[*path, index] = self._line
                self._value((*path, index))
                index += 1
        self._advance()


def _unquote(key: str) -> str:
    if key.startswith('"') and "\\" in key:
        return next(iter(tomli.loads(f"{key} = 0")))
    return key[1:-1] if key.startswith(('"', "'")) else key
