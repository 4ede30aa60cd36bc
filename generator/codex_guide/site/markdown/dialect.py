"""Respell the lines of a page that Python-Markdown would read otherwise than the scanner did."""

import re
from itertools import pairwise

from markdown_it.token import Token

from codex_guide.site.markdown.markup import INDENT

# Marks on a `toml` fence that are meant for the checks. A fence that kept one would not render.
_MARK = re.compile(r' +(requirements|error="[^"]*")(?![^ }])', re.I)
_NEED_AN_EMPTY_LINE = ("bullet_list_open", "ordered_list_open", "table_open")


def respelt(source: str, tokens: list[Token]) -> list[str]:
    """Return the respelt text, with one entry for each line of the source."""
    lines = source.split("\n")
    for token in tokens:
        if token.type == "fence" and token.map and "toml" in token.info.lower():
            start = lines[token.map[0]].partition(token.markup)[0] + token.markup
            lines[token.map[0]] = start + _without_marks(token.info.strip())
        elif token.type == "list_item_open" and token.map:
            _indent_item(lines, *token.map)
    for before, token in pairwise(tokens):
        # Inside a list, the paragraphs of a tight one are hidden, and need nothing.
        is_after_text = before.type == "paragraph_close" and not before.hidden
        if is_after_text and token.type in _NEED_AN_EMPTY_LINE and token.map:
            above = token.map[0] - 1
            if lines[above].strip("> "):
                lines[above] += "\n"
    return lines


def _without_marks(info: str) -> str:
    kept = _MARK.sub("", info)
    if 'error="' in info:
        return f"{{.{kept.strip('{}. ')} .guide-bad-example}}"
    return kept


def _indent_item(lines: list[str], first: int, end: int) -> None:
    """CommonMark nests what lines up with an item's text. Python-Markdown wants four spaces."""
    rest = [number for number in range(first + 1, end) if lines[number].strip()]
    if rest and not lines[first].lstrip().startswith(">"):
        lacking = _margin(lines[first]) + INDENT - min(_margin(lines[number]) for number in rest)
        for number in rest:
            lines[number] = " " * lacking + lines[number]
        # After an item of several paragraphs, it also wants an empty line.
        has_gap = len(rest) < rest[-1] - first
        if has_gap and rest[-1] == end - 1:
            lines[end - 1] += "\n"


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
