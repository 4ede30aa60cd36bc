"""The menu. `nav` in mkdocs.yml names each page once, for all languages."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise

from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.site.addresses import url_of
from codex_guide.site.documents import Document
from codex_guide.site.fragments import Place
from codex_guide.site.guide import Guide
from codex_guide.text.wording import LANGUAGES

# Section key → page names.
Outline = dict[str, list[str]]
_CONFIG = Location("mkdocs.yml")


def read_outline(nav: object, problems: list[Problem]) -> Outline:
    outline: Outline = {}
    for section in nav if isinstance(nav, list) else [nav]:
        for key, names in section.items() if isinstance(section, dict) else [(section, None)]:
            if isinstance(names, list) and all(isinstance(name, str) for name in names):
                outline[str(key)] = names
            else:
                wanted = "`- SECTION: [page.md, …]`, with titles left to the pages"
                problems.append(Problem(_CONFIG, f"`{key}` in `nav` must be {wanted}"))
    return outline


class Navigation:
    def __init__(self, guide: Guide, outline: Outline) -> None:
        self._guide = guide
        self._outline = outline
        self._menus: dict[tuple[str, str, bool], str] = {}
        self._section_of: dict[str, str] = {}
        self.previous: dict[str, Document] = {}
        self.next: dict[str, Document] = {}
        for language in LANGUAGES:
            sections = self.sections(language)
            self._section_of |= {page.path: key for key in sections for page in sections[key]}
            for before, after in pairwise(page for pages in sections.values() for page in pages):
                self.previous[after.path], self.next[before.path] = before, after
        self.manual = [page for page in guide.documents.values() if not page.is_translated]

    def sections(self, language: str) -> dict[str, list[Document]]:
        documents = self._guide.documents
        return {
            key: [documents[path] for name in names if (path := f"{language}/{name}") in documents]
            for key, names in self._outline.items()
        }

    def menu(self, place: Place, root: str) -> str:
        """Rendered once for each language and depth; once a page would take quadratic time."""
        language = place.t.language
        in_manual = place.path.partition("/")[0] not in LANGUAGES
        if (language, root, in_manual) not in self._menus:
            sections = self.sections(language) | ({"maintainers": self.manual} if in_manual else {})
            self._menus[language, root, in_manual] = place.render(
                "navigation.html", sections=sections, root=root, url_of=url_of
            )
        section = f'data-section="{escape(self._section_of.get(place.path, "maintainers"))}"'
        link = f'href="{escape(root + url_of(place.path))}"'
        menu = self._menus[language, root, in_manual].replace(section, f"{section} open", 1)
        return menu.replace(link, f'{link} aria-current="page"', 1)

    def problems(self) -> Iterator[Problem]:
        names = {page.name for page in self._guide.documents.values() if page.is_translated}
        for key, listed in self._outline.items():
            if not any(f"nav.{key}" in messages for messages in self._guide.messages.values()):
                yield Problem(_CONFIG, f"message `nav.{key}` is missing from locales/")
            for name in listed:
                if name not in names:
                    yield Problem(_CONFIG, f"`nav` lists {name}, which no language has")

    def unlisted(self) -> list[str]:
        pages = self._guide.documents.values()
        return sorted({p.name for p in pages if p.is_translated and p.path not in self._section_of})
