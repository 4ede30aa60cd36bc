"""Match paths against deny globs, in time that hostile patterns cannot blow up.

On Linux, Codex hands the patterns to ripgrep (linux-sandbox/src/bwrap.rs).
"""

import re
from fnmatch import fnmatchcase, translate
from functools import lru_cache

from codex_guide.model.verdict import UnknownError

_GLOB_CHARACTER = re.compile(r"[*?\[\]]")
_MAX_ALTERNATIVES = 256


def has_glob(text: str) -> bool:
    return _GLOB_CHARACTER.search(text) is not None


def split_glob(pattern: str) -> tuple[str, str]:
    """Return the folder before the first wildcard, and the rest."""
    folder = _GLOB_CHARACTER.split(pattern, maxsplit=1)[0].rpartition("/")[0]
    return folder or "/", pattern[len(folder) + 1 :]


def glob_matches(pattern: str, path: str) -> bool:
    """`*` and `?` stay within a name, `**` spans folders, and `{a,b}` is either."""
    names = path.split("/")
    return any(_names_match(option.split("/"), names) for option in _alternatives(pattern))


@lru_cache(maxsize=32)
def matching_paths(pattern: str, paths: tuple[str, ...]) -> list[str]:
    """Return the paths that a pattern matches.

    Most fail on their last name, which is quicker to try.
    """
    last_names = {option.rpartition("/")[2] for option in _alternatives(pattern)}
    ending = re.compile("|".join(translate(name.replace("[^", "[!")) for name in last_names))
    likely = (path for path in paths if ending.match(path, path.rfind("/") + 1))
    return [path for path in likely if glob_matches(pattern, path)]


def _alternatives(pattern: str) -> list[str]:
    options = [""]
    for index, part in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        endings = part.split(",") if index % 2 else [part]
        if len(options) * len(endings) > _MAX_ALTERNATIVES:
            raise UnknownError("unmodelled.glob", pattern=pattern)
        options = [start + ending for start in options for ending in endings]
    if any(character in options[0] for character in "{}\\"):
        raise UnknownError("unmodelled.glob", pattern=pattern)
    return options


def _names_match(parts: list[str], names: list[str]) -> bool:
    if parts[-1] == "**":
        parts = [*parts, "*"]
    # How many names the parts so far can have used up.
    used = {0}
    for part in parts:
        if part == "**":
            used = set(range(min(used), len(names) + 1))
        else:
            part = part.replace("[^", "[!")
            used = {n + 1 for n in used if n < len(names) and fnmatchcase(names[n], part)}
        if not used:
            return False
    return len(names) in used
