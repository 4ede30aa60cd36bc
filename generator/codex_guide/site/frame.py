"""What the theme shows around a page: header, menu, contents, neighbours and footer."""

from typing import NamedTuple
from urllib.parse import urlencode

from codex_guide.site.addresses import published_path, url_of
from codex_guide.site.build import Site
from codex_guide.site.documents import Section
from codex_guide.site.fragments import Place
from codex_guide.site.pages import Page
from codex_guide.site.phrases import Phrases
from codex_guide.text.wording import LANGUAGES


class Alternate(NamedTuple):
    t: Phrases
    # This page in that language, or that language's home page.
    url: str


class Frame:
    """Without a page, it frames the 404 page, which is served at any depth from one `root`."""

    def __init__(self, site: Site, page: Page | None, root: str, repo_url: str | None) -> None:
        self.site, self.page, self.root, self._repo_url = site, page, root, repo_url
        self.document = page.document if page else None
        self.t = site.guide.phrases[self.document.language if self.document else LANGUAGES[0]]
        self.path = self.document.path if self.document else f"{self.t.language}/404.md"
        self.menu = site.navigation.menu(Place(self.path, self.t), root)
        self.previous = site.navigation.previous.get(self.path)
        self.next = site.navigation.next.get(self.path)

    def url(self, path: str) -> str:
        return self.root + url_of(path)

    @property
    def home(self) -> str:
        return self.url(f"{self.t.language}/index.md")

    @property
    def contents(self) -> list[Section]:
        return [s for s in self.page.sections if s.level in (2, 3)] if self.page else []

    @property
    def alternates(self) -> list[Alternate]:
        name = self.document.name if self.document and self.document.is_translated else "index.md"
        return [
            Alternate(t, self.url(f"{t.language}/{name}")) for t in self.site.guide.phrases.values()
        ]

    @property
    def markdown_url(self) -> str:
        return self.root + published_path(self.path)

    @property
    def mistake_url(self) -> str | None:
        query = urlencode({"title": f"docs/{self.path}: "})
        return self._repo_url and f"{self._repo_url.rstrip('/')}/issues/new?{query}"
