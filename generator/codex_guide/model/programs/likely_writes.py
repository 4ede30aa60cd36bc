"""Paths that a script seems to write. A guess, so it only ever makes the model say `unknown`."""

import re
from collections.abc import Iterator

from codex_guide.model.syntax.shell import read_script

_FILE_WRITERS = ("touch", "mkdir", "rm", "rmdir", "unlink", "mv", "tee", "ln", "chmod")
_GIT_WRITERS = (
    *("add", "commit", "reset", "checkout", "switch", "restore", "stash", "merge", "rebase"),
    *("pull", "fetch", "rm", "mv", "init", "clean"),
)
_MAX_WRAPPER_WORDS = 12
_PRINTERS = ("echo", "printf")
_SCRIPT_RUNNERS = ("bash", "sh", "zsh", "dash", "eval", "trap")


def likely_writes(script: str, depth: int = 0) -> Iterator[str]:
    """Each path as it is written, relative to the working folder."""
    yield from re.findall(r">[ \t]*+(?!/dev/)([\w~./-]+)", script)
    for words in read_script(script).commands:
        # The writer may stand behind a wrapper such as `env`, `timeout` or `xargs`.
        for index, word in enumerate([] if words[0] in _PRINTERS else words[:_MAX_WRAPPER_WORDS]):
            name, args = word.rpartition("/")[2], words[index + 1 :]
            operands = [arg for arg in args if not arg.startswith("-")]
            if name in _FILE_WRITERS:
                yield from operands or ["."]
            elif name == "cp" or (name == "sed" and "-i" in args):
                yield from operands[-1:]
            elif name == "find" and "-delete" in args:
                yield from operands[:1]
            elif git_subcommand([name, *args]) in _GIT_WRITERS:
                yield ".git/index.lock"
            elif name in _SCRIPT_RUNNERS and depth < 3:
                yield from likely_writes(" ".join(operands), depth + 1)


def git_subcommand(words: list[str]) -> str | None:
    """What a Git command does to the working folder's repository, if that is plain to see."""
    program, *args = words
    while args[:1] == ["-c"] or args[:2] == ["-C", "."]:
        args = args[2:]
    is_only_looking = {"--help", "-h", "--dry-run"}.intersection(args)
    return args[0] if program == "git" and args and not is_only_looking else None
