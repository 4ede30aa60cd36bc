"""The site for programs: the claims as JSON, the pages as Markdown, `llms.txt`, and the sitemap."""

import json
import posixpath
import re
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from codex_guide.claims.gate import Checked
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import scenario_data
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.addresses import DEFAULT_LANGUAGE, published_path, url_of
from codex_guide.site.guide import Guide
from codex_guide.site.pages.expansion import Page

# A static host may name no charset for a text file. A browser then guesses, unless it finds this.
BYTE_ORDER_MARK = "\ufeff"
# The address in `[text](address)` or `[name]: address`, up to its anchor.
_ADDRESS = re.compile(r"(\]\(<?|^ *\[[^\]]+\]: +<?)([^\s()<>#]+)", re.MULTILINE)


def to_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


def claims_json(guide: Guide) -> str:
    """Return `claims.json`, one claim a line, so that it can be compared as text too."""
    homes = {name: page.name for name, page in guide.home_of_tables(DEFAULT_LANGUAGE).items()}
    lines = ",\n".join(
        guide.memo.call(name, _claim_json, checked, homes.get(name.partition("/")[0]))
        for name, checked in guide.checked.items()
    )
    return f'{{"format":1,"codex":"{CODEX_RELEASE}","claims":[\n{lines}\n]}}\n'


def _claim_json(checked: Checked, page: str | None) -> str:
    claim = checked.claim
    is_open = checked.verdict and checked.verdict.outcome == "unknown"
    data: dict[str, Any] = {
        "id": claim.id,
        "page": page,
        "expect": "unknown" if is_open else claim.expect,
        "level": checked.level,
        "codex": checked.release,
        "scenario": scenario_data(claim.scenario),
        "model": checked.verdict and checked.verdict.data(),
        "evidence": {release: record._asdict() for release, record in checked.history},
    }
    # In ASCII: JSON takes no byte-order mark, and a static host may name no charset.
    return json.dumps(data, separators=(",", ":"), default=str)


def markdown_copy(page: Page) -> str:
    """Return a page's Markdown copy.

    The default language is published a folder higher, so links into or out of it change.
    """
    path = page.document.path
    targets = {link.target for link in page.document.links}

    def moved(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        if target not in targets:
            return match[0]
        folder = posixpath.dirname(f"/{published_path(path)}")
        return match[1] + posixpath.relpath(f"/{published_path(target)}", folder)

    return BYTE_ORDER_MARK + _ADDRESS.sub(moved, page.markdown)


def llms_text(guide: Guide, listed: list[str], site_url: str) -> str:
    """Return `llms.txt`. `listed` are the paths of the pages in the menus, in order."""
    pages = [guide.documents[path] for path in listed]
    english = guide.phrases["en"]
    lines = [f"# {english('site.name')}", "", f"> {english('site.description')}", ""]
    lines += [english("site.llms").markdown, "", "## Data", ""]
    lines.append(f"- [claims.json]({site_url}claims.json): {english('site.claims-json')}")
    for language in reversed(LANGUAGES):
        lines += ["", f"## {guide.phrases[language]('site.language')} ({language})", ""]
        lines += [
            f"- [{page.title}]({site_url}{published_path(page.path)}): {page.description}"
            for page in pages
            if page.is_translated and page.language == language
        ]
    return "\n".join(lines) + "\n"


def sitemap(guide: Guide, site_url: str) -> str:
    """Return `sitemap.xml`.

    It has no `lastmod`, since the build knows no date on which a page's text changed.
    """
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
        ' xmlns:xhtml="http://www.w3.org/1999/xhtml">',
    ]
    for page in guide.documents.values():
        lines.append(f"<url><loc>{escape(site_url + url_of(page.path))}</loc>")
        for language in LANGUAGES if page.is_translated else ():
            address = quoteattr(site_url + url_of(f"{language}/{page.name}"))
            lines.append(f'  <xhtml:link rel="alternate" hreflang="{language}" href={address}/>')
        lines.append("</url>")
    return "\n".join([*lines, "</urlset>\n"])
