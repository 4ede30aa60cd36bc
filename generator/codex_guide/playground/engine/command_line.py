"""The line that starts Codex, as a reader would paste it: `$ TMPDIR=/x codex -s read-only "hi"`."""

import re
import shlex
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.release.options import ALIASES, OPTIONS
from codex_guide.model.scenario import join_client, split_client
from codex_guide.playground.engine.launch import Launch, find_launch
from codex_guide.playground.engine.sheet import InputError
from codex_guide.playground.engine.shell_line import OPERATORS

MAX_LENGTH = 4 * MAX_PATH_LENGTH
_HOME = r"\$HOME|\$\{HOME\}|(?i:\$env:USERPROFILE|%USERPROFILE%)"
# From `codex --help`, and then those that cli/src/main.rs hides. Any other word is a prompt.
SUBCOMMANDS = (
    *("agents", "exec", "e", "review", "login", "logout", "mcp", "plugin", "app-server"),
    *("remote-control", "completion", "update", "doctor", "sandbox", "debug", "resume", "queue"),
    *("archive", "delete", "migrate-rollouts", "migrate-nfs-db", "unarchive", "fork"),
    *("exec-server", "features", "help"),
    *("mcp-server", "app", "execpolicy", "apply", "a", "cloud", "cloud-tasks"),
    *("responses-api-proxy", "stdio-to-uds"),
)
# What a shell may turn into flags, or into a comment that hides the flags after it.
_MAY_NOT_BE_A_PROMPT = re.compile(r"[$`%@(].*|\S*[$`*{#]\S*", re.DOTALL)
# Editors make these of `--`. Codex would take such a flag for the prompt.
_LONG_DASH_FLAG = re.compile(r"[‐‑‒–—―−－]+-?[a-zA-Z]\S*")


class CommandLine(NamedTuple):
    env: Mapping[str, str]
    client: str
    args: tuple[str, ...]

    def __str__(self) -> str:
        words = join_client(self.client, self.args)
        variables = [f"{name}={_quote(value)}" for name, value in self.env.items()]
        return " ".join([*variables, "codex", *map(_quote, words)]) if variables or words else ""

    def in_shell(self, home: str) -> "CommandLine":
        """Return the line with `~` and `$HOME` expanded where a shell would expand them."""
        env = {name: _expand(f"~|{_HOME}", value, home) for name, value in self.env.items()}
        args = tuple(_expand(_HOME, word, home) for word in self.args)
        return CommandLine(env, self.client, args)


def _expand(pattern: str, word: str, home: str) -> str:
    """Put `home` for the pattern where it is a path's first name, at the start or after `=`."""
    return re.sub(rf"(?:^|(?<==))(?:{pattern})(?=[/\\]|$)", lambda _: home, word)


class ParsedLine(NamedTuple):
    line: CommandLine
    launch: Launch
    # The prompt changes no permission, so `line` lacks it, and no link can hold it.
    has_prompt: bool


def parse_command_line(text: str, platform: str) -> CommandLine:
    return read_command_line(text, platform).line


def read_command_line(text: str, platform: str) -> ParsedLine:
    """Parse a line, with or without `codex`. Words not understood stay, and give `unknown`."""
    if len(text) > MAX_LENGTH:
        raise InputError("command-length", limit=MAX_LENGTH)
    launch = find_launch(text, platform)
    if any(word.written in OPERATORS for word in launch.rest):
        raise InputError("command-operator")
    if any(_LONG_DASH_FLAG.fullmatch(word.written) for word in launch.rest):
        raise InputError("command-dash")
    client, args = split_client([word.value for word in launch.rest])
    flags, others = _part_flags(args)
    # A line that fails this test starts some other program, which may add flags of its own.
    is_codex = launch.program or client == "exec" or (args and args[0].startswith("-"))
    has_prompt = bool(is_codex) and len(others) == 1 and _is_prompt(others[0])
    return ParsedLine(
        CommandLine(launch.env, client, flags if has_prompt else args), launch, has_prompt
    )


def _part_flags(args: tuple[str, ...]) -> tuple[tuple[str, ...], list[str]]:
    """The flags with their values, and the other words."""
    flags: list[str] = []
    others: list[str] = []
    words = iter(args)
    for word in words:
        if word == "--":
            others += words
        elif word == "-" or not word.startswith("-"):
            others.append(word)
        else:
            flags.append(word)
            option = OPTIONS.get(ALIASES.get(word, word))
            if option and option.takes_value:
                flags += islice(words, 1)
    return tuple(flags), others


def _is_prompt(word: str) -> bool:
    return word not in SUBCOMMANDS and not _MAY_NOT_BE_A_PROMPT.fullmatch(word)


def _quote(word: str) -> str:
    """Quote a word for a shell. `~` stays bare, since only Codex expands it here."""
    return word if re.fullmatch(r"[\w@%+=:,./~-]+", word) else shlex.quote(word)
