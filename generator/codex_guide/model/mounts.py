"""The mounts that the Linux sandbox makes of a policy, in Codex's order.

They mostly give "the most specific entry wins". Where they do not, the mounts are what counts.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from codex_guide.model.filesystem import Entry, FileSystem
from codex_guide.model.machine import Machine
from codex_guide.model.paths import ancestors, child, is_within, parent
from codex_guide.model.schema import PROTECTED_NAMES
from codex_guide.model.verdict import Reason, because
from codex_guide.model.wildcards import glob_matches, split_glob

_SHELL_FOLDERS = ("/usr/bin", "/bin", "/lib")
# How much of a denied folder is searched for a second denial inside it.
_MAX_SEARCHED = 2000


class Mount(NamedTuple):
    order: int
    entry: Entry
    # An empty file on the first missing part of a path, so that the path cannot be created.
    is_placeholder: bool = False


class Mounts:
    def __init__(self, machine: Machine, filesystem: FileSystem) -> None:
        self._machine = machine
        self._disk = machine.disk
        self._filesystem = filesystem
        self._mounts: dict[str, Mount] = {}
        self._count = 0
        # Why the sandbox cannot be built, if it cannot.
        self.mount_failure: Reason | None = None
        # Most such failures print words that Codex takes for a denial.
        self.failure_looks_denied = True
        self._roots = {
            self._disk.real(entry.path): entry
            for entry in filesystem.writable_roots()
            if self._disk.kind(entry.path)
        }
        for glob in filesystem.globs:
            if split_glob(glob.path)[0] == "/":
                self._fail(because("sandbox.root-glob", glob.location, pattern=glob.path))
        self._mount_all()

    @cached_property
    def _above_roots(self) -> set[str]:
        return {above for root in self._roots for above in ancestors(root)}

    def has_runtime(self) -> bool:
        if self._filesystem.reads_everywhere:
            return True
        covers = (self.covering(self._disk.real(folder)) for folder in _SHELL_FOLDERS)
        return all(cover and cover.entry.access != "deny" for cover in covers)

    def covering(self, real: str) -> Mount | None:
        """The last mount on the path or above it."""
        found = [self._mounts[above] for above in ancestors(real) if above in self._mounts]
        return max(found, default=None)

    def glob_for(self, real: str) -> Entry | None:
        """A pattern is expanded once, to the files that exist when the command starts."""
        depth = self._filesystem.scan_depth
        for glob in self._filesystem.globs:
            folder, rest = split_glob(glob.path)
            folder = self._disk.real(folder)
            relative = real[len(folder) :].lstrip("/")
            in_reach = is_within(real, folder) and (depth is None or relative.count("/") < depth)
            if in_reach and relative and glob_matches(rest, relative):
                return glob
        return None

    def _mount_all(self) -> None:
        limits = [entry for entry in self._filesystem.entries.values() if entry.access != "write"]
        limits.sort(key=lambda entry: entry.path.rstrip("/").count("/"))
        inside: dict[str, list[Entry]] = {root: [] for root in self._roots}
        outside = []
        for entry in limits:
            homes = self._roots_around(entry.path) if self._roots else ()
            for root in homes:
                inside[root].append(entry)
            if entry.access == "read":
                self._mount(self._disk.real(entry.path), entry)
            elif not homes and entry.path != "/":
                outside.append(entry)
        for entry in outside:
            if entry.path in self._above_roots:
                self._restrict(entry)
        for root in sorted(self._roots, key=lambda path: path.rstrip("/").count("/")):
            self._mount(root, self._roots[root]._replace(path=root))
            is_simple = root == self._roots[root].path and self._disk.kind(root) == "folder"
            for entry in self._protected(root):
                # Directly under a fresh mount, only a link can get in the way.
                if is_simple and not self._disk.is_link(entry.path):
                    self._mount(entry.path, entry)
                else:
                    self._restrict(entry)
            for entry in sorted(inside[root], key=_is_denial):
                self._restrict(entry)
        for entry in outside:
            if entry.path not in self._above_roots:
                self._restrict(entry)

    def _roots_around(self, path: str) -> set[str]:
        return {real for real in map(self._disk.real, ancestors(path)) if real in self._roots}

    def _protected(self, root: str) -> Iterator[Entry]:
        if self._filesystem.writes_everywhere:
            return
        written = self._roots[root].path
        for name in PROTECTED_NAMES:
            own = self._filesystem.entries.get(path := child(written, name))
            if own is None or own.access == "deny":
                yield Entry(path, "read", None, "protected")

    def _restrict(self, entry: Entry) -> None:
        real = self._disk.real(entry.path)
        if real != entry.path and any(
            self._disk.is_link(above) and self._roots_around(parent(above))
            for above in ancestors(entry.path)
        ):
            self._fail(because("sandbox.writable-link", entry.location, path=entry.path))
        if not self._disk.kind(real):
            self._guard_absent(entry, real)
            return
        cover = self.covering(real)
        if cover and cover.entry.access == "deny" and real not in self._above_roots:
            self._clash(entry, cover.entry)
        self._mount(real, entry)
        if entry.access == "deny" and self._filesystem.globs:
            for path in self._files_below(real):
                if (glob := self.glob_for(path)) and path not in self._above_roots:
                    self._clash(glob, entry)

    def _guard_absent(self, entry: Entry, real: str) -> None:
        missing = [above for above in ancestors(real) if not self._disk.kind(above)][-1]
        if not self._roots_around(parent(missing)):
            return
        is_folder = entry.access == "read" and missing.rpartition("/")[2] in PROTECTED_NAMES
        cover = self.covering(missing)
        if self._disk.kind(parent(missing)) == "file":
            self._fail(because("sandbox.below-file", entry.location, path=parent(missing)))
        elif cover and cover.entry.access != "write" and not is_folder:
            self.failure_looks_denied &= bool(self.mount_failure) or not cover.is_placeholder
            if entry.origin == "protected":
                self._fail(because("sandbox.absent-root", entry.location, path=parent(real)))
            self._clash(entry, cover.entry)
        self._mount(missing, entry, is_placeholder=not is_folder)

    def _files_below(self, folder: str) -> Iterator[str]:
        pending = [folder]
        for _ in range(_MAX_SEARCHED):
            if not pending:
                return
            path = pending.pop()
            if self._disk.kind(path) == "folder" and not self._disk.is_link(path):
                pending += [child(path, name) for name in self._disk.names(path)]
            elif path != folder:
                yield path

    def _mount(self, path: str, entry: Entry, is_placeholder: bool = False) -> None:
        self._count += 1
        self._mounts[path] = Mount(self._count, entry, is_placeholder)

    def _clash(self, entry: Entry, other: Entry) -> None:
        self._fail(because("sandbox.clash", entry.location, path=entry.path, other=other.path))

    def _fail(self, reason: Reason) -> None:
        self.mount_failure = self.mount_failure or reason


def _is_denial(entry: Entry) -> bool:
    return entry.access == "deny"
