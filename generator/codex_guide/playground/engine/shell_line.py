"""Split a line that was copied from a terminal or a web page into a shell's words."""

import re
import shlex
from typing import NamedTuple

from codex_guide.playground.engine.sheet import InputError
from codex_guide.workspace.typed.text import INVISIBLE

CURLY_QUOTES = "“”‘"
OPERATORS = (";", "&", "&&", "|", "||", "<", ">")

# sh continues a line with `\`, PowerShell with a backtick, and cmd with `^`. A one-line field shows
# the line's end as a space, so a mark counts only where it cannot be an escape or end a path.
_LONE_MARK = r"(?<!\S)[\\`^]"
_MARK_BEFORE_FLAG = r"[`^]\s+(?=-)"
_ESCAPED_NEWLINE = r"\\\r?\n\s*"
_NEXT_LINE_PROMPT = r"(?:>>?|More\?)\s+"
_CONTINUED = rf"(?:{_LONE_MARK}\s+|{_MARK_BEFORE_FLAG}|{_ESCAPED_NEWLINE})(?:{_NEXT_LINE_PROMPT})?"
_COMMENT = r"(?<=\s)#\s.*"
_OPERATOR = r"&&|\|\||[;&|<>]"

# A word is a run of pieces. A piece is a quoted string, one plain character, or an escaped one.
# On Windows a backslash escapes nothing, and is a piece by itself.
_CURLY = r"[“”][^“”]*[“”]|‘[^‘’]*[‘’]"
_PLAIN = rf"[^\s'\"{CURLY_QUOTES};&|<>\\]"
_WINDOWS_PIECE = rf"""'[^']*'|"[^"]*"|{_CURLY}|{_PLAIN}|\\"""
_POSIX_PIECE = rf"""'[^']*'|"(?:\\.|[^"\\])*"|{_CURLY}|{_PLAIN}|\\."""


class Word(NamedTuple):
    written: str
    # The word without its quotes and escapes.
    value: str


def split_words(text: str, platform: str) -> list[Word]:
    """Return the words, with each operator as one. A comment after the first word is left out."""
    piece = _WINDOWS_PIECE if platform == "windows" else _POSIX_PIECE
    line_break = _CONTINUED if platform == "windows" else rf"{_CONTINUED}|\\\s+(?=-)"
    pieces = rf"(?:(?!{line_break})(?:{piece}))+"
    token = re.compile(rf"{line_break}|\s+|{_COMMENT}|(?P<word>{_OPERATOR}|{pieces})", re.DOTALL)
    text = text.strip(INVISIBLE).strip()
    # The rest of a continued line is missing, and may have held a flag.
    if re.search(rf"{_LONE_MARK}\Z", text):
        raise InputError("command-quote")
    words, at = [], 0
    while at < len(text):
        found = token.match(text, at)
        if found is None:
            raise InputError("command-quote")
        if written := found["word"]:
            value = re.sub(piece, lambda each: _value(each[0], platform), written, flags=re.DOTALL)
            words.append(Word(written, value))
        at = found.end()
    return words


def _value(piece: str, platform: str) -> str:
    """Return a piece without its quotes or its escape."""
    if len(piece) == 1:
        return piece
    # An editor that curled the outer quotes curled the inner ones too, so those are straightened.
    if piece[0] in "“”":
        return re.sub("‘([^‘’]*)’", r"'\1'", piece[1:-1])
    if piece[0] == "‘":
        return re.sub("[“”]", '"', piece[1:-1])
    return piece[1:-1] if platform == "windows" else shlex.split(piece)[0]
