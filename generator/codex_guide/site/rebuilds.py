"""What `mkdocs serve` need not do again: render an unchanged page."""

import re
from copy import deepcopy
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from codex_guide.site.markdown.extension import EXTENSIONS

# Extensions known to depend on the page's text alone. With any other, every page is rendered anew.
_PURE = re.compile(r"fenced_code|abbr|def_list|footnotes|pymdownx\.(?!snippets|b64).*")


class RenderedPages:
    def __init__(self) -> None:
        self._settings: object = None
        # By path: the Markdown after every hook, and the HTML and contents that MkDocs made of it.
        self._pages: dict[str, tuple[str | None, str | None, Any]] = {}

    def start_build(self, config: MkDocsConfig, files: Files) -> None:
        names = config.markdown_extensions
        addresses = [(file.src_uri, file.dest_uri) for file in files]
        settings = (names, config.mdx_configs, dict(config.validation.links), addresses)
        is_pure = all(name in EXTENSIONS or _PURE.fullmatch(str(name)) for name in names)
        if settings != self._settings or not is_pure:
            self._settings, self._pages = settings, {}

    def render(self, page: Page, config: MkDocsConfig, files: Files) -> None:
        known = self._pages.get(page.file.src_uri)
        if known and known[0] == page.markdown:
            page.content, page.toc = known[1], deepcopy(known[2])
        else:
            type(page).render(page, config, files)
            self._pages[page.file.src_uri] = (page.markdown, page.content, deepcopy(page.toc))
