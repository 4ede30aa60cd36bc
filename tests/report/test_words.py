"""An answer is worded once, and each renderer shows all of it."""

import ast
import html
from pathlib import Path
from typing import get_args

import pytest

import codex_guide
from advice.machines import WRITE, startup
from codex_guide.advice.actions import explain_action
from codex_guide.advice.overview import Overview
from codex_guide.model.scenario import Action
from codex_guide.report import answers, tree
from codex_guide.report.catalogs import load_wording
from codex_guide.report.explain import dead_keys_block, explain_report
from codex_guide.report.html import HtmlRenderer
from codex_guide.report.nodes import el, to_html
from codex_guide.report.plain import PlainRenderer
from codex_guide.report.topics import page_for
from codex_guide.report.wording import LANGUAGES, Phrase, Wording

FOUND = startup(WRITE + "network_access = true\n[features.network_proxy]\nenabled = true\n")


def spans_in(part):
    if isinstance(part, Phrase):
        yield from (span.text for span in part.spans)
    elif isinstance(part, tuple | list):
        for item in part:
            yield from spans_in(item)


def blocks_of_every_kind(t):
    explanation = explain_action(FOUND, Action("run", command="rm -f '<b>' > a"))
    overview = Overview(FOUND, None)
    yield from answers.explained(t, explanation)
    yield from explain_report(t, overview)
    yield dead_keys_block(t, overview.dead_keys)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_renderer_shows_every_word_of_every_kind_of_block(language):
    t = load_wording(language)
    blocks = list(blocks_of_every_kind(t))
    assert {type(block) for block in blocks} == set(get_args(tree.Block))
    for block in blocks:
        shown = ["\n".join(PlainRenderer(t).lines(block))]
        if not isinstance(block, tree.Grid):
            markup = to_html(el("div", HtmlRenderer(t, {}).show(block)))
            assert "<b>'" not in markup
            shown.append(html.unescape(markup))
        # In markup, a numbered list needs no title.
        words = list(spans_in(block.lines if isinstance(block, tree.Steps) else block))
        assert [word for word in words for text in shown if word not in text] == []


def test_a_readers_text_stays_text_in_every_form():
    phrase = Wording("en", {"a": "Run `{command}` in {place}"})("a", command="`<b>", place="*<i>")
    assert str(phrase) == "Run `<b> in *<i>"
    assert phrase.__html__() == "Run <code>`&lt;b&gt;</code> in *&lt;i&gt;"
    assert phrase.markdown == r"Run `` `<b> `` in \*\<i\>"


def literal_keys():
    """What the code passes to `t(…)`, also on either side of an `if`."""
    for path in Path(codex_guide.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "t":
                key = node.args[0]
                choices = [key.body, key.orelse] if isinstance(key, ast.IfExp) else [key]
                yield from (each.value for each in choices if isinstance(each, ast.Constant))


def test_each_key_in_the_code_is_worded():
    keys = set(literal_keys())
    assert len(keys) > 50
    assert keys - set(load_wording("en").messages) == set()


def test_each_worded_reason_has_a_page():
    codes = [key[7:] for key in load_wording("en").messages if key.startswith("reason.")]
    docs = Path(__file__).parents[2] / "docs/en"
    assert [code for code in codes if not (docs / page_for(code).partition("#")[0]).is_file()] == []
