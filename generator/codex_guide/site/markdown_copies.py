"""A page's Markdown copy, as it is published."""

import posixpath
import re

from codex_guide.site.addresses import published_path
from codex_guide.site.pages import Page

# A static host may name no charset for a text file. A browser then guesses, unless it finds this.
BYTE_ORDER_MARK = "\ufeff"
# The address in `[text](address)` or `[name]: address`, up to its anchor.
_ADDRESS = re.compile(r"(\]\(<?|^ *\[[^\]]+\]: +<?)([^\s()<>#]+)", re.MULTILINE)


def markdown_copy(page: Page) -> str:
    """The default language is published a folder higher, so links into or out of it change."""
    path = page.document.path
    targets = {link.target for link in page.document.links}

    def moved(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        if target not in targets:
            return match[0]
        folder = posixpath.dirname(f"/{published_path(path)}")
        return match[1] + posixpath.relpath(f"/{published_path(target)}", folder)

    return BYTE_ORDER_MARK + _ADDRESS.sub(moved, page.markdown)
