"""Which Windows sandbox is in use, and the policies that it refuses to run under.

Follows core/src/windows_sandbox.rs and sandboxing/src/windows.rs.
"""

from typing import NamedTuple

from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.config.setting_checks import is_mxc_banned
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, parent
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.policy.requirements import feature
from codex_guide.model.verdict import Location, Reason, UnknownError, because

ELEVATED_CONFIG = '[windows]\nsandbox = "elevated"\n'
# Older ways to choose a sandbox. The first that is on wins.
_FEATURES = {
    "elevated_windows_sandbox": "elevated",
    "experimental_windows_sandbox": "unelevated",
    "enable_experimental_windows_sandbox": "unelevated",
}


class Backend(NamedTuple):
    # `elevated`, `unelevated`, `mxc` or `none`.
    name: str
    location: Location | None
    # With this on, Codex takes MXC instead if the machine has it, which no setting shows.
    prefers_mxc: Setting

    def require_no_mxc(self) -> None:
        """Raise `UnknownError` if Codex may take MXC, which would change the answer."""
        if self.prefers_mxc.value:
            raise UnknownError("unmodelled.mxc", self.prefers_mxc.location)


def windows_backend(machine: Machine, config: Layers, requirements: Layers) -> Backend | None:
    """Return the Windows sandbox that is selected, or None on other platforms."""
    if machine.platform != "windows":
        return None
    is_required, place = requirements.setting("windows", "require_mxc")
    if is_required:
        raise UnknownError("unmodelled.setting", place, key="windows.require_mxc")
    name, place = _chosen(config, requirements)
    allowed, limit = requirements.setting("windows", "allowed_sandbox_implementations")
    if allowed and name not in allowed:
        name, place = "elevated" if "elevated" in allowed else allowed[0], limit
    is_banned = is_mxc_banned(config, requirements)
    prefers_mxc = Setting(False) if is_banned else feature(config, requirements, "prefer_mxc")
    return Backend(name, place, prefers_mxc)


def _chosen(config: Layers, requirements: Layers) -> Setting:
    if config.get("windows", "sandbox"):
        return config.setting("windows", "sandbox")
    for key, name in _FEATURES.items():
        is_on, place = feature(config, requirements, key)
        if is_on:
            return Setting(name, place)
    return Setting("none")


def refusal(machine: Machine, backend: Backend, filesystem: FileSystem) -> Reason | None:
    """Return why the sandbox will not run anything.

    Without one, Codex tries `unelevated` for itself.
    """
    reason = _refusal_by_any(machine, filesystem)
    if backend.name != "elevated":
        reason = _refusal_by_unelevated(machine, filesystem) or reason
    if reason and backend.name == "mxc":
        raise machine.not_established()
    if reason:
        backend.require_no_mxc()
    return reason


def _refusal_by_any(machine: Machine, filesystem: FileSystem) -> Reason | None:
    drive = filesystem.entry_for("/" + machine.cwd.split("/")[1])
    if drive is None or drive.access == "deny":
        return because("sandbox.windows-needs-root", drive and drive.location)
    if filesystem.writes_everywhere:
        return because("sandbox.windows-whole-disk", drive.location)
    for root in filesystem.writable_roots():
        if _is_reopened(filesystem, root):
            path = machine.show(root.path)
            return because("sandbox.windows-reopened", root.location, path=path)
    return None


def _is_reopened(filesystem: FileSystem, root: PathEntry) -> bool:
    """Return whether the root lies in a closed part of another writable root."""
    above = map(filesystem.entry_for, ancestors(parent(root.path)))
    writable = [entry is not None and entry.access == "write" for entry in above]
    return False in writable and any(writable[writable.index(False) :])


def _refusal_by_unelevated(machine: Machine, filesystem: FileSystem) -> Reason | None:
    """Return why `unelevated` runs nothing, if so.

    It can only make the working folder writable, and more folders beside it.
    """
    if filesystem.denials:
        return because("sandbox.windows-denial", filesystem.denials[0].location)
    roots = [root for root in filesystem.writable_roots() if root.path != "/"]
    if roots and machine.cwd not in {root.path for root in roots}:
        # 0.173.0 refuses this, and 0.177.4 starts the command.
        raise machine.not_established()
    for root in roots:
        # Codex compares the path as written with the one that the disk gives back.
        if root.is_miscased:
            return because("sandbox.windows-case", root.location, path=machine.show(root.path))
    return None
