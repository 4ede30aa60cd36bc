"""List what lies below a folder, to find the repositories and the secrets in it."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.verdict import UnknownError

MAX_LISTED = 200_000
# These hold most of a project's files, and none of its own.
_NOT_ENTERED = (".git", "node_modules", ".venv", "__pycache__")


class FolderTree(NamedTuple):
    # The folder that was listed, spelt for the reader.
    top: str
    # The hidden files and folders, the shallowest first.
    paths: list[str]
    is_whole: bool

    def require_whole(self) -> None:
        if not self.is_whole:
            raise UnknownError("limit.listed", path=self.top, limit=str(MAX_LISTED))


def folder_tree(machine: Machine, top: str) -> FolderTree:
    """List the hidden paths below `top`. Links give no access, so none is followed."""
    disk, pending, count = machine.disk, deque([top]), 0
    hidden: list[str] = []
    while pending and count <= MAX_LISTED:
        folder = pending.popleft()
        # What the reader cannot open, the agent cannot either.
        with suppress(UnknownError):
            names = disk.names(folder)
            count += len(names)
            hidden += sorted(child(folder, name) for name in names if name.startswith("."))
            inner = sorted(name for name in disk.subfolders(folder) if name not in _NOT_ENTERED)
            pending += (child(folder, name) for name in inner)
    return FolderTree(machine.show(top), hidden, not pending)
