"""Names from a reader's file can be tokens too, pasted in the wrong place."""

import re


def shown_name(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_.-]{1,40}\d?", name) else "…"


def shown_pattern(pattern: str) -> str:
    """A domain pattern, without the credentials of a pasted address."""
    return re.sub(r"(?s)^.*@", "…@", pattern)
