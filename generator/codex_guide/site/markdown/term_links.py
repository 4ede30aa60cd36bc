"""Link each glossary term where a page's prose first uses it.

An expanded page ends with a line that lists the terms, so rendering depends on its text alone.
"""

import json
import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import STX

from codex_guide.site.glossary import Glossary

GLOSSARY_PAGE = "reference/glossary.md"
_OPEN, _CLOSE = "<!-- terms ", " -->"
_NOT_PROSE = {"a", "code", "pre", "summary", "label", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
# Small print and titles, and notes that only one platform's readers see.
_ASIDE = re.compile(r"\b(guide-box|admonition-title|on-(linux|macos|windows))\b")


def terms_line(glossary: Glossary, language: str, page: str) -> str:
    """Return the line that gives the linker each word, and its address if it has one.

    `page` is named within its language's folder.
    """
    address = "../" * page.count("/") + GLOSSARY_PAGE
    links = {
        term.words[language].lower(): f"{address}#{term.name}"
        for term in glossary.terms
        if term.page
    }
    links |= {word.lower(): "" for word in glossary.unlinked}
    return _OPEN + json.dumps(links, ensure_ascii=False) + _CLOSE


class TermLinker(Treeprocessor):
    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        # A word's address is emptied once it has been used.
        self.links: dict[str, str] = {}

    def run(self, root: Element) -> None:
        if self.links:
            # Longest first, so that "approval policy" is not taken for "approval".
            words = "|".join(map(re.escape, sorted(self.links, key=len, reverse=True)))
            self._words = re.compile(rf"(?<![\w-])({words})s?(?![\w-])", re.IGNORECASE | re.ASCII)
            self._link_inside(root)

    def _link_inside(self, element: Element) -> None:
        if element.tag in _NOT_PROSE or _ASIDE.search(element.get("class", "")):
            return
        element.text, children = self._split(element.text)
        for child in element:
            self._link_inside(child)
            child.tail, links = self._split(child.tail)
            children += [child, *links]
        element[:] = children

    def _split(self, text: str | None) -> tuple[str | None, list[Element]]:
        """Return the text before the first link, and each link with the text after it."""
        # Beside raw HTML, which is a placeholder for now, it could be inside a link already.
        if not text or STX in text:
            return text, []
        links: list[Element] = []
        before = text
        for match, address in reversed(self._first_uses(text)):
            link = Element("a", {"class": "guide-term-link", "href": address})
            link.text, link.tail = match[0], before[match.end() :]
            links.insert(0, link)
            before = before[: match.start()]
        return before, links

    def _first_uses(self, text: str) -> list[tuple[re.Match[str], str]]:
        found = []
        for match in self._words.finditer(text):
            word = match[1].lower()
            if address := self.links[word]:
                found.append((match, address))
                self.links[word] = ""
        return found


class TermReader(Preprocessor):
    """Takes the line of terms off the page, and hands it to the linker."""

    def __init__(self, md: Markdown, linker: TermLinker) -> None:
        super().__init__(md)
        self._linker = linker

    def run(self, lines: list[str]) -> list[str]:
        self._linker.links = {}
        for number in reversed(range(len(lines))):
            if lines[number].startswith(_OPEN + "{"):
                listed = lines.pop(number).removeprefix(_OPEN).removesuffix(_CLOSE)
                self._linker.links = json.loads(listed)
                break
        return lines
