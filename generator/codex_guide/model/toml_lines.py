"""Find the line of each key in valid TOML. The TOML parser gives values, but no positions."""

import re
from functools import lru_cache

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


@lru_cache(maxsize=64)
def key_lines(text: str) -> dict[KeyPath, int]:
    """Map every table, key and array item to the line where it first appears."""
    scanner = _Scanner(text.removeprefix("\ufeff"))
    scanner.document()
    return scanner.lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._tokens = iter(_TOKEN.findall(text))
        self._array_lengths: dict[KeyPath, int] = {}
        self._line = 1
        self._token = ""

    def document(self) -> None:
        table: KeyPath = ()
        self._advance()
        while self._token:
            if self._token == "\n":
                self._advance()
            elif self._token == "[":
                table = self._header()
            else:
                self._value(self._key(table))

    def _advance(self) -> None:
        self._line += self._token.count("\n")
        self._token = next(self._tokens, "")

    def _header(self) -> KeyPath:
        self._advance()
        if self._token != "[":
            return self._key(())
        self._advance()
        array = self._key(())
        index = self._array_lengths.get(array, 0)
        self._array_lengths[array] = index + 1
        self.lines[*array, index] = self._line
        self._advance()
        return (*array, index)

    def _key(self, path: KeyPath) -> KeyPath:
        """Read a dotted key, and the `=` or `]` that ends it."""
        while True:
            path = (*path, _unquote(self._token))
            self.lines.setdefault(path, self._line)
            self._advance()
            is_last = self._token != "."
            self._advance()
            if is_last:
                return path
            if path in self._array_lengths:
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
                self._value(self._key(path))
            else:
                self.lines[*path, index] = self._line
                self._value((*path, index))
                index += 1
        self._advance()


def _unquote(key: str) -> str:
    if key.startswith('"') and "\\" in key:
        return next(iter(tomli.loads(f"{key} = 0")))
    return key[1:-1] if key.startswith(('"', "'")) else key
