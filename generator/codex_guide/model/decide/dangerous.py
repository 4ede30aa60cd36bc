"""Codex's built-in check for dangerous commands. On POSIX it knows only a forced `rm`.

Follows shell-command/src/command_safety/is_dangerous_command.rs.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from codex_guide.model.syntax.shell import read_script
from codex_guide.model.verdict import UnknownError

_MAX_WRAPPERS = 8
_SHELLS = ("bash", "zsh", "sh")


def is_dangerous(words: Sequence[str], wrappers: int = 0) -> bool:
    if wrappers > _MAX_WRAPPERS:
        return True
    if not words:
        return False
    program, *args = words
    name = program.rstrip("/").rpartition("/")[2]
    if name == "rm":
        options = takewhile(lambda arg: arg != "--", args)
        return any(arg == "--force" or re.match("-(?!-).*f", arg, re.S) for arg in options)
    if name == "sudo":
        # The next word is taken for the program, so `sudo -u x rm -f` slips through.
        return is_dangerous(args, wrappers + 1)
    if name == "env":
        return is_dangerous(_after_env_options(args), wrappers + 1)
    if name == "trap":
        words = args[1:] if args[:1] == ["--"] else args
        if not words or words[0].startswith("-"):
            return False
        return is_dangerous(["sh", "-c", words[0]], wrappers + 1)
    if name.partition(".")[0] in _SHELLS and len(args) == 2 and args[0] in ("-c", "-lc"):
        return _script_is_dangerous(args[1], wrappers)
    return False


def _after_env_options(args: list[str]) -> list[str]:
    for index, arg in enumerate(args):
        if arg == "--":
            return args[index + 1 :]
        if arg not in ("-i", "--ignore-environment") and not re.match("[^-=][^=]*=", arg):
            return args[index:]
    return []


def _script_is_dangerous(text: str, wrappers: int) -> bool:
    script = read_script(text)
    if script.is_complete:
        return any(is_dangerous(words, wrappers + 1) for words in script.commands)
    # Codex finds nothing in a script that does not parse, but its parser knows more than ours.
    if re.search(r"\brm\b", re.sub("['\"]", "", text)):
        raise UnknownError("unmodelled.script")
    return False
