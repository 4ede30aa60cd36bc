"""What counts as a secret, and what of a reader's file may be shown.

A name in a file can be a token too, pasted in the wrong place.
"""

import re
from collections.abc import Sequence

# How tokens start. The second kind also starts ordinary names, such as `npm_config_cache`.
_SURE_PREFIX = r"(?:ctx7)?sk-|(?:gh[opsur]|github_pat)_|(?:glpat|xox.)-|AKIA"
_LIKELY_PREFIX = r"(?:[spr]k|hf|gsk|xai|npm|pypi)[_-]"
_TOKEN_PREFIX = f"(?i){_SURE_PREFIX}|{_LIKELY_PREFIX}"
_SECRET_NAME = r"(?i)(token|secret|password|api[_-]?key|access[_-]?key|authorization)$"
_SECRET_TEXTS = (
    rf"\b(?:{_SURE_PREFIX})[\w-]{{8}}",
    rf"\b{_LIKELY_PREFIX}(?:live_|test_)?[A-Za-z0-9]{{16}}",
    # A JSON web token, and a login in an address.
    r"\beyJ[\w-]{8}|://[^/\s:@]+:[^/\s@]+@",
    # A variable, a header, or an option.
    r"(?i)(key|token|secret|password)=[\w-]{8}",
    r"(?i)(\bbearer +|authorization: *\w+ +|(key|token|cookie): *)[\w.~+/=-]{8}",
    r"(?i)--(token|password|api-key) +[\w.~+/=-]{8}",
)
_PASSWORD_IN_COMMAND = (
    r"(?i:passw(or)?d=|_pwd=|--password )[^\s$]|\b(mysql\w*|mariadb)\b.* -p\S|\bsshpass -p"
    r"|\bcurl\b.* (-u|--user) ?[^\s:]+:[^\s$]|\bredis-cli\b.* -a "
)
HIDDEN = "…"
# Short words in one case. The random part of a token is longer, or mixes in digits and capitals.
_WORDS = r"[A-Z]?[a-z]{1,13}\d?(?:[_-][a-z]{1,13}\d?){0,7}|[A-Z]{1,13}(?:_[A-Z]{1,13}){0,7}"
# The keys of these tables are paths and hosts.
_PLACE_TABLES = ("projects", "domains", "filesystem", "workspace_roots", ":workspace_roots")


def holds_secret(text: str) -> bool:
    return any(re.search(pattern, text) for pattern in _SECRET_TEXTS)


def holds_password(words: Sequence[str]) -> bool:
    """Return whether a command holds a token, or gives a password in one of the usual ways."""
    command = " ".join(words)
    return holds_secret(command) or re.search(_PASSWORD_IN_COMMAND, command) is not None


def is_secret_name(key: str) -> bool:
    """Return whether a key's name says that its value is a secret."""
    return re.search(_SECRET_NAME, key) is not None


def shown_name(name: str) -> str:
    is_plain = re.fullmatch(r":?[A-Za-z_.-]{1,45}\d?", name) and not re.match(_TOKEN_PREFIX, name)
    return name if is_plain else "…"


def shown_command(words: Sequence[str]) -> str:
    """A rule's program, and its next word if that looks like a subcommand."""
    start = "./" if words[0].startswith("./") else ""
    shown = [start + shown_name(words[0].rpartition("/")[2])]
    shown += (word for word in words[1:2] if re.fullmatch(r"-{0,2}[a-z][a-z-]{0,14}", word))
    return " ".join([*shown, HIDDEN] if len(shown) < len(words) else shown)


def shown_pattern(pattern: str) -> str:
    """A domain pattern, without the credentials of a pasted address."""
    return re.sub(r"(?s)^.*@", "…@", pattern)


def shown_key(name: str) -> str:
    """Stricter, for a key that Codex does not define."""
    is_words = re.fullmatch(_WORDS, name) and not re.match(_TOKEN_PREFIX, name)
    return name if is_words else HIDDEN


def shown_path(path: Sequence[str | int]) -> str:
    """A key's full name, with dots."""
    names = [name for name in path if isinstance(name, str)]
    shown = []
    for table, name in zip(["", *names], names, strict=False):
        is_place = table in _PLACE_TABLES and re.search(r"[./\\:~]", name)
        shown.append(f'"{shown_pattern(name)}"' if is_place else shown_key(name))
    return ".".join(shown)
