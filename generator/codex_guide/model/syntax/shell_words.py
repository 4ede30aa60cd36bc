"""Read the words of a shell script: quotes, wildcards and substitutions."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.verdict import UnknownError

BLANKS = re.compile(r"(?:[ \t\r]|\\\r?\n)*")
_BARE = re.compile(r"""(?:[^ \t\r\n;&|<>()'"`$\\]|\\[^\n])+""")
# Unquoted, these may expand in bash or zsh, so Codex does not take the word as written.
_EXPANDS = re.compile(r"^=|[{}*?\[\]\\~^#]")
_WORD_START = re.compile(r"[<>]\(|(?!\\\n)[^ \t\r\n;&|<>()]")


class Obstacle(NamedTuple):
    """The first thing that keeps a script from being split."""

    # `redirect`, `expansion`, `wildcard`, `assignment`, `quoting`, `comment` or `structure`.
    kind: str
    start: int
    end: int


class GiveUpError(Exception):
    """The script is malformed, or uses syntax that this reader does not know."""


class WordReader(ABC):
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.obstacle: Obstacle | None = None
        self._depth = 0
        self._in_backticks = False

    @abstractmethod
    def _block(self, closer: str) -> None:
        """Read the commands of a substitution, and its `closer`."""

    def obstruct(self, kind: str, start: int, end: int) -> None:
        self.obstacle = self.obstacle or Obstacle(kind, start, end)

    def _sees(self, *starts: str) -> bool:
        return self.text.startswith(starts, self.at)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _expect(self, token: str) -> None:
        self._take(BLANKS)
        if not self._sees(token):
            raise GiveUpError
        self.at += len(token)

    def _descend(self, levels: int) -> None:
        self._depth += levels
        if self._depth > MAX_NESTING:
            raise UnknownError("limit.nesting", limit=str(MAX_NESTING))

    def _at_word(self) -> bool:
        found = _WORD_START.match(self.text, self.at)
        return found is not None and not (self._in_backticks and found[0] == "`")

    def _word(self) -> str | None:
        """Return the word's value, or None if the shell would still expand it."""
        parts = []
        start = self.at
        while self._at_word():
            parts.append(self._word_part())
        if not parts:
            raise GiveUpError
        if None in parts:
            return None
        word = "".join(filter(None, parts))
        if not word and len(parts) > 1:
            self.obstruct("quoting", start, self.at)
            return None
        return word

    def _word_part(self) -> str | None:
        start = self.at
        if bare := self._take(_BARE):
            if found := _EXPANDS.search(bare):
                kind = "quoting" if found[0] == "\\" else "wildcard"
                self.obstruct(kind, start + found.start(), start + found.end())
                return None
            return bare
        if self._sees("'"):
            self.at += 1
            if not self._take(re.compile("[^']*'")):
                raise GiveUpError
            return self.text[start + 1 : self.at - 1]
        if self._sees('"'):
            return self._double_quoted()
        if self._sees("$'"):
            self.obstruct("quoting", start, start + 2)
            if not self._take(re.compile(r"\$'(?:[^'\\]|\\.)*+'", re.S)):
                raise GiveUpError
        elif self._sees("\\"):
            raise GiveUpError
        else:
            self._expansion()
        return None

    def _double_quoted(self) -> str | None:
        self.at += 1
        start = self.at
        is_literal = True
        while not self._sees('"'):
            if self._sees("\\$", "\\`", '\\"', "\\\\", "\\\n"):
                self.obstruct("quoting", self.at, self.at + 2)
                is_literal = False
            elif self._sees("$", "`"):
                is_literal = False
            self._expanded_character()
        self.at += 1
        return self.text[start : self.at - 1] if is_literal else None

    def _expanded_character(self) -> None:
        """Take one step through text in which only substitutions matter."""
        if self.at >= len(self.text):
            raise GiveUpError
        if self._sees("$", "`"):
            self._expansion()
        else:
            self.at += 2 if self._sees("\\") else 1

    def _expanded_until(self, closer: str) -> None:
        self._descend(1)
        while not self._sees(closer):
            if self._sees("'", '"'):
                self._word_part()
            else:
                self._expanded_character()
        self.at += len(closer)
        self._descend(-1)

    def _expansion(self) -> None:
        start = self.at
        opener = self._take(re.compile(r"\$\(\(|[$<>]\(|\$\{|`|\$(?:\w+|[-*@#?$!])?", re.ASCII))
        self.obstruct("expansion", start, self.at)
        if opener in ("$((", "${"):
            self._expanded_until("}" if opener == "${" else "))")
        elif opener == "`" or opener.endswith("("):
            outer, self._in_backticks = self._in_backticks, opener == "`"
            self._block("`" if opener == "`" else ")")
            self._in_backticks = outer
