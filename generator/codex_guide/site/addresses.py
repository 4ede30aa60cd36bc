"""Where a file of `docs/` is published. The default language is at the site's root."""

import posixpath
import re

from codex_guide.report.wording import LANGUAGES

DEFAULT_LANGUAGE = LANGUAGES[0]
EXTERNAL = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def published_path(path: str) -> str:
    return path.removeprefix(f"{DEFAULT_LANGUAGE}/")


def url_of(path: str) -> str:
    """Return a page's address from the site's root: `en/rules.md#why` is `en/rules/#why`."""
    file, hash_sign, anchor = published_path(path).partition("#")
    if posixpath.basename(file) in ("index.md", "README.md"):
        file = file.removesuffix(posixpath.basename(file))
    elif file.endswith(".md"):
        file = file.removesuffix(".md") + "/"
    return file + hash_sign + anchor


def root_from(path: str) -> str:
    """Return the way from a page up to the site's root."""
    return "../" * url_of(path).count("/") or "./"
