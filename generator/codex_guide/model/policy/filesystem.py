"""The file system policy: which paths may be read and written. The most specific entry wins.

Follows protocol/src/permissions.rs.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from codex_guide.model.host.paths import ancestors, child, parent
from codex_guide.model.release.schema import PROTECTED_NAMES
from codex_guide.model.verdict import Location

# Between entries for one path.
_PRECEDENCE = {"read": 0, "write": 1, "deny": 2}


class PathEntry(NamedTuple):
    path: str
    access: str
    location: Location | None = None
    # Where the path came from: `root`, `minimal`, `workspace`, `in-workspace`, `temporary`,
    # `listed`, `protected`, `managed` or `odd-root`.
    origin: str = "listed"
    # On Windows: the path was written in another letter case than the disk has.
    is_miscased: bool = False


def _rank(entry: PathEntry) -> tuple[int, bool]:
    return _PRECEDENCE[entry.access], entry.is_miscased


class FileSystem:
    def __init__(
        self,
        entries: Iterable[PathEntry],
        globs: Iterable[PathEntry] = (),
        scan_depth: int | None = None,
        idle_denials: Iterable[PathEntry] = (),
    ) -> None:
        self.entries: dict[str, PathEntry] = {}
        for entry in entries:
            rival = self.entries.get(entry.path)
            if rival is None or _rank(entry) > _rank(rival):
                self.entries[entry.path] = entry
        # Deny patterns, in `path`.
        self.globs = list(globs)
        self.scan_depth = scan_depth
        # Denials of special names that stand for no path. They still count as denials.
        self.idle_denials = list(idle_denials)

    def with_entries(
        self, entries: Iterable[PathEntry], globs: Iterable[PathEntry] = ()
    ) -> "FileSystem":
        entries, globs = list(entries), list(globs)
        if not (entries or globs):
            return self
        entries, globs = [*self.entries.values(), *entries], [*self.globs, *globs]
        return FileSystem(entries, globs, self.scan_depth, self.idle_denials)

    def with_denials_of(self, other: "FileSystem") -> "FileSystem":
        denied = (entry for entry in other.entries.values() if entry.access == "deny")
        return FileSystem(
            [*self.entries.values(), *denied], other.globs, other.scan_depth, other.idle_denials
        )

    @cached_property
    def denials(self) -> list[PathEntry]:
        """The entries that deny.

        With any, no command leaves the sandbox, since nothing else enforces them.
        """
        paths = [entry for entry in self.entries.values() if entry.access == "deny"]
        return paths + self.globs + self.idle_denials

    @property
    def reads_everywhere(self) -> bool:
        return "/" in self.entries and not self.denials

    @cached_property
    def writes_everywhere(self) -> bool:
        root = self.entries.get("/")
        return (
            root is not None
            and root.origin == "root"
            and not self.globs
            and all(e.access == "write" or e.origin == "minimal" for e in self.entries.values())
        )

    def writable_roots(self) -> Iterator[PathEntry]:
        return (entry for entry in self.entries.values() if entry.access == "write")

    def entry_for(self, path: str) -> PathEntry | None:
        """Return the entry that governs a path. Without one, the path cannot even be read."""
        protects = not self.writes_everywhere
        for above in ancestors(path):
            if entry := self.entries.get(above):
                return entry
            if protects and above.rpartition("/")[2] in PROTECTED_NAMES:
                root = self.entries.get(parent(above))
                if root and root.access == "write":
                    return PathEntry(above, "read", None, "protected")
        return None

    def protected_entries(self) -> list[PathEntry]:
        return [entry for root in self.writable_roots() for entry in self.protected_in(root)]

    def protected_in(self, root: PathEntry) -> list[PathEntry]:
        if self.writes_everywhere:
            return []
        paths = (child(root.path, name) for name in PROTECTED_NAMES)
        return [PathEntry(p, "read", None, "protected") for p in paths if p not in self.entries]
