"""Split a line that was copied from a terminal or a web page into a shell's words."""

import re
import shlex
from typing import NamedTuple

from codex_guide.playground.engine.sheet import InputError
from codex_guide.workspace.typed.text import INVISIBLE

CURLY_QUOTES = "“”‘"
OPERATORS = (";", "&", "&&", "|", "||", "<", ">")

# The marks of sh, PowerShell and cmd that a line goes on. A one-line field shows the line's end
# as a space, so a mark counts only where it cannot be an escape or the end of a Windows path.
_CONTINUED = r"(?:(?<!\S)[\\`^]\s+|[`^]\s+(?=-)|\\\r?\n\s*)(?:(?:>>?|More\?)\s+)?"
_CURLY = r"[“”][^“”]*[“”]|‘[^‘’]*[‘’]"
_PLAIN = rf"[^\s'\"{CURLY_QUOTES};&|<>\\]"
_WINDOWS_PIECE = rf"""'[^']*'|"[^"]*"|{_CURLY}|{_PLAIN}|\\"""
_POSIX_PIECE = rf"""'[^']*'|"(?:\\.|[^"\\])*"|{_CURLY}|{_PLAIN}|\\."""


class Word(NamedTuple):
    written: str
    # Without its quotes and escapes.
    value: str


def split_words(text: str, platform: str) -> list[Word]:
    """Operators are words of their own. A comment after the first word is left out."""
    piece = _WINDOWS_PIECE if platform == "windows" else _POSIX_PIECE
    gap = _CONTINUED if platform == "windows" else rf"{_CONTINUED}|\\\s+(?=-)"
    token = re.compile(
        rf"{gap}|\s+|(?<=\s)#\s.*|(?P<word>&&|\|\||[;&|<>]|(?:(?!{gap})(?:{piece}))+)", re.DOTALL
    )
    text = text.strip(INVISIBLE).strip()
    # The rest of a continued line is missing, and may have held a flag.
    if re.search(r"(?<!\S)[\\`^]\Z", text):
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
    if len(piece) == 1:
        return piece
    if piece[0] in "“”":
        return re.sub("‘([^‘’]*)’", r"'\1'", piece[1:-1])
    if piece[0] == "‘":
        return re.sub("[“”]", '"', piece[1:-1])
    return piece[1:-1] if platform == "windows" else shlex.split(piece)[0]
