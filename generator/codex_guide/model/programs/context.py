"""A command, on the machine as its shell has it by then."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs.table import Command, Word
from codex_guide.model.verdict import UnknownError

Answer = TypeVar("Answer")


class CommandNeed(NamedTuple):
    """Something that a sandbox can withhold. `programs.toml` says what each verb means."""

    verb: str
    # A path in the model's form, or a host. An empty host is one that is not known.
    target: str = ""
    # False if the command may exit with 0 without it.
    is_certain: bool = True


# This need stands for all that is not known.
CODE = CommandNeed("code")
# Each variable, and the usual folder that it replaces.
MOVED_BY = {
    "XDG_CACHE_HOME": "~/.cache",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "CARGO_HOME": "~/.cargo",
}


def doubted(needs: Iterable[CommandNeed]) -> list[CommandNeed]:
    return [need._replace(is_certain=False) for need in needs]


class Context(NamedTuple):
    command: Command
    machine: Machine
    # Those that the program gets.
    variables: Mapping[str, Word]
    # The program as it was written, perhaps with its folder.
    program: str
    # The paths that earlier commands of the script write.
    written: Set[str]
    # Whether the sandbox is sure to hide a file from the command.
    is_denied: Callable[[str], bool]
    # The answers of functions that are `once_per_command`.
    answers: dict[object, Any]

    @property
    def tool(self) -> str:
        return self.command.name.partition(" ")[0]

    @property
    def withheld(self) -> list[str]:
        """The user's variables that `shell_environment_policy` keeps from the command."""
        return [name for name in self.machine.env if name not in self.variables]

    def variable(self, name: str) -> str:
        """Return a variable's value, or "". Raises `UnknownError` if only the shell knows it."""
        value = self.variables.get(name, "")
        if value is None:
            raise UnknownError("works.not-known")
        return value

    def home_path(self, usual: str) -> str:
        """Return where a tool finds one of its usual paths, which a variable may have moved."""
        for name, folder in MOVED_BY.items():
            if usual.startswith(f"{folder}/") and (moved := self.variable(name)):
                # A program takes `~` in a variable for a folder's name.
                return self.path(re.sub("^~", "./~", moved) + usual.removeprefix(folder))
        return self.path(usual)

    def path(self, name: str) -> str:
        return self.machine.path(name, self.machine.cwd)

    def text(self, path: str) -> str | None:
        """Return a file's text. Raises `UnknownError` if the script has changed the file."""
        if path in self.written:
            raise UnknownError("works.not-known")
        return self.machine.read(path)

    def folder_with(self, name: str) -> str | None:
        """Return the working folder or the nearest above that holds the name, or will by then."""
        for folder in ancestors(self.machine.cwd):
            path = child(folder, name)
            if path in self.written or self.machine.disk.kind(path):
                return folder
        return None

    def nearest(self, name: str) -> str | None:
        """Return the text of the nearest file of that name."""
        folder = self.folder_with(name)
        return folder and self.text(child(folder, name))


def once_per_command(find: Callable[[Context], Answer]) -> Callable[[Context], Answer]:
    """Keep a function's answer, since many of a command's needs search the same folders."""

    @wraps(find)
    def remembered(context: Context) -> Answer:
        if find not in context.answers:
            context.answers[find] = find(context)
        return cast(Answer, context.answers[find])

    return remembered
