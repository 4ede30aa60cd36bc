"""What typed paths and hosts have in common: quotes, stray spaces and full-width forms."""

import re

from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.message import message

# Zero-width characters and marks of direction, which come along with copied text.
INVISIBLE = "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
QUOTES = "\"'`“”‘’「」『』＂＇"
# A Chinese input method in full-width mode types these for the ASCII characters.
FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_PADDING = re.compile(rf"^[\s{INVISIBLE}]+|(?<![\s{INVISIBLE}])[\s{INVISIBLE}]+\Z")
# Editors curl quotes either way round, so each quote closes any other of its family.
_QUOTE_FAMILIES = ('"“”＂', "'‘’＇", "「」", "『』")


class WordsError(Exception):
    """The words have no one meaning. The message never repeats them, as they can hold a token."""

    def __init__(self, key: str, /, **params: object) -> None:
        super().__init__(key)
        self.message = message(key, **params)


def trimmed(text: str) -> str:
    if len(text) > MAX_PATH_LENGTH:
        raise WordsError("reason.limit.length", limit=MAX_PATH_LENGTH)
    return _PADDING.sub("", text)


def unquoted(text: str) -> str:
    """Drop quotes around the whole text, or around whole names of a path: `"$HOME"/a`."""
    # Around the whole text, backticks are Markdown's. Elsewhere they run a command.
    text = re.sub(r"^`([^`]*)`\Z", r"\1", text)
    for family in _QUOTE_FAMILIES:
        # The pattern is slow to compile, and most texts have no quote.
        if any(quote in text for quote in family):
            text = re.sub(rf"(?<![^/\\])[{family}]([^{family}]*)[{family}](?![^/\\])", r"\1", text)
    return text
