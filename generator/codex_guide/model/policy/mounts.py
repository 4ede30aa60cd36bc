"""The mounts that the Linux sandbox makes of a policy, in Codex's order.

They mostly give "the most specific entry wins". Where they do not, the mounts are what counts.
Follows `create_filesystem_args` in linux-sandbox/src/bwrap.rs.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from codex_guide.model.config.layers import Setting
from codex_guide.model.host.disk import Disk
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, is_within, parent
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.release.schema import PROTECTED_NAMES
from codex_guide.model.syntax.wildcards import glob_matches, matching_paths, split_glob
from codex_guide.model.verdict import Reason, UnknownError, because

# What a shell needs in order to start.
_RUNTIME = ("/bin/bash", "/usr/bin/bash", "/lib", "/lib64", "/usr/lib", "/usr/lib64")
# Where installers put Codex. The sandbox starts through Codex's own binary.
_INSTALLED = ("/usr/local/lib/codex", "/usr/local/lib/node_modules", "/usr/local/bin/codex")
_MAX_MATCHES = 8192


class Mount(NamedTuple):
    order: int
    entry: PathEntry
    # An empty file on the first missing part of a path, so that the path cannot be created.
    is_placeholder: bool = False


def mounts_on(machine: Machine, filesystem: FileSystem, landlock: Setting) -> "Mounts":
    tmpdir = machine.env.get("TMPDIR")
    # The helper takes the value as it is, and does not expand `~`.
    is_there = tmpdir and machine.disk.kind(machine.spelling.parse(tmpdir, machine.cwd)) == "folder"
    return _made_once(machine.disk, filesystem, landlock, None if is_there else tmpdir)


class Mounts:
    def __init__(
        self, disk: Disk, filesystem: FileSystem, landlock: Setting, absent_tmpdir: str | None
    ) -> None:
        self._disk = disk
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
        self._above_roots = {above for root in self._roots for above in ancestors(root)}
        self._check_helper(landlock, absent_tmpdir)
        self._check_globs()
        self._mount_all()

    def _check_helper(self, landlock: Setting, absent_tmpdir: str | None) -> None:
        """Check what stops Codex's sandbox helper before it mounts anything.

        See linux-sandbox/src/linux_run_main.rs.
        """
        if landlock.value and self._filesystem.writes_everywhere:
            raise UnknownError("unmodelled.setting", landlock.location, key="use_legacy_landlock")
        if landlock.value:
            self._fail(because("sandbox.landlock", landlock.location))
        if absent_tmpdir is not None and not self._filesystem.writes_everywhere:
            self._fail(because("sandbox.no-tmpdir", path=absent_tmpdir))

    def _check_globs(self) -> None:
        """Codex lists the matching files before each command, and gives up on too many."""
        matches: set[str] = set()
        for glob in self._filesystem.globs:
            folder, rest = split_glob(glob.path)
            if folder == "/":
                self._fail(because("sandbox.root-glob", glob.location, pattern=glob.path))
                continue
            files = self._disk.files_below(folder, self._filesystem.scan_depth)
            found = [child(folder, name) for name in matching_paths(rest, files)]
            if found:
                self._require_no_link(glob, folder)
            matches.update(found)
            if len(matches) > _MAX_MATCHES:
                self._fail(because("sandbox.many-matches", glob.location, limit=str(_MAX_MATCHES)))

    def has_runtime(self) -> bool:
        if self._filesystem.reads_everywhere:
            return True
        for entry in map(self._filesystem.entry_for, _INSTALLED):
            if entry and entry.access == "deny" and entry.path != "/":
                raise UnknownError("unmodelled.installed", entry.location)
        entries = map(self._filesystem.entry_for, _RUNTIME)
        if not all(entry and entry.access != "deny" for entry in entries):
            return False
        # A listed folder is mounted at its real place. Where `/lib` is a link into `/usr`, as on
        # today's distributions, the link itself is then missing, and no program can load.
        has_links = any(entry.origin == "minimal" for entry in self._filesystem.entries.values())
        if has_links or "/" in self._filesystem.entries:
            return True
        if self._disk.kind("/lib") and not self._disk.is_link("/lib"):
            raise UnknownError("unmodelled.setting", key="/lib")
        return False

    def covering(self, real: str) -> Mount | None:
        """Return the last mount on the path or above it."""
        last = None
        for above in ancestors(real):
            mount = self._mounts.get(above)
            if mount and (last is None or mount.order > last.order):
                last = mount
        return last

    def glob_for(self, real: str, at_any_depth: bool = False) -> PathEntry | None:
        """A pattern is expanded once, to the files that exist when the command starts."""
        depth = None if at_any_depth else self._filesystem.scan_depth
        for glob in self._filesystem.globs:
            folder, rest = split_glob(glob.path)
            folder = self._disk.real(folder)
            relative = real[len(folder) :].lstrip("/")
            in_reach = is_within(real, folder) and (depth is None or relative.count("/") < depth)
            if in_reach and relative and glob_matches(rest, relative):
                return glob
        return None

    def _mount_all(self) -> None:
        """A later mount hides an earlier one."""
        entries = sorted(self._filesystem.entries.values(), key=lambda entry: _depth(entry.path))
        limits = [entry for entry in entries if entry.access != "write"]
        inside: dict[str, list[PathEntry]] = {root: [] for root in self._roots}
        outside: list[PathEntry] = []
        for entry in limits:
            roots = self._roots_around(entry.path)
            for root in roots:
                inside[root].append(entry)
            if entry.access == "read":
                self._mount(self._disk.real(entry.path), entry)
            elif not roots and entry.path != "/":
                outside.append(entry)
        self._restrict_all(entry for entry in outside if entry.path in self._above_roots)
        for root in sorted(self._roots, key=_depth):
            self._mount(root, self._roots[root]._replace(path=root))
            self._restrict_all(self._protected(root))
            self._restrict_all(sorted(inside[root], key=lambda entry: entry.access == "deny"))
        self._restrict_all(entry for entry in outside if entry.path not in self._above_roots)

    def _restrict_all(self, entries: Iterable[PathEntry]) -> None:
        for entry in entries:
            self._restrict(entry)

    def _roots_around(self, path: str) -> set[str]:
        return self._roots.keys() & map(self._disk.real, ancestors(path))

    def _protected(self, root: str) -> Iterator[PathEntry]:
        if self._filesystem.writes_everywhere:
            return
        # In the lab, a file that is opened inside a protected folder gets no names of its own.
        protected = (each for each in ancestors(root) if each.rpartition("/")[2] in PROTECTED_NAMES)
        if (
            any(parent(each) in self._roots for each in protected)
            and self._disk.kind(root) == "file"
        ):
            return
        written = self._roots[root].path
        for name in PROTECTED_NAMES:
            own = self._filesystem.entries.get(path := child(written, name))
            if own is None or own.access == "deny":
                yield PathEntry(path, "read", None, "protected")

    def _restrict(self, entry: PathEntry) -> None:
        real = self._disk.real(entry.path)
        if real != entry.path and any(
            self._disk.is_link(above) and self._roots_around(parent(above))
            for above in ancestors(entry.path)
        ):
            self._fail(because("sandbox.writable-link", entry.location, path=entry.path))
        if not self._disk.kind(real):
            self._guard_absent(entry, real)
            return
        if entry.access == "deny":
            self._require_no_link(entry, entry.path)
        cover = self.covering(real)
        if cover and cover.entry.access == "deny" and real not in self._above_roots:
            self._clash(entry, cover.entry)
        self._mount(real, entry)
        if entry.access == "deny" and self._filesystem.globs:
            for name in self._disk.files_below(real, self._filesystem.scan_depth):
                path = child(real, name)
                if (glob := self.glob_for(path)) and path not in self._above_roots:
                    self._clash(glob, entry)

    def _require_no_link(self, denial: PathEntry, path: str) -> None:
        """Codex hands bubblewrap the path as written, which mounts only through a relative link.

        A `Disk` does not tell the two kinds apart. Inside a writable root, Codex resolves the link.
        """
        real = self._disk.real(path)
        if real == path or self.mount_failure:
            return
        if not any(is_within(path, root.path) for root in self._roots.values()):
            raise UnknownError("unmodelled.linked-deny", denial.location, path=path, real=real)

    def _guard_absent(self, entry: PathEntry, real: str) -> None:
        if self._roots.keys().isdisjoint(ancestors(real)):
            return
        missing, present = real, parent(real)
        while present not in self._roots and not self._disk.kind(present):
            missing, present = present, parent(present)
        is_folder = entry.access == "read" and missing.rpartition("/")[2] in PROTECTED_NAMES
        cover = self.covering(missing)
        if self._disk.kind(present) == "file":
            self._fail(because("sandbox.below-file", entry.location, path=present))
        elif cover and cover.entry.access != "write" and not is_folder:
            if cover.is_placeholder and not self.mount_failure:
                self.failure_looks_denied = False
            if entry.origin == "protected":
                self._fail(because("sandbox.absent-root", entry.location, path=parent(real)))
            self._clash(entry, cover.entry)
        self._mount(missing, entry, is_placeholder=not is_folder)

    def _mount(self, path: str, entry: PathEntry, is_placeholder: bool = False) -> None:
        self._count += 1
        self._mounts[path] = Mount(self._count, entry, is_placeholder)

    def _clash(self, entry: PathEntry, other: PathEntry) -> None:
        is_nested_denial = entry.access == other.access == "deny" and self._disk.kind(other.path)
        if is_nested_denial and self._roots_around(other.path):
            # The confirmed releases differ here.
            raise UnknownError("unmodelled.nested-deny", entry.location, other=other.path)
        self._fail(because("sandbox.clash", entry.location, path=entry.path, other=other.path))

    def _fail(self, reason: Reason) -> None:
        self.mount_failure = self.mount_failure or reason


# Many actions are judged under one policy, on one disk.
_made_once = lru_cache(maxsize=8)(Mounts)


def _depth(path: str) -> int:
    return path.rstrip("/").count("/")
