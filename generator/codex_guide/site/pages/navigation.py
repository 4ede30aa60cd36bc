"""A menu for each language. `nav` in mkdocs.yml names each page once, for all of them."""

import re
from html import escape
from typing import Any

from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.addresses import EXTERNAL
from codex_guide.site.guide import Guide

# The pages in no language's folder have a menu of their own.
MANUAL = "maintainers"
_CONFIG = Location("mkdocs.yml")
# Such a title stands for the message `nav.<title>`. Any other is shown as it is written.
_KEY = re.compile(r"[a-z][a-z0-9-]*")


class Menus:
    def __init__(self, guide: Guide, nav: object) -> None:
        self._guide = guide
        self.problems: list[Problem] = []
        # The paths of the pages in the menus, in order.
        self.listed: list[str] = []
        documents = guide.documents.values()
        self._names = {page.name for page in documents if page.is_translated}
        # MkDocs' own form of `nav`, with one section for each menu.
        self.nav = [{name: self._entries(name, nav or [])} for name in LANGUAGES]
        manual = [p.path for p in documents if not p.is_translated and p.path not in self.listed]
        self.nav.append({MANUAL: self._entries("en", manual)})

    def _entries(self, language: str, written: Any) -> list[Any]:
        entries: list[Any] = []
        for item in written if isinstance(written, list) else [written]:
            for title, target in item.items() if isinstance(item, dict) else [("", item)]:
                shown = self._title(language, str(title))
                if isinstance(target, str):
                    entries += self._link(language, shown, target)
                else:
                    entries.append({shown: self._entries(language, target)})
        return entries

    def _title(self, language: str, title: str) -> str:
        if not _KEY.fullmatch(title):
            return title
        if not any(f"nav.{title}" in messages for messages in self._guide.messages.values()):
            self.problems.append(
                Problem(_CONFIG, f"message `nav.{title}` is missing from locales/")
            )
        return escape(str(self._guide.phrases[language](f"nav.{title}")))

    def _link(self, language: str, title: str, target: str) -> list[Any]:
        """Return a menu's entry.

        A page that this language lacks has none; the check of parity reports that.
        """
        documents = self._guide.documents
        if page := documents.get(f"{language}/{target}") or documents.get(target):
            self.listed.append(page.path)
            title = title or escape(page.texts.get("nav_title", ""))
            return [{title: page.path} if title else page.path]
        if EXTERNAL.match(target) or not target.endswith(".md"):
            return [{title or target: target}]
        if target not in self._names:
            self.problems.append(Problem(_CONFIG, f"`nav` lists {target}, which no language has"))
        return []
