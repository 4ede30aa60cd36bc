"""The guide's Markdown: CommonMark with tables, admonitions, embeds, and two rules for Chinese.

One parse serves both the checks and the page, so what is checked is what is shown.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_WIDE = "[\u3000-\u9fff\uff00-\uffef]"
_WIDE_PAIR = re.compile(_WIDE * 2)
_STRONG = re.compile(r"\*\*(?!\s)((?:`[^`\n]*`|[^*`])+)(?<!\s)\*\*")
_FORMATTER: HtmlFormatter[str] = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=4096)
def code_block(text: str, language: str) -> str:
    code = pygments.highlight(text, _lexer(language), _FORMATTER)
    return f'<div class="highlight"><pre><code>{code}</code></pre></div>\n'


@lru_cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language or "text")
    except ClassNotFound:
        return get_lexer_by_name("text")


def plain_text(inline: Token) -> str:
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type != "html_inline"
    )


def _embed(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if not text.startswith(":::") or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("embed", "", 0)
        token.content, token.map = text.removeprefix(":::"), [line, line + 1]
        state.line = line + 1
    return True


def _strong(state: StateInline, silent: bool) -> bool:
    """CommonMark leaves `**不行。**因為` as asterisks, since no space follows. Chinese has none."""
    match = _STRONG.match(state.src, state.pos, state.posMax)
    if match is None or not re.search(_WIDE, state.src[max(state.pos - 1, 0) : match.end() + 1]):
        return False
    if not silent:
        end = state.posMax
        state.push("strong_open", "strong", 1)
        state.pos, state.posMax = match.span(1)
        state.md.inline.tokenize(state)
        state.push("strong_close", "strong", -1)
        state.posMax = end
    state.pos = match.end()
    return True


def _render_soft_break(_self: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A browser would show a wrapped line of Chinese with a space in it."""
    around = tokens[index - 1].content[-1:] + "".join(
        token.content[:1] for token in tokens[index + 1 : index + 2]
    )
    return "" if _WIDE_PAIR.match(around) else "\n"


def _render_fence(_self: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    language, _space, options = tokens[index].info.strip().partition(" ")
    block = code_block(tokens[index].content, language)
    if title := re.search(r'title="([^"]*)"', options):
        block = block.replace("<pre>", f'<span class="filename">{escape(title[1])}</span><pre>', 1)
    return f'<div class="guide-bad-example">{block}</div>\n' if "error=" in options else block


MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKDOWN.use(front_matter_plugin).use(admon_plugin)
MARKDOWN.block.ruler.before("table", "embed", _embed, {"alt": ["paragraph", "blockquote"]})
MARKDOWN.inline.ruler.before("emphasis", "strong", _strong)
MARKDOWN.add_render_rule("softbreak", _render_soft_break)
MARKDOWN.add_render_rule("fence", _render_fence)
