"""Deny patterns as macOS reads them: against the whole path, whether or not it exists.

Follows `seatbelt_regex_for_glob` in sandboxing/src/seatbelt.rs.
"""

import re

from codex_guide.model.host.paths import ancestors, parent
from codex_guide.model.syntax.wildcards import glob_matches
from codex_guide.model.verdict import UnknownError

_STARS_ENDING_A_FOLDER = r"(?<=[^/])\*\*/"
_STARS_IN_A_NAME = r"\*\*(?=[^/])|(?<=[^/])\*\*$"
# In `[^a]` the caret is a plain character here, unlike on Linux.
_UNMODELLED = ("[^", "[]", "[!]", "***")


def denies(pattern: str, path: str) -> bool:
    """A pattern that matches a folder does not cover what is in it."""
    if any(text in pattern for text in _UNMODELLED):
        raise UnknownError("unmodelled.glob", pattern=pattern)
    # `**` crosses slashes even as part of a name.
    spelt_out = re.sub(_STARS_IN_A_NAME, "{*,*/**/*}", pattern)
    spelt_out = re.sub(_STARS_ENDING_A_FOLDER, "{,*/**/}", spelt_out)
    try:
        return glob_matches(spelt_out, path)
    except UnknownError:
        raise UnknownError("unmodelled.glob", pattern=pattern) from None


def could_hold_a_match(pattern: str, folder: str) -> bool:
    for start in ancestors(parent(pattern)):
        # A slash inside `{a/b,c}` cuts the braces in two.
        unclosed = start.count("{") - start.count("}")
        if denies(start + "}" * unclosed, folder):
            return True
    return False


def split_fixed_folder(pattern: str) -> tuple[str, str]:
    """Return the folder before the first special character, and the rest from its slash on."""
    folder = re.split(r"[*?\[\]{\\]", pattern, maxsplit=1)[0].rpartition("/")[0]
    return folder, pattern.removeprefix(folder)
