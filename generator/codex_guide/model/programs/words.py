"""What the shell makes of a word: quotes, `~`, known variables and wildcards."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from codex_guide.model.host.machine import Machine
from codex_guide.model.programs.table import Word

_PART = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)""", re.S)
_VARIABLE = re.compile(r"\\(.)|\$\{(\w+)\}|\$(\w+)|[$`]", re.S)
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_BRACES = re.compile(r"\{.*(,|\.\.).*\}|[<>]\(")


def expanded(spelt: str, machine: Machine, variables: Mapping[str, Word]) -> list[Word]:
    """The words that one becomes. `machine.cwd` is where the shell is."""
    known = {**variables, "HOME": machine.home, "PWD": machine.cwd}
    text, has_wildcard = "", False
    for single, double, escaped, bare in _PART.findall(re.sub(r"^~(?=/|$)", "${HOME}", spelt)):
        value = _substituted(double or bare, known)
        if value is None or _BRACES.search(bare) or (bare.startswith("~") and not text):
            return [None]
        text += single + escaped + value
        has_wildcard = has_wildcard or bool(_WILDCARD.search(bare))
    return [*(_matches(text, machine) if has_wildcard else ())] or [text]


def _substituted(text: str, variables: Mapping[str, Word]) -> Word:
    parts, done = [], 0
    for found in _VARIABLE.finditer(text):
        value = variables.get(found[2] or found[3] or "")
        if found[1]:
            value = found[1] if found[1] in '$`"\\' else found[0]
        if value is None:
            return None
        parts += [text[done : found.start()], value]
        done = found.end()
    return "".join(parts) + text[done:]


def _matches(pattern: str, machine: Machine) -> list[str]:
    found = [""]
    for part in pattern.split("/"):
        if not _WILDCARD.search(part):
            found = [f"{start}{part}/" for start in found]
            continue
        found = [
            f"{start}{name}/"
            for start in found
            for name in sorted(machine.disk.names(machine.path(start, machine.cwd)))
            if fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
        ]
    paths = (path.removesuffix("/") for path in found)
    return [path for path in paths if machine.disk.kind(machine.path(path, machine.cwd))]
