"""What the sandbox does to a read or a write. On Linux that follows from what it mounts."""

from collections.abc import Iterator
from typing import NamedTuple

from codex_guide.model.filesystem import Entry, FileSystem
from codex_guide.model.machine import Machine
from codex_guide.model.paths import ancestors, child, is_within, parent
from codex_guide.model.trust import git_pointer
from codex_guide.model.verdict import Reason, UnknownError, because
from codex_guide.model.wildcards import glob_matches, split_glob


class Effect(NamedTuple):
    """How one need of a command turns out."""

    succeeds: bool
    reason: Reason
    # Codex guesses from a command's output that the sandbox stopped it. Only then can it retry.
    looks_denied: bool = False


def explain_entry(machine: Machine, entry: Entry | None, path: str, writing: bool) -> Effect:
    """Word what the governing entry means for a path."""
    shown = machine.show(path)
    if entry is None:
        return Effect(False, because("path.unlisted", path=shown))
    place, root = entry.location, machine.show(entry.path)
    if entry.access == "deny":
        return Effect(False, because("path.denied", place, path=shown, entry=root), True)
    if not writing:
        return Effect(True, because("path.readable", place, path=shown))
    if entry.access == "write" and entry.path == "/":
        return Effect(True, because("path.anywhere", place, path=shown))
    if entry.access == "write":
        return Effect(True, because("path.writable", place, path=shown, root=root))
    if entry.origin == "protected":
        return Effect(False, because("path.protected", path=shown, entry=root), True)
    if entry.origin == "root":
        return Effect(False, because("path.outside", path=shown), True)
    return Effect(False, because("path.read-only", place, path=shown, entry=root), True)


class SandboxView:
    """The file system as a sandboxed command finds it."""

    def __init__(self, machine: Machine, policy: FileSystem) -> None:
        self._machine = machine
        self._policy = policy
        self._mounted = FileSystem(self._mounts(), policy.globs)

    def _mounts(self) -> Iterator[Entry]:
        disk = self._machine.disk
        for entry in self._policy.entries.values():
            real = entry._replace(path=disk.real(entry.path))
            if entry.access != "write":
                yield real
            elif disk.kind(real.path) or self._machine.platform != "linux":
                yield real
                target = git_pointer(self._machine, real.path)
                if target and disk.kind(target) and target not in self._policy.entries:
                    yield Entry(disk.real(target), "read", None, "protected")

    def start_failure(self) -> Reason | None:
        """Why no command at all can start in this sandbox."""
        if self._machine.platform != "linux":
            return None
        for glob in self._policy.globs:
            if split_glob(glob.path)[0] == "/":
                return because("sandbox.root-glob", glob.location, pattern=glob.path)
        for entry in (*self._policy.entries.values(), *self._policy.protected_entries()):
            if entry.access != "write" and self._crosses_writable_link(entry.path):
                return because("sandbox.writable-link", entry.location, path=entry.path)
        for folder in ("/usr/bin", "/bin", "/lib"):
            runtime = self._mounted.entry_for(self._machine.disk.real(folder))
            if runtime is None or runtime.access == "deny":
                return because("sandbox.no-runtime")
        return None

    def _crosses_writable_link(self, path: str) -> bool:
        disk = self._machine.disk
        return disk.real(path) != path and any(
            disk.is_link(above) and is_within(above, root.path)
            for above in ancestors(path)
            for root in self._mounted.writable_roots()
        )

    def read(self, path: str) -> Effect:
        real = self._machine.disk.real(path)
        return explain_entry(self._machine, self._entry(real, exists=True), real, writing=False)

    def write(self, path: str) -> Effect:
        disk = self._machine.disk
        real = disk.real(path)
        entry = self._entry(real, exists=disk.kind(real) is not None)
        effect = explain_entry(self._machine, entry, real, writing=True)
        if self._machine.platform != "linux":
            return effect
        if effect.succeeds:
            return self._placeholder_in_the_way(real) or effect
        wanted = self._policy.entry_for(path)
        if wanted and wanted.access == "write" and not disk.kind(wanted.path):
            reason = because("path.root-missing", wanted.location, root=wanted.path)
            return effect._replace(reason=reason)
        return effect

    def remove(self, path: str) -> Effect:
        """Unlink a name: that changes its folder, and does not follow a final link."""
        disk = self._machine.disk
        real = child(disk.real(parent(path)), path.rpartition("/")[2])
        entry = self._entry(real, exists=True)
        effect = explain_entry(self._machine, entry, real, writing=True)
        if entry and entry.path == real and self._machine.platform == "linux":
            folder = explain_entry(self._machine, self._entry(parent(real), True), real, True)
            reason = because("path.mounted", entry.location, path=real)
            return Effect(False, reason if effect.succeeds else effect.reason, not folder.succeeds)
        return effect

    def _entry(self, real: str, exists: bool) -> Entry | None:
        for glob in self._policy.globs:
            if self._glob_covers(glob.path, real, exists):
                return glob
        entry = self._mounted.entry_for(real)
        if self._machine.platform == "macos" and entry and entry.access != "deny":
            self._refuse_case_tricks(real)
        return entry

    def _glob_covers(self, pattern: str, real: str, exists: bool) -> bool:
        if self._machine.platform == "macos":
            return any(glob_matches(pattern, above) for above in ancestors(real))
        # Elsewhere a pattern is expanded once, to the files that exist when the command starts.
        folder, rest = split_glob(pattern)
        folder = self._machine.disk.real(folder)
        if not exists or real == folder or not is_within(real, folder):
            return False
        relative = real[len(folder) :].lstrip("/")
        depth = self._policy.scan_depth
        if depth is not None and relative.count("/") >= depth:
            return False
        return glob_matches(rest if "/" in rest else f"**/{rest}", relative)

    def _placeholder_in_the_way(self, real: str) -> Effect | None:
        """To guard an absent path, the sandbox puts an empty file on its first missing part."""
        disk = self._machine.disk
        missing = [above for above in ancestors(real) if not disk.kind(above)]
        for entry in self._mounted.entries.values() if missing else ():
            if entry.access != "write" and is_within(entry.path, missing[-1]):
                reason = because("path.placeholder", entry.location, path=missing[-1])
                return Effect(False, reason, looks_denied=missing[-1] == real)
        return None

    def _refuse_case_tricks(self, real: str) -> None:
        """Whether `.GIT` is `.git` depends on the volume."""
        for entry in (*self._mounted.entries.values(), *self._mounted.protected_entries()):
            if is_within(real.lower(), entry.path.lower()) and not is_within(real, entry.path):
                raise UnknownError("unmodelled.platform", platform="macOS")
