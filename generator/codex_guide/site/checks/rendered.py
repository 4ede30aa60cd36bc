"""What shows only once the pages are expanded: dead links, lost words, off-site requests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.report.topics import LAB_SETUP, SECTIONS
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.guide import Guide
from codex_guide.site.markdown.documents import PageHeading
from codex_guide.site.markdown.extension import END, START
from codex_guide.site.pages.expansion import Page
from codex_guide.site.phrases import MISSING

_OFF_SITE = re.compile(r"""(?:\ssrc|<link\s[^>]*href)=["']?((?:https?:)?//[^"'\s>]*)""")


class PageScan(NamedTuple):
    anchors: set[str]
    missing_keys: set[str]


def check_rendered(guide: Guide, pages: dict[str, Page], files: set[str]) -> Iterator[Problem]:
    """Yield the problems of the expanded pages.

    `files` are the other files that a page may link to.
    """
    scans = {path: guide.memo.call(path, scan, page) for path, page in pages.items()}
    for page in pages.values():
        problem = page.document.problem
        for target, anchor, line in page.document.links:
            if target in pages:
                if anchor and anchor not in scans[target].anchors:
                    yield problem(line, f"dead link: docs/{target} has no `#{anchor}`")
            elif target not in files:
                yield problem(line, f"dead link: docs/{target} is not a page or file of the site")
        for line, html in page.document.raw_html:
            for address in _OFF_SITE.findall(html):
                yield problem(line, f"a page may load nothing off-site: {address}")
    yield from _check_sections(scans)
    yield from check_lost_words(
        guide, {key for each in scans.values() for key in each.missing_keys}
    )


def _check_sections(scans: dict[str, PageScan]) -> Iterator[Problem]:
    """Check the sections that cards and the playground link to.

    A guide may be built without some of their pages.
    """
    for section in {*SECTIONS.values(), LAB_SETUP}:
        name, _, anchor = section.partition("#")
        for path in (f"{language}/{name}" for language in LANGUAGES):
            if anchor and path in scans and anchor not in scans[path].anchors:
                message = f"`#{anchor}` is gone, and report/topics.py sends readers to it"
                yield Problem(Location(f"docs/{path}"), message)


def check_lost_words(guide: Guide, keys: set[str]) -> Iterator[Problem]:
    for key in sorted(keys):
        having = sum(key in messages for messages in guide.messages.values())
        if having == len(guide.messages):
            yield Problem(
                Location("locales"), f"message `{key}` has a parameter that nothing fills"
            )
        elif not having and not key.startswith("label."):
            yield Problem(Location("locales"), f"message `{key}` is missing in every language")


def is_input(path: str) -> bool:
    """Return whether a file of `docs/` is read by the build, and not published as it is."""
    return path.startswith(("claims/", "evidence/")) or path in (
        "glossary.toml",
        "search.toml",
        "translations.json",
    )


def scan(page: Page) -> PageScan:
    html = [part.partition(END)[0] for part in page.expanded.split(START)[1:]]
    html += [each for _, each in page.document.raw_html]
    anchors = {anchor for each in html for anchor in re.findall(r' id="([^"]+)"', each)}
    anchors |= {block.id for block in page.blocks if isinstance(block, PageHeading)}
    return PageScan(anchors, set(MISSING.findall(page.expanded)))
