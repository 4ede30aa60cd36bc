"""The scanner behind every check and embed. It renders nothing; MkDocs does.

It reads CommonMark, and looks inside every indented block: tabs, admonitions, footnotes and
whatever else a Markdown extension nests. So no syntax hides a config or a table from the checks.
"""

import re
from functools import cache, lru_cache

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

INDENT = 4
# Of `attr_list`, as in `{#id}` and `{: .class }`.
ATTRIBUTES = re.compile(r"\{:? *((?:[#.]|\w+=)[^{}\n]*)\}")
WIDE = "[\u3000-\u9fff\uff00-\uffef]"
# Attributes, footnote marks, and the asterisks of `**不行。**因為`, which CommonMark keeps.
_NOT_WORDS = re.compile(rf"{ATTRIBUTES.pattern}|\[\^[^\]]+\]|(?<={WIDE})\*\*|\*\*(?={WIDE})")
# The first line of an admonition, a tab, a block, a footnote, a definition, or Markdown in HTML.
_OPENER = re.compile(r"(!!!|\?\?\?\+?|===[+!]*|/{3,}|\[\^[^\]]+\]:|:) +\S|<[^>]*\smarkdown\b")
_FORMATTER: HtmlFormatter[str] = HtmlFormatter(nowrap=True)
_lexer_for = cache(get_lexer_by_name)


@lru_cache(maxsize=4096)
def highlighted(text: str, language: str) -> str:
    """Return the HTML of a listing's code, for a generated fragment."""
    return pygments.highlight(text, _lexer_for(language), _FORMATTER)


def plain_text(inline: Token) -> str:
    return "".join(map(_words, inline.children or ()))


def _words(token: Token) -> str:
    if token.type == "text":
        return _NOT_WORDS.sub("", token.content)
    if token.type.endswith("break"):
        return " "
    return "" if token.type == "html_inline" else token.content


def _line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _embed(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    text = _line_text(state, line)
    if not text.startswith(":::"):
        return False
    if not silent:
        token = state.push("embed", "", 0)
        token.content, token.map = text.removeprefix(":::"), [line, line + 1]
        state.line = line + 1
    return True


def _opener(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """As a paragraph or as HTML, it would swallow the lines below it."""
    text = _line_text(state, line)
    if not _OPENER.match(text):
        return False
    if not silent:
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = text, [line, line + 1], []
        state.line = line + 1
    return True


def _indented(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    if state.sCount[line] - state.blkIndent < INDENT:
        return False
    outer, state.blkIndent = state.blkIndent, state.sCount[line]
    state.md.block.tokenize(state, line, end)
    state.blkIndent = outer
    return True


SCANNER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
SCANNER.use(front_matter_plugin)
SCANNER.block.ruler.before("table", "indented", _indented)
SCANNER.block.ruler.before("table", "embed", _embed, {"alt": ["paragraph", "blockquote"]})
SCANNER.block.ruler.before("table", "opener", _opener, {"alt": ["paragraph"]})
