"""What the sandbox does to a read or a write. On Linux that follows from what it mounts."""

from collections.abc import Iterator

from codex_guide.model.config.layers import Setting
from codex_guide.model.decide.confinement import Effect
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, is_within, parent
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.policy.mounts import mounts_on
from codex_guide.model.release.schema import PROTECTED_NAMES
from codex_guide.model.syntax.wildcards import glob_matches, has_glob
from codex_guide.model.verdict import Reason, UnknownError, because

_ALWAYS_THERE = ("root", "temporary")
_SHOWN_DENIALS = 6


def explain_entry(machine: Machine, entry: PathEntry | None, path: str, writing: bool) -> Effect:
    """Word what the governing entry means for a path."""
    shown = machine.show(path)
    if entry is None:
        return Effect(False, because("path.unlisted", path=shown))
    place, root = entry.location, machine.show(entry.path)
    if entry.access != "deny" and not writing:
        return Effect(True, because("path.readable", place, path=shown))
    if entry.access == "write" and entry.path == "/":
        return Effect(True, because("path.anywhere", place, path=shown))
    if entry.access == "write":
        return Effect(True, because("path.writable", place, path=shown, root=root))
    if entry.origin == "odd-root":
        reason = because("sandbox.odd-root", place, path=root)
    elif entry.access == "deny":
        reason = because("path.denied", place, path=shown, entry=root)
    elif entry.origin == "protected":
        reason = because("path.protected", path=shown, entry=root)
    elif entry.origin == "root":
        reason = because("path.outside", path=shown)
    else:
        reason = because("path.read-only", place, path=shown, entry=root)
    return Effect(False, reason, looks_denied=True)


class SandboxView:
    """The file system as a sandboxed command finds it. As it stands, on Windows.

    There it follows windows-sandbox-rs/src/allow.rs.
    """

    def __init__(self, machine: Machine, filesystem: FileSystem) -> None:
        self._machine = machine
        self._disk = machine.disk
        self._filesystem = filesystem
        # Why the sandbox cannot be built, if it cannot.
        self.mount_failure: Reason | None = None
        self.failure_looks_denied = False

    @property
    def start_failure(self) -> Reason | None:
        """Why no command at all can start in this sandbox."""
        return self.mount_failure

    def read(self, path: str) -> Effect:
        real = self._disk.real(path)
        return explain_entry(self._machine, self._entry(real, exists=True), real, writing=False)

    def write(self, path: str) -> Effect:
        real = self._disk.real(path)
        if real == "/dev/null":
            return Effect(True, because("path.null-device"))
        entry = self._entry(real, exists=self._disk.kind(real) == "file")
        return explain_entry(self._machine, entry, real, writing=True)

    def remove(self, path: str) -> Effect:
        real = self._last_link(path)
        return explain_entry(self._machine, self._entry(real, exists=True), real, writing=True)

    def surprises(self, path: str, writing: bool, effect: Effect) -> Iterator[Reason]:
        """Yield why a path may fare otherwise than its name suggests.

        None of these decides anything.
        """
        real, show = self._disk.real(path), self._machine.show
        if any(map(self._disk.is_link, ancestors(path))):
            yield because("path.through-link", path=show(path), real=show(real))
        if effect.succeeds:
            yield from self._missed_denials(real, writing)
        if effect.reason.code == "path.writable" and (root := self._filesystem.entry_for(real)):
            yield from self._wide_root(root, real)

    def _missed_denials(self, real: str, writing: bool) -> Iterator[Reason]:
        denials = [e for e in self._filesystem.denials if e not in self._filesystem.idle_denials]
        if denials and not writing and not self._is_under_a_denial(real):
            names = [self._machine.show(denial.path) for denial in denials]
            shown = names[:_SHOWN_DENIALS] + (["…"] if len(names) > _SHOWN_DENIALS else [])
            yield because(
                "path.not-denied", path=self._machine.show(real), entries=", ".join(shown)
            )

    def _wide_root(self, root: PathEntry, real: str) -> Iterator[Reason]:
        machine, tmpdir = self._machine, self._machine.env.get("TMPDIR")
        if tmpdir and root.origin == "temporary" and root.path == machine.path(tmpdir, machine.cwd):
            yield because("path.tmpdir-root", root=machine.show(root.path))
        deeper = real.removeprefix(root.path).strip("/").split("/")[1:]
        if name := next((name for name in deeper if name in PROTECTED_NAMES), None):
            yield because("path.not-protected", name=name, root=machine.show(root.path))

    def _is_under_a_denial(self, real: str) -> bool:
        denied = [self._disk.real(denial.path) for denial in self._filesystem.denials]
        patterns = list(filter(has_glob, denied))
        return any(
            above in denied or any(glob_matches(pattern, above) for pattern in patterns)
            for above in ancestors(real)
        )

    def _last_link(self, path: str) -> str:
        """Resolve all but the last name: removing a link leaves its target alone."""
        return child(self._disk.real(parent(path)), path.rpartition("/")[2])

    def _entry(self, real: str, exists: bool) -> PathEntry | None:
        # Whether a denial holds depends on the backend, and on how the file is read.
        if self._is_under_a_denial(real):
            raise self._machine.not_established()
        entries = [
            e._replace(path=self._disk.real(e.path)) for e in self._filesystem.entries.values()
        ]
        resolved = FileSystem(entries)
        entry = resolved.entry_for(real)
        # Windows opens or guards a path with an access list, which an absent path cannot carry.
        if entry is None or not (entry.origin in _ALWAYS_THERE or self._disk.kind(entry.path)):
            raise self._machine.not_established()
        return entry


class LinuxView(SandboxView):
    """What the mounts of linux-sandbox/src/bwrap.rs leave a command."""

    def __init__(self, machine: Machine, filesystem: FileSystem, landlock: Setting) -> None:
        super().__init__(machine, filesystem)
        self._mounts = mounts_on(machine, filesystem, landlock)
        self.mount_failure = self._mounts.mount_failure
        self.failure_looks_denied = bool(self.mount_failure) and self._mounts.failure_looks_denied

    @property
    def start_failure(self) -> Reason | None:
        if self.mount_failure or self._mounts.has_runtime():
            return self.mount_failure
        return because("sandbox.no-runtime")

    def read(self, path: str) -> Effect:
        self._require_no_moved_mount(path)
        return self._hidden_link(path) or super().read(path)

    def write(self, path: str) -> Effect:
        if hidden := self._hidden_link(path):
            return hidden
        real = self._disk.real(path)
        mount = self._mounts.covering(real)
        if mount and mount.is_placeholder and mount.entry.path != real:
            reason = because("path.placeholder", mount.entry.location, path=mount.entry.path)
            return Effect(False, reason, looks_denied=self._disk.kind(parent(real)) is not None)
        effect = super().write(path)
        wanted = self._filesystem.entry_for(path)
        if wanted and wanted.access == "write" and not effect.succeeds:
            reason = because("path.root-missing", wanted.location, root=wanted.path)
            return effect if self._disk.kind(wanted.path) else effect._replace(reason=reason)
        return effect

    def remove(self, path: str) -> Effect:
        if hidden := self._hidden_link(parent(path)):
            return hidden
        effect = super().remove(path)
        real = self._last_link(path)
        entry = self._entry(real, exists=True)
        if entry is None or entry.path != real:
            return effect
        folder = self._entry(parent(real), exists=False)
        looks_denied = folder is None or folder.access != "write"
        busy = because("path.mounted", entry.location, path=real)
        return Effect(False, busy if effect.succeeds else effect.reason, looks_denied)

    def surprises(self, path: str, writing: bool, effect: Effect) -> Iterator[Reason]:
        if not self._hidden_link(path):
            yield from super().surprises(path, writing, effect)

    def _hidden_link(self, path: str) -> Effect | None:
        """A link leads nowhere if its own folder is hidden, or was never mounted."""
        if self._disk.real(path) == path:
            return None
        for link in filter(self._disk.is_link, ancestors(path)):
            mount = self._mounts.covering(self._last_link(link))
            if mount and mount.entry.access == "deny":
                return explain_entry(self._machine, mount.entry, link, writing=False)
            # Codex puts back the system's links, such as `/lib`.
            own = self._filesystem.entry_for(link)
            if not mount and not (own and own.access == "read"):
                return explain_entry(self._machine, None, link, writing=False)
        return None

    def _require_no_moved_mount(self, path: str) -> None:
        """A readable link is mounted under its own name, and `Mounts` keeps only the real one."""
        if self._mounts.covering("/"):
            return
        real = self._disk.real(path)
        for entry in self._filesystem.entries.values():
            target = self._disk.real(entry.path)
            is_moved = (entry.access, entry.origin) == ("read", "listed") and target != entry.path
            if is_moved and is_within(real, target):
                raise UnknownError("unmodelled.setting", entry.location, key=entry.path)

    def _missed_denials(self, real: str, writing: bool) -> Iterator[Reason]:
        yield from super()._missed_denials(real, writing)
        depth = str(self._filesystem.scan_depth)
        if glob := self._mounts.glob_for(real):
            yield because("path.after-scan", glob.location, pattern=glob.path)
        elif glob := self._mounts.glob_for(real, at_any_depth=True):
            yield because("path.below-scan", glob.location, pattern=glob.path, depth=depth)

    def _entry(self, real: str, exists: bool) -> PathEntry | None:
        if exists and (glob := self._mounts.glob_for(real)):
            return glob
        mount = self._mounts.covering(real)
        return mount.entry if mount else None
