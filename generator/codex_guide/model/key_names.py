"""Name a key that Codex does not define. A token pasted in the wrong place is such a key too."""

import re

from codex_guide.model.disclosure import TOKEN_PREFIX, shown_pattern
from codex_guide.model.toml_lines import KeyPath

HIDDEN = "…"
# Short words in one case. The random part of a token is longer, or mixes in digits and capitals.
_WORDS = r"[A-Z]?[a-z]{1,13}\d?(?:[_-][a-z]{1,13}\d?){0,7}|[A-Z]{1,13}(?:_[A-Z]{1,13}){0,7}"
# The keys of these tables are paths and hosts.
_PLACE_TABLES = ("projects", "domains", "filesystem", "workspace_roots", ":workspace_roots")


def shown_key(name: str) -> str:
    is_words = re.fullmatch(_WORDS, name) and not re.match(TOKEN_PREFIX, name)
    return name if is_words else HIDDEN


def shown_path(path: KeyPath) -> str:
    """A key's full name, with dots."""
    names = [name for name in path if isinstance(name, str)]
    shown = []
    for table, name in zip(["", *names], names, strict=False):
        is_place = table in _PLACE_TABLES and re.search(r"[./\\:~]", name)
        shown.append(f'"{shown_pattern(name)}"' if is_place else shown_key(name))
    return ".".join(shown)
