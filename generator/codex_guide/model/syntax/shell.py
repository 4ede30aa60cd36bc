"""Read a shell script as Codex does, to find its commands and whether it can be split.

Codex uses tree-sitter-bash, which does not run in the browser. The tests compare the two.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from codex_guide.model.syntax.shell_words import BLANKS, GiveUpError, Obstacle, WordReader

_KEYWORD = re.compile(r"(?:[a-z]+|[{}!]|\[\[)(?=[\s;&|<>()]|$)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[[^\]\[\n;]*+\])?\+?=", re.ASCII)
_REDIRECT = re.compile(r"\d*(?:<<<|<<-?|&>>?|>>|>&|<&|>\||[<>](?!\())")
_JOINER = re.compile(r"&&|\|\||\|&?")
# Spellings that the grammar reads otherwise than the shell does.
_ODD_NAME = re.compile(r"[\w.,:/+-]*[@%=#]|[-+]$|\[.|[{}\]]")
_ODD_ARGUMENT = re.compile(r"=[=~]|\\\s|-?\w*\d[<>#]")
_NUMBER = re.compile(r"-?(0x)?\d+")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
# The grammar gives these a node of their own, so they never count as commands.
_DECLARATIONS = ("export", "declare", "typeset", "readonly", "local", "unset", "unsetenv")


class Call(NamedTuple):
    """A simple command as it is spelt, assignments included."""

    # Before it: `&&`, `||`, `|`, or nothing. A structure, or `&`, ends with a call of no words.
    joiner: str
    # It is inside a loop, a test, a subshell or a substitution.
    is_nested: bool
    words: list[str]
    # Each operator and its target.
    redirects: list[tuple[str, str]]


class Script(NamedTuple):
    # Every command found, at any depth, without the words that would be expanded.
    commands: list[list[str]]
    obstacle: Obstacle | None
    # False if the reader gave up, so that `commands` may lack some.
    is_complete: bool
    # True if it gave up before any obstacle, so that Codex might split the script after all.
    is_doubtful: bool = False
    # Only of a complete shell script.
    calls: Sequence[Call] = ()


@lru_cache(maxsize=256)
def read_script(text: str) -> Script:
    """Several steps of a verdict read the same script, so none may change the result."""
    reader = _Reader(text)
    try:
        reader.statements()
        if reader.at < len(text) or reader.heredocs:
            raise GiveUpError
    except GiveUpError:
        # After a final operator the parse fails for Codex too, and it then finds no command.
        is_cut_short = text.rstrip().endswith((" &&", " ||", " |")) and "#" not in text
        is_doubtful = reader.obstacle is None and not is_cut_short
        reader.obstruct("structure", min(reader.at, len(text) - 1), reader.at + 1)
        return Script(
            [] if is_cut_short else reader.commands, reader.obstacle, is_cut_short, is_doubtful
        )
    return Script(reader.commands, reader.obstacle, True, calls=reader.calls)


class _Reader(WordReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.commands: list[list[str]] = []
        self.calls: list[Call] = []
        # Each pending here-document's delimiter, and whether its body is expanded.
        self.heredocs: list[tuple[str, bool]] = []

    def _keyword(self) -> str:
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _skip_blanks(self) -> None:
        blanks = self._take(BLANKS) if self._sees(" ", "\t", "\r", "\\") else ""
        if "\\" in blanks and not (self._at_word() or self._sees("&&", "|")):
            raise GiveUpError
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
                self._command(joiner.removesuffix("&") if joiner == "|&" else joiner)
            if self._sees("&"):
                self.obstruct("structure", self.at, self.at + 1)
                self._new_call("")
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
            raise GiveUpError
        self._expect(closer)

    def _new_call(self, joiner: str, is_negated: bool = False) -> Call:
        self.calls.append(Call(joiner, self._depth > 1 or is_negated, [], []))
        return self.calls[-1]

    def _command(self, joiner: str = "") -> None:
        is_negated = self._keyword() == "!"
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
            call = self._new_call(joiner)
            while self._redirect(call):
                self._skip_blanks()
        elif keyword in _CLOSERS:
            raise GiveUpError
        else:
            self._simple_command(self._new_call(joiner, is_negated))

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
            self._for()

    def _for(self) -> None:
        self._skip_blanks()
        if self._sees("(("):
            self._expanded_until("))")
        else:
            self._words()
        self._skip_blanks()
        if self._sees(";"):
            self.at += 1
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
            raise GiveUpError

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
            raise GiveUpError
        self._command()

    def _words(self) -> None:
        self._skip_blanks()
        while self._at_word() and self._keyword() != "{":
            self._word()
            self._skip_blanks()

    def _simple_command(self, call: Call) -> None:
        """simple_command: (redirect | assignment)* (name argument* | name `()` body)?"""
        start = self.at
        while self._redirect(call) or self._assignment(call):
            self._skip_blanks()
        if not self._at_word():
            if self.at == start:
                raise GiveUpError
            return
        name, spelt = self._command_name()
        call.words.append(spelt)
        self._skip_blanks()
        if self._sees("("):
            self._function_body()
            return
        words = [name or ""]
        if name is not None and spelt not in _DECLARATIONS:
            self.commands.append(words)
        self._arguments(spelt, words, call)

    def _command_name(self) -> tuple[str | None, str]:
        """Return the name, which is None if it would be expanded, and how it is spelt."""
        start = self.at
        name = self._word()
        spelt = self.text[start : self.at]
        is_unclosed_test = spelt == "[" and " ]" not in self.text
        if _ODD_NAME.match(spelt) or is_unclosed_test:
            raise GiveUpError
        if spelt in _DECLARATIONS:
            self.obstruct("assignment", start, self.at)
        elif name != spelt or _NUMBER.fullmatch(spelt):
            self.obstruct("quoting", start, self.at)
        return name, spelt

    def _arguments(self, name: str, words: list[str], call: Call) -> None:
        """Read arguments into `words` one by one, so that they count if the reader gives up."""
        while True:
            if redirect := self._redirect(call):
                # The grammar takes all further words for the redirection's.
                words = words if redirect.endswith("<<<") else []
            elif name in _DECLARATIONS and self._assignment(call):
                pass
            elif not self._at_word():
                return
            elif name != "[" and _ODD_ARGUMENT.match(self.text, self.at):
                raise GiveUpError
            else:
                start = self.at
                if (word := self._word()) is not None:
                    words.append(word)
                call.words.append(self.text[start : self.at])
            self._skip_blanks()

    def _assignment(self, call: Call) -> bool:
        start = self.at
        if not self._take(_ASSIGNMENT):
            return False
        self.obstruct("assignment", start, self.at)
        if self._sees("("):
            self._expanded_until(")")
        elif self._at_word():
            self._word()
        call.words.append(self.text[start : self.at])
        return True

    def _redirect(self, call: Call) -> str:
        start = self.at
        operator = self._take(_REDIRECT)
        if operator:
            self.obstruct("redirect", start, self.at)
            self._take(BLANKS)
            start = self.at
            target = self._word()
            spelt = self.text[start : self.at]
            call.redirects.append((operator, spelt))
            if operator.lstrip("0123456789") in ("<<", "<<-"):
                self.heredocs.append((target or spelt.lstrip("\\"), target == spelt))
        return operator

    def _heredoc_body(self, delimiter: str, is_expanded: bool) -> None:
        end = re.compile(rf"^\t*{re.escape(delimiter)}$", re.M).search(self.text, self.at)
        if end is None:
            raise GiveUpError
        while is_expanded and self.at < end.start():
            # The grammar does not see backticks here.
            if self._sees("`"):
                self.at += 1
            self._expanded_character()
        if self.at > end.start():
            raise GiveUpError
        self.at = end.end()
