"""What shows only once the pages are rendered: dead links, lost words, off-site requests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.site.guide import Guide
from codex_guide.site.pages import Page
from codex_guide.site.phrases import MISSING

_OFF_SITE = re.compile(r"""(?:\ssrc|<link\s[^>]*href)=["']?((?:https?:)?//[^"'\s>]*)""")


class _Findings(NamedTuple):
    anchors: set[str]
    missing_keys: set[str]
    off_site: list[str]


def check_rendered(guide: Guide, pages: dict[str, Page], files: set[str]) -> Iterator[Problem]:
    """`files` are the generated files that a page may link to."""
    scans = {path: guide.memo.call(path, _scan, page.html) for path, page in pages.items()}
    for path, page in pages.items():
        problem = page.document.problem
        for target, anchor, line in page.document.links:
            if target in pages:
                if anchor and anchor not in scans[target].anchors:
                    yield problem(line, f"dead link: docs/{target} has no `#{anchor}`")
            elif target not in files and not _is_asset(guide, target):
                yield problem(line, f"dead link: docs/{target} is not a page or file of the site")
        for address in scans[path].off_site:
            before = page.document.source.partition(address)[0]
            yield problem(before.count("\n") + 1, f"a page may load nothing off-site: {address}")
    for key in sorted({key for scan in scans.values() for key in scan.missing_keys}):
        having = sum(key in messages for messages in guide.messages.values())
        if having == len(guide.messages):
            yield Problem(
                Location("locales"), f"message `{key}` has a parameter that nothing fills"
            )
        elif not having and not key.startswith("label."):
            yield Problem(Location("locales"), f"message `{key}` is missing in every language")


def is_input(path: str) -> bool:
    """Whether a file of `docs/` is read by the build, and not published as it is."""
    return path.startswith(("claims/", "evidence/")) or path in (
        "glossary.toml",
        "translations.json",
    )


def _is_asset(guide: Guide, path: str) -> bool:
    return not path.startswith(("..", "/")) and not is_input(path) and (guide.docs / path).is_file()


def _scan(html: str) -> _Findings:
    anchors = set(re.findall(r' id="([^"]+)"', html))
    return _Findings(anchors, set(MISSING.findall(html)), _OFF_SITE.findall(html))
