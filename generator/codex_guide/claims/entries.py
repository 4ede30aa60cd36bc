"""Read a writer's TOML, so that every complaint names a file and a line."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import tomli

from codex_guide.claims.records import Problem
from codex_guide.model.fields import FieldError, choose, need
from codex_guide.model.syntax.toml_lines import KeyPath, key_lines
from codex_guide.model.verdict import Location

T = TypeVar("T")


class ProblemError(Exception):
    def __init__(self, location: Location, message: str) -> None:
        self.problem = Problem(location, message)
        super().__init__(str(self.problem))


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Note a problem and go on, so that one run lists them all."""
    try:
        yield
    except ProblemError as error:
        problems.append(error.problem)


def suggestion(word: str, known: Collection[str]) -> str:
    near = get_close_matches(word, known, 1)
    return f" (did you mean `{near[0]}`?)" if near else ""


class TomlEntry(NamedTuple):
    """A TOML value that knows where it was written."""

    value: Any
    file: str
    lines: dict[KeyPath, int]
    path: KeyPath = ()

    @property
    def location(self) -> Location:
        """The value's line, or for a missing value, that of the table that lacks it."""
        path = self.path
        while path and path not in self.lines:
            path = path[:-1]
        return Location(self.file, self.lines.get(path, 1))

    @property
    def key(self) -> str:
        return next((part for part in reversed(self.path) if isinstance(part, str)), "")

    def error(self, message: str) -> ProblemError:
        return ProblemError(self.location, message)

    def at(self, key: str) -> "TomlEntry":
        return TomlEntry(self.need(dict).get(key), self.file, self.lines, (*self.path, key))

    def check(self, rule: Callable[..., T], *arguments: object) -> T:
        """Apply a rule that knows no files, and place its complaint here."""
        try:
            return rule(*arguments)
        except FieldError as error:
            raise self.error(str(error)) from None

    def need(self, kind: type[T]) -> T:
        if self.value is None:
            raise self.error(f"`{self.key}` is missing")
        value: T = self.check(need, self.key, self.value, kind)
        return value

    def otherwise(self, default: T) -> T:
        return default if self.value is None else self.need(type(default))

    def one_of(self, choices: Collection[str]) -> str:
        return self.check(choose, self.key, self.need(str), choices)

    def elements(self) -> list["TomlEntry"]:
        if not self.need(list):
            raise self.error(f"`{self.key}` is empty")
        return [
            TomlEntry(value, self.file, self.lines, (*self.path, index))
            for index, value in enumerate(self.value)
        ]

    def only(self, *keys: str) -> None:
        """Refuse other keys: a misspelt one would silently change what is claimed."""
        for key in self.need(dict):
            if key not in keys:
                raise self.at(key).error(f"unknown key `{key}`{suggestion(key, keys)}")


def read_text(path: Path, shown_as: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ProblemError(Location(shown_as, line), "not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise ProblemError(Location(shown_as), str(error.strerror)) from None


def read_toml(path: Path, shown_as: str) -> TomlEntry:
    return _parse(read_text(path, shown_as), shown_as)


@lru_cache(maxsize=1024)
def _parse(text: str, file: str) -> TomlEntry:
    try:
        return TomlEntry(tomli.loads(text), file, key_lines(text))
    except tomli.TOMLDecodeError as error:
        raise ProblemError(Location(file, error.lineno), f"not valid TOML: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ProblemError(Location(file), "a value is too large or too deeply nested") from None
