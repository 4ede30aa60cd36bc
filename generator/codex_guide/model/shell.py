"""Read a shell script as Codex does, to find its commands and whether it can be split.

Codex uses tree-sitter-bash, which does not run in the browser. The tests compare the two.
"""

import re
from typing import NamedTuple

from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.verdict import UnknownError

_BLANKS = re.compile(r"(?:[ \t\r]|\\\r?\n)*")
_BARE = re.compile(r"""(?:[^ \t\r\n;&|<>()'"`$\\]|\\[^\n])+""")
# Unquoted, these may expand in bash or zsh, so Codex does not take the word as written.
_EXPANDS = re.compile(r"^=|[{}*?\[\]\\~^#]")
_KEYWORD = re.compile(r"(?:[a-z]+|[{}!]|\[\[)(?=[\s;&|<>()]|$)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[[^\]\n]*\])?\+?=", re.ASCII)
_REDIRECT = re.compile(r"\d*(?:<<<|<<-?|&>>?|>>|>&|<&|>\||[<>](?!\())")
_WORD_START = re.compile(r"[<>]\(|(?!\\\n)[^ \t\r\n;&|<>()]")
_JOINER = re.compile(r"&&|\|\||\|&?")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
# The grammar gives these a node of their own, so they never count as commands.
_DECLARATIONS = ("export", "declare", "typeset", "readonly", "local", "unset", "unsetenv")


class Obstacle(NamedTuple):
    """The first thing that keeps a script from being split."""

    # `redirect`, `expansion`, `wildcard`, `assignment`, `quoting`, `comment` or `structure`.
    kind: str
    start: int
    end: int


class Script(NamedTuple):
    # Every command found, at any depth, without the words that would be expanded.
    commands: list[list[str]]
    obstacle: Obstacle | None
    # False if the reader gave up, so that `commands` may lack some.
    is_complete: bool


class _GiveUpError(Exception):
    pass


def read_script(text: str) -> Script:
    reader = _Reader(text)
    try:
        reader.statements()
        if reader.at < len(text) or reader.heredocs:
            raise _GiveUpError
    except _GiveUpError:
        reader.obstruct("structure", min(reader.at, len(text) - 1), reader.at + 1)
        return Script(reader.commands, reader.obstacle, False)
    return Script(reader.commands, reader.obstacle, True)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.commands: list[list[str]] = []
        self.obstacle: Obstacle | None = None
        # Each pending here-document's delimiter, and whether its body is expanded.
        self.heredocs: list[tuple[str, bool]] = []
        self._depth = 0
        self._in_backticks = False

    def obstruct(self, kind: str, start: int, end: int) -> None:
        self.obstacle = self.obstacle or Obstacle(kind, start, end)

    def _sees(self, *starts: str) -> bool:
        return self.text.startswith(starts, self.at)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _expect(self, token: str) -> None:
        self._take(_BLANKS)
        if not self._sees(token):
            raise _GiveUpError
        self.at += len(token)

    def _keyword(self) -> str:
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _skip_past(self, token: str) -> None:
        end = self.text.find(token, self.at)
        if end < 0:
            raise _GiveUpError
        self.at = end + len(token)

    def _skip_blanks(self) -> None:
        if self._sees(" ", "\t", "\r", "\\"):
            self._take(_BLANKS)
        if self._sees("#"):
            self.obstruct("comment", self.at, self.at + 1)
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self._sees("\n"):
            self.at += 1
            while self.heredocs:
                self._heredoc_body(*self.heredocs.pop(0))
            self._skip_blanks()

    def _descend(self, levels: int) -> None:
        self._depth += levels
        if self._depth > MAX_NESTING:
            raise UnknownError("limit.nesting", limit=str(MAX_NESTING))

    def statements(self) -> int:
        """statements: (command (joiner command)* (`;` | `&` | newline))*. Return how many."""
        self._descend(1)
        count = 0
        while True:
            self._skip_lines()
            if self._at_block_end():
                break
            self._command()
            count += 1
            while joiner := self._take(_JOINER):
                if joiner == "|&":
                    self.obstruct("redirect", self.at - 2, self.at)
                self._skip_lines()
                self._command()
            if self._sees("&"):
                self.obstruct("structure", self.at, self.at + 1)
            if self._sees("&", ";") and not self._sees(";;", ";&"):
                self.at += 1
            elif not self._sees("\n"):
                break
        self._descend(-1)
        return count

    def _at_block_end(self) -> bool:
        return (
            self.at == len(self.text)
            or self._sees(")", ";;", ";&")
            or (self._in_backticks and self._sees("`"))
            or self._keyword() in _CLOSERS
        )

    def _block(self, closer: str) -> None:
        if not self.statements():
            raise _GiveUpError
        self._expect(closer)

    def _command(self) -> None:
        while self._keyword() == "!":
            self.obstruct("structure", self.at, self.at + 1)
            self.at += 1
            self._skip_blanks()
        keyword = "(" if self._sees("(") else self._keyword()
        if keyword in ("(", "{", "[[", "if", "while", "until", "for", "select", "case", "function"):
            self.obstruct("structure", self.at, self.at + len(keyword))
            self.at += len(keyword)
            self._descend(1)
            self._compound(keyword)
            self._descend(-1)
            self._skip_blanks()
            while self._redirect():
                self._skip_blanks()
        elif keyword in _CLOSERS:
            raise _GiveUpError
        else:
            self._simple_command()

    def _compound(self, keyword: str) -> None:
        if keyword == "(" and self._sees("("):
            self._expanded_until("))")
        elif keyword in ("(", "{"):
            self._block(")" if keyword == "(" else "}")
        elif keyword == "[[":
            self._expanded_until(" ]]")
        elif keyword == "if":
            self._if()
        elif keyword == "case":
            self._case()
        elif keyword == "function":
            self._words()
            self._function_body()
        elif keyword in ("while", "until"):
            self._block("do")
            self._block("done")
        else:
            self._skip_blanks()
            self._expanded_until("))") if self._sees("((") else self._words()
            self._skip_blanks()
            self.at += self._sees(";")
            self._skip_lines()
            self._expect("do")
            self._block("done")

    def _if(self) -> None:
        keyword = "elif"
        while keyword == "elif":
            self._block("then")
            self._block("")
            keyword = self._take(_KEYWORD)
        if keyword == "else":
            self._block("fi")
        elif keyword != "fi":
            raise _GiveUpError

    def _case(self) -> None:
        self._skip_blanks()
        self._word()
        self._expect("in")
        self._skip_lines()
        while self._keyword() != "esac":
            self._expanded_until(")")
            self.statements()
            self._take(re.compile(";;&?|;&"))
            self._skip_lines()
        self._expect("esac")

    def _function_body(self) -> None:
        if self._sees("("):
            self.obstruct("structure", self.at, self.at + 1)
            self.at += 1
            self._expect(")")
        self._skip_lines()
        if not self._sees("{", "("):
            raise _GiveUpError
        self._command()

    def _words(self) -> None:
        self._skip_blanks()
        while self._at_word() and self._keyword() != "{":
            self._word()
            self._skip_blanks()

    def _simple_command(self) -> None:
        began = self.at
        while self._redirect() or self._assignment():
            self._skip_blanks()
        if not self._at_word():
            if self.at == began:
                raise _GiveUpError
            return
        start = self.at
        name = self._word()
        spelt = self.text[start : self.at]
        if spelt in _DECLARATIONS:
            self.obstruct("assignment", start, self.at)
        elif name != spelt or re.fullmatch(r"-?(0x)?\d+", spelt):
            self.obstruct("quoting", start, self.at)
        self._skip_blanks()
        if self._sees("("):
            self._function_body()
            return
        words = [name or ""]
        if name is not None and spelt not in _DECLARATIONS:
            self.commands.append(words)
        while True:
            if redirect := self._redirect():
                # The grammar takes all further words for the redirection's.
                words = words if redirect.endswith("<<<") else []
            elif spelt in _DECLARATIONS and self._assignment():
                pass
            elif not self._at_word():
                return
            elif (word := self._word()) is not None:
                words.append(word)
            self._skip_blanks()

    def _assignment(self) -> bool:
        start = self.at
        if not self._take(_ASSIGNMENT):
            return False
        self.obstruct("assignment", start, self.at)
        if self._sees("("):
            self._expanded_until(")")
        elif self._at_word():
            self._word()
        return True

    def _redirect(self) -> str:
        start = self.at
        operator = self._take(_REDIRECT)
        if operator:
            self.obstruct("redirect", start, self.at)
            self._take(_BLANKS)
            start = self.at
            target = self._word()
            if operator.lstrip("0123456789") in ("<<", "<<-"):
                spelt = self.text[start : self.at]
                self.heredocs.append((target or spelt.lstrip("\\"), target == spelt))
        return operator

    def _heredoc_body(self, delimiter: str, is_expanded: bool) -> None:
        end = re.compile(rf"^\t*{re.escape(delimiter)}$", re.M).search(self.text, self.at)
        if end is None:
            raise _GiveUpError
        while is_expanded and self.at < end.start():
            # The grammar does not see backticks here.
            self.at += self._sees("`")
            self._expanded_character()
        if self.at > end.start():
            raise _GiveUpError
        self.at = end.end()

    def _at_word(self) -> bool:
        found = _WORD_START.match(self.text, self.at)
        return found is not None and not (self._in_backticks and found[0] == "`")

    def _word(self) -> str | None:
        """The word's value, or None if the shell would still expand it."""
        parts = []
        start = self.at
        while self._at_word():
            parts.append(self._word_part())
        if not parts:
            raise _GiveUpError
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
            self._skip_past("'")
            return self.text[start + 1 : self.at - 1]
        if self._sees('"'):
            return self._double_quoted()
        if self._sees("$'"):
            self.obstruct("quoting", start, start + 2)
            if not self._take(re.compile(r"\$'(?:[^'\\]|\\.)*+'", re.S)):
                raise _GiveUpError
        elif self._sees("\\"):
            raise _GiveUpError
        else:
            self._expansion()
        return None

    def _double_quoted(self) -> str | None:
        start = self.at = self.at + 1
        is_literal = True
        while not self._sees('"'):
            if self._sees("\\$", "\\`", '\\"', "\\\\", "\\\n"):
                self.obstruct("quoting", self.at, self.at + 2)
                is_literal = False
            is_literal &= not self._sees("$", "`")
            self._expanded_character()
        self.at += 1
        return self.text[start : self.at - 1] if is_literal else None

    def _expanded_character(self) -> None:
        """One step through text in which only substitutions matter."""
        if self.at >= len(self.text):
            raise _GiveUpError
        if self._sees("$", "`"):
            self._expansion()
        else:
            self.at += 2 if self._sees("\\") else 1

    def _expanded_until(self, closer: str) -> None:
        self._descend(1)
        while not self._sees(closer):
            self._word_part() if self._sees("'", '"') else self._expanded_character()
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
