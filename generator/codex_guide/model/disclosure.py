"""Names from a reader's file can be tokens too, pasted in the wrong place."""

import re

TOKEN_PREFIX = r"(?i)(?:[spr]k|gh[opsur]|github_pat|glpat|xox.|hf|gsk|xai|npm|pypi)[_-]|AKIA"


def shown_name(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_.-]{1,45}\d?", name) and not re.match(TOKEN_PREFIX, name)
    return name if is_plain else "…"


def shown_pattern(pattern: str) -> str:
    """A domain pattern, without the credentials of a pasted address."""
    return re.sub(r"(?s)^.*@", "…@", pattern)
