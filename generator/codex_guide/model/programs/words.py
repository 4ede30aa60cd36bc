"""What the shell makes of a word: braces, `~`, quotes, known variables and wildcards."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from codex_guide.model.host.machine import Machine
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.programs.table import Word

_PART = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)""", re.S)
_VARIABLE = re.compile(r"\\(.)|\$\{(\w+)\}|\$(\w+)|[$`]", re.S)
_WILDCARD = re.compile(r"[*?]|\[[^\[\]]+\]")
_ONE_LIST = re.compile(r"([\w./~-]*)\{([\w./-]*(?:,[\w./-]*)+)\}([\w./-]*)")
_OTHER_EXPANSION = re.compile(r"\{[^{}]*(,|\.\.)|[<>]\(")
# The shell leaves this `~` alone, and only some programs expand it.
_KEPT_TILDE = re.compile(r"(-[\w-]+=?)?~")
_MAX_MATCHES = 1000


def expanded(spelt: str, machine: Machine, variables: Mapping[str, Word]) -> list[Word]:
    """Return the words that one word expands to. `machine.cwd` is where the shell is."""
    if listed := _ONE_LIST.fullmatch(spelt):
        choices = (listed[1] + choice + listed[3] for choice in listed[2].split(","))
        return [word for choice in choices for word in expanded(choice, machine, variables)]
    known = {"HOME": machine.home, **variables, "PWD": machine.cwd}
    text, has_wildcard = "", False
    for single, double, escaped, bare in _PART.findall(re.sub(r"^~(?=/|$)", '"$HOME"', spelt)):
        value = _substituted(double or bare, known)
        # Outside quotes, a variable's value is split at blanks.
        if value is None or (bare and (_OTHER_EXPANSION.search(bare) or re.search(r"\s", value))):
            return [None]
        text += single + escaped.strip("\n") + value
        has_wildcard = has_wildcard or bool(bare and _WILDCARD.search(value))
    if _KEPT_TILDE.match(text) or len(text) > max(len(spelt), MAX_PATH_LENGTH):
        return [None]
    if not text and not re.search("[\"']", spelt):
        return []
    return (_matches(text, machine) if has_wildcard else []) or [text]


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


def _matches(pattern: str, machine: Machine) -> list[Word]:
    found = [""]
    for part in pattern.replace("[^", "[!").split("/"):
        if not _WILDCARD.search(part):
            found = [f"{start}{part}/" for start in found]
            continue
        found = [
            f"{start}{name}/"
            for start in found
            for name in sorted(machine.disk.names(machine.path(start, machine.cwd)))
            if fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
        ]
        if len(found) > _MAX_MATCHES:
            return [None]
    kinds = ("folder",) if pattern.endswith("/") else ("folder", "file")
    paths = (path.removesuffix("/") for path in found)
    return [path for path in paths if machine.disk.kind(machine.path(path, machine.cwd)) in kinds]
