"""The line that starts Codex, as a reader would type it: `TMPDIR=/x codex exec -s read-only`."""

import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.scenario import join_client, split_client
from codex_guide.playground.engine.sheet import InputError

MAX_LENGTH = 4 * MAX_PATH_LENGTH
_HOME = r"\$HOME|\$\{HOME\}|(?i:\$env:USERPROFILE|%USERPROFILE%)"


class CommandLine(NamedTuple):
    env: Mapping[str, str]
    client: str
    args: tuple[str, ...]

    def __str__(self) -> str:
        words = join_client(self.client, self.args)
        variables = [f"{name}={_quote(value)}" for name, value in self.env.items()]
        return " ".join([*variables, "codex", *map(_quote, words)]) if variables or words else ""

    def in_shell(self, home: str) -> "CommandLine":
        """With the home folder where a shell would put it."""
        env = {name: _expand(f"~|{_HOME}", value, home) for name, value in self.env.items()}
        args = tuple(_expand(_HOME, word, home) for word in self.args)
        return CommandLine(env, self.client, args)


def _expand(pattern: str, word: str, home: str) -> str:
    return re.sub(rf"(?:^|(?<==))(?:{pattern})(?=[/\\]|$)", lambda _: home, word)


def parse_command_line(text: str, platform: str) -> CommandLine:
    """The word `codex` may be left out."""
    if len(text) > MAX_LENGTH:
        raise InputError("command-length", limit=MAX_LENGTH)
    # A pasted line that was continued with a backslash arrives with spaces for its line ends.
    lexer = shlex.shlex(re.sub(r"(?<= )\\\s", "", text), posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if platform == "windows":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("command-quote") from None
    env = {}
    while words and (variable := re.fullmatch(r"(\w+)=(.*)", words[0], re.DOTALL)):
        env[variable[1]] = variable[2]
        del words[0]
    if words[:1] in (["codex"], ["codex.exe"]):
        del words[0]
    return CommandLine(env, *split_client(words))


def _quote(word: str) -> str:
    """Nothing expands `~` here but Codex, so it needs no quotes."""
    return word if re.fullmatch(r"[\w@%+=:,./~-]+", word) else shlex.quote(word)
