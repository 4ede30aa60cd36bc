"""Read the acceptances of the needs files that count for an audit."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from codex_guide.advice.audit.accepting import Acceptance
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.message import Message, message
from codex_guide.model.verdict import NoVerdictError
from codex_guide.workspace.workspace import Startup


class Acceptances:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._in_folder = cache(self._read)
        # Which files accept nothing, and why.
        self.notes: list[Message] = []

    def beside(self, way: Finding) -> Sequence[Acceptance]:
        """Return those of the `.codex` folder that holds the finding's line."""
        path = self._machine.path(file_of(way.location) or ".", self._machine.cwd)
        folder = next((each for each in ancestors(path) if each.endswith("/.codex")), None)
        return self._in_folder(folder) if folder else []

    def in_force(self, startup: Startup) -> Callable[[Finding], Sequence[Acceptance]]:
        """Return what gives, for any finding, the reader's own and a trusted project's."""
        every = cache(partial(self._trusted, startup))
        return lambda _: every()

    def _trusted(self, startup: Startup) -> Sequence[Acceptance]:
        """An untrusted project's are left out, since it could hide its own findings."""
        machine = self._machine
        stack = startup.policy.stack if startup.policy else None
        for folder in stack.skipped_folders if stack else ():
            if self._in_folder(folder):
                self.notes.append(message("audit.untrusted-file", folder=machine.show(folder)))
        folders = (machine.codex_home, *(stack.project_folders if stack else ()))
        return [each for folder in folders for each in self._in_folder(folder)]

    def _read(self, folder: str) -> Sequence[Acceptance]:
        path = child(folder, "needs.toml")
        if not self._machine.disk.kind(path):
            return []
        # Imported late: most folders have no such file.
        from codex_guide.advice.needs.need import NeedsError
        from codex_guide.advice.needs.needs_file import read_needs_file

        file = self._machine.show(path)
        try:
            return read_needs_file(self._machine.disk.read(path), file).acceptances
        except (NeedsError, NoVerdictError):
            self.notes.append(message("audit.broken-file", file=file))
            return []
