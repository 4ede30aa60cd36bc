"""The search index of one language: its pages' text, which `search.js` scans in the browser.

At this size a scan takes milliseconds. It needs no word segmenter, so building is nearly free.
"""

import re
from typing import Any

from codex_guide.site.addresses import url_of
from codex_guide.site.documents import Section
from codex_guide.site.exports import to_json
from codex_guide.site.glossary import Glossary
from codex_guide.site.han_scripts import HAN, character_in
from codex_guide.site.pages import Page


def search_index(language: str, pages: list[Page], glossary: Glossary, fold: dict[str, str]) -> str:
    synonyms = [
        list(dict.fromkeys([term.words[language], *term.words.values(), *term.synonyms]))
        for term in glossary.terms
    ]
    # As with Material's own search, front matter can say `search: {exclude: true}`.
    searched = [page for page in pages if "exclude" not in page.document.lists.get("search", ())]
    return to_json({"fold": fold, "synonyms": synonyms, "pages": list(map(_entry, searched))})


def script_folding(text: str) -> dict[str, str]:
    """Traditional → Simplified, so that a query in either script finds pages in both."""
    characters = sorted(c for c in set(text) if re.match(HAN, c))
    return {c: character_in("zh-CN", c) for c in characters if character_in("zh-CN", c) != c}


def _entry(page: Page) -> dict[str, Any]:
    document = page.document
    # Anchor, heading, text. The first is the text under the title.
    sections = [["", "", ""]]
    for block in page.blocks:
        if not isinstance(block, Section):
            sections[-1][2] = " ".join([sections[-1][2], *block.text.split()]).lstrip()
        elif block.level > 1 and block.is_searched:
            sections.append([block.id, block.text, ""])
    return {
        "url": url_of(document.path),
        "title": document.title,
        "description": document.description,
        "keywords": document.lists.get("keywords", []),
        "sections": sections,
    }
