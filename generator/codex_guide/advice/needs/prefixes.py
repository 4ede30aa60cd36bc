"""How much of a command a `prompt` or `forbidden` rule should name.

A rule for `gh pr merge 12` lets `gh pr merge 13` pass, so a restriction stops at the subcommand.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

# After these comes a subcommand of two words, such as `gh pr merge`.
_WITH_GROUPS = """gh, glab, aws, az, gcloud, docker compose, docker system, docker image,
    docker volume, git stash, git remote, git worktree, git submodule, npm run, pnpm run, yarn run,
    bun run, uv run, uv pip, uv tool, python -m, python3 -m, terraform state"""
# These take no subcommand: the next word is what they act on.
_WITH_OPERANDS = "cat, rm, mv, cp, chmod, kill, curl, wget, ssh, scp, rsync, python, python3, node"
_GROUPS, _OPERANDS = (set(re.split(r",\s+", names)) for names in (_WITH_GROUPS, _WITH_OPERANDS))
_SUBCOMMAND = re.compile(r"[a-z][a-z:-]*")


def subcommand_of(words: Sequence[str]) -> Sequence[str]:
    """Return a command's program and subcommand. Without one, return the options that lead."""
    program, arguments = words[0], words[1:]
    has_group = " ".join(words[:2]) in _GROUPS
    if has_group and arguments[1:] and _SUBCOMMAND.fullmatch(arguments[1]):
        return words[:3]
    named = list(takewhile(_SUBCOMMAND.fullmatch, arguments[: 2 if program in _GROUPS else 1]))
    if named and program not in _OPERANDS:
        return [program, *named]
    # `rm -rf` says what is meant. `cat` alone would stop far more than `cat secret.txt`.
    options = list(takewhile(lambda word: word.startswith("-"), arguments))
    return [program, *options] if options and program in _OPERANDS else words


def widest_prefix(words: Sequence[str], spared: Iterable[Sequence[str]]) -> Sequence[str]:
    """Return the shortest prefix, from the subcommand on, that starts no spared command."""
    length = len(subcommand_of(words))
    for other in spared:
        while length < len(words) and list(other[:length]) == list(words[:length]):
            length += 1
    return words[:length]
