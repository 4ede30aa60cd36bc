"""Where a file of `docs/` is published. The default language is at the site's root."""

import posixpath
import re

from codex_guide.text.wording import LANGUAGES

DEFAULT_LANGUAGE = LANGUAGES[0]
EXTERNAL = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def published_path(path: str) -> str:
    return path.removeprefix(f"{DEFAULT_LANGUAGE}/")


def url_of(path: str) -> str:
    """`en/rules.md#why` → `en/rules/#why`, relative to the site's root."""
    file, hash_sign, anchor = published_path(path).partition("#")
    if posixpath.basename(file) in ("index.md", "README.md"):
        file = file.removesuffix(posixpath.basename(file))
    elif file.endswith(".md"):
        file = file.removesuffix(".md") + "/"
    return file + hash_sign + anchor


def root_from(path: str) -> str:
    """The way from a page up to the site's root."""
    return "../" * url_of(path).count("/") or "./"
