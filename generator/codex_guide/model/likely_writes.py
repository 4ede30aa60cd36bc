"""Paths that a script seems to write. A guess, so it only ever makes the model say `unknown`."""

import re
from collections.abc import Iterator

from codex_guide.model.shell import read_script

_FILE_WRITERS = ("touch", "mkdir", "rm", "rmdir", "unlink", "mv", "tee", "ln", "chmod")
_GIT_WRITERS = (
    *("add", "commit", "reset", "checkout", "switch", "restore", "stash", "merge", "rebase"),
    *("pull", "fetch", "rm", "mv", "init"),
)
_WRAPPERS = ("env", "time", "command", "nohup", "xargs")


def likely_writes(script: str) -> Iterator[str]:
    """Each path as it is written, relative to the working folder."""
    yield from re.findall(r">[ \t]*+(?!/dev/)([\w~./-]+)", script)
    for words in read_script(script).commands:
        program, *args = words
        while args and (program in _WRAPPERS or "=" in program):
            program, *args = args
        operands = [arg for arg in args if not arg.startswith("-")]
        name = program.rpartition("/")[2]
        if name in _FILE_WRITERS:
            yield from operands
        elif name == "cp":
            yield from operands[-1:]
        elif git_subcommand([name, *args]) in _GIT_WRITERS:
            yield ".git/index.lock"


def git_subcommand(words: list[str]) -> str | None:
    """What a Git command does to the working folder's repository, if that is plain to see."""
    program, *args = words
    while args[:1] == ["-c"] or args[:2] == ["-C", "."]:
        args = args[2:]
    is_only_looking = {"--help", "-h", "--dry-run"}.intersection(args)
    return args[0] if program == "git" and args and not is_only_looking else None
