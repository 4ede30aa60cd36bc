"""A term links to the glossary once a page, in prose that every reader sees."""

import re

import pytest
from markdown import Markdown

from codex_guide.site.glossary import Glossary, Term
from codex_guide.site.markdown.extension import END, EXTENSIONS, START
from codex_guide.site.markdown.term_links import terms_line

WORDS = {
    "sandbox": ("sandbox", "沙盒"),
    "proxy": ("network proxy", "沙盒代理"),
    "approval": ("approval", "审批"),
    "policy": ("approval policy", "审批策略"),
}
TERMS = [Term(name, {"en": en, "zh-CN": zh}, {}, [], "a.md") for name, (en, zh) in WORDS.items()]
UNDEFINED = Term("file", {"en": "file", "zh-CN": "文件"}, {}, [], "")
GLOSSARY = Glossary([*TERMS, UNDEFINED], {}, ["Windows Sandbox"])
RENDERER = Markdown(extensions=list(EXTENSIONS), extension_configs=EXTENSIONS)
LINK = re.compile(r'<a class="guide-term-link" href="[^"]*#([^"]+)">(.*?)</a>')


def render(text, language="en", page="a.md"):
    return RENDERER.reset().convert(f"{text}\n\n{terms_line(GLOSSARY, language, page)}")


@pytest.mark.parametrize(
    ("language", "text", "linked"),
    [
        ("en", "A sandbox. A sandbox.\n\nA sandbox.", "A [sandbox|sandbox]. A sandbox."),
        ("en", "Approvals & a sandbox, too", "[Approvals|approval] &amp; a [sandbox|sandbox], too"),
        ("en", "*a sandbox* or sandbox", "<em>a [sandbox|sandbox]</em> or sandbox"),
        ("en", "`sandbox` or sandbox", "<code>sandbox</code> or [sandbox|sandbox]"),
        ("en", "approval policy, approval policy", "[approval policy|policy], approval policy"),
        ("zh-CN", "沙盒代理和沙盒代理都在沙盒里", "[沙盒代理|proxy]和沙盒代理都在[沙盒|sandbox]里"),
    ],
)
def test_only_the_first_use_is_linked(language, text, linked):
    html = render(text, language)
    assert f"<p>{linked}</p>" in LINK.sub(r"[\2|\1]", html)
    assert LINK.sub(r"\2", html) == RENDERER.reset().convert(text)
    assert len(LINK.findall(html)) == linked.count("|")


@pytest.mark.parametrize(
    "text",
    [
        "## The sandbox",
        "[the **sandbox**](b.md)",
        '<a href="b.html">sandbox</a>',
        "```\nsandbox\n```",
        f"{START}\n<table><tr><td>sandbox</td></tr></table>\n{END}",
        '!!! note on-windows "On Windows"\n    The sandbox',
        '<div class="guide-box" markdown>\nThe sandbox\n</div>',
        "sandboxed, sandbox_mode, no-sandbox, Windows Sandbox and a file",
    ],
)
def test_other_text_is_left_alone_and_does_not_count_as_a_use(text):
    html = render(f"{text}\n\nLater, a sandbox.")
    assert len(LINK.findall(html)) == 1
    assert LINK.search(html.partition("Later")[2])


def test_the_address_is_relative_to_the_page():
    html = render("A sandbox", page="recipes/a.md")
    assert 'href="../reference/glossary.md#sandbox"' in html
