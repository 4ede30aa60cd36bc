"""A command, on the machine as its shell has it by then."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs.table import Command, Word
from codex_guide.model.verdict import UnknownError


class CommandNeed(NamedTuple):
    """Something that a sandbox can withhold. `programs.toml` says what each verb means."""

    verb: str
    # A path in the model's form, or a host. An empty host is one that is not known.
    target: str = ""
    # False if the command may exit with 0 without it.
    is_certain: bool = True


# This need stands for all that is not known.
CODE = CommandNeed("code")


class Context(NamedTuple):
    command: Command
    machine: Machine
    # Those that the program gets.
    variables: Mapping[str, Word]
    # The program as it was written, perhaps with its folder.
    program: str
    # The paths that earlier commands of the script write.
    written: Set[str]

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
        """Return the text of a tool's file: one in the home folder, or the project's nearest."""
        if name.startswith("~"):
            return self.text(self.path(name))
        folder = self.folder_with(name)
        return folder and self.text(child(folder, name))
