"""Choose the sandbox: `sandbox_mode` or a permission profile, within the requirements.

Follows `load_config_with_layer_stack` in core/src/config/mod.rs.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from codex_guide.model.config.environment import as_commands_see_it, command_variable
from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.config.loader import Stack
from codex_guide.model.config.trust import git_pointer
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.mistakes import Report, stop
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.policy.profiles import (
    BUILT_IN_ENTRIES,
    BUILT_INS,
    Profile,
    compile_filesystem,
    profile_definitions,
    resolve_profile,
    written_root,
)
from codex_guide.model.policy.requirements import feature, with_managed_denials
from codex_guide.model.policy.windows import windows_backend
from codex_guide.model.release.options import BYPASS
from codex_guide.model.release.schema import PROTECTED_NAMES, WORKSPACE_TABLE
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.verdict import InvalidError, Location, Reason, UnknownError, because

FULL_ACCESS = "danger-full-access"


class Sandbox(NamedTuple):
    # A sandbox mode, or the name of a permission profile.
    choice: Setting
    is_profile: bool
    filesystem: FileSystem
    network: Setting
    profile: Profile
    # How the choice was made.
    notes: tuple[Reason, ...]
    # The sandbox that the requirements replaced with this one.
    replaces: "Sandbox | None" = None
    # The file system policy under Codex's own `TMPDIR`, where commands get another.
    own_filesystem: FileSystem | None = None

    @property
    def patch_filesystem(self) -> FileSystem:
        return self.own_filesystem or self.filesystem

    @property
    def is_off(self) -> bool:
        return bool(self.choice.value == (f":{FULL_ACCESS}" if self.is_profile else FULL_ACCESS))

    @property
    def uses_workspace_table(self) -> bool:
        return not self.is_profile and self.choice.value == "workspace-write"

    @property
    def mode(self) -> str:
        """The mode that requirements take it for."""
        if self.filesystem.writes_everywhere:
            return FULL_ACCESS
        return "workspace-write" if any(self.filesystem.writable_roots()) else "read-only"


def resolve_sandbox(
    machine: Machine,
    stack: Stack,
    requirements: Layers,
    flags: Flags,
    never_asks: bool,
    report: Report = stop,
) -> Sandbox:
    builder = _Builder(machine, stack, requirements, flags, report)
    wanted = builder.wanted()
    limit = _broken_limit(requirements, wanted.mode, machine.host_name)
    if limit and wanted.mode == FULL_ACCESS and never_asks:
        report(InvalidError("requirements.full-access-never", limit))
    own = builder.finish(wanted, limit)
    for_commands = as_commands_see_it(machine, stack.config)
    if for_commands is machine:
        return own
    # The requirements have been checked by now, and do not see this `TMPDIR`.
    builder = builder._replace(machine=for_commands)
    sandbox = builder.finish(builder.wanted(), limit)
    if sandbox.filesystem.entries == own.filesystem.entries:
        return own
    note = because("sandbox.tmpdir", command_variable(stack.config, "TMPDIR", None).location)
    return sandbox._replace(own_filesystem=own.filesystem, notes=(*sandbox.notes, note))


class _Builder(NamedTuple):
    machine: Machine
    stack: Stack
    requirements: Layers
    flags: Flags
    report: Report

    def wanted(self) -> Sandbox:
        config = self.stack.config
        definitions = profile_definitions(config, self.requirements, self.report)
        name = config.setting("default_permissions")
        if self.requirements.get("allowed_permission_profiles") is not None:
            used = _permitted_profile(self.requirements, definitions, name)
            notes = () if used is name else (because("requirements.profiles", used.location),)
            return self.from_profile(definitions, used, notes)
        if self.requirements.get("default_permissions") is not None:
            place = self.requirements.locate("default_permissions")
            raise InvalidError("requirements.default-without-list", place)
        if mode := self._chosen_mode():
            return self.from_mode(mode, tuple(self._notes_on(mode, name)))
        if name.value is not None:
            ignored = config.locate("sandbox_mode")
            notes = (because("profile.beats-mode", ignored),) if ignored else ()
            return self.from_profile(definitions, name, notes)
        if definitions.get("permissions"):
            raise InvalidError("profile.not-selected", definitions.locate("permissions"))
        trust = self.stack.trust
        if trust.value is None:
            return self.from_mode(Setting("read-only"), (because("sandbox.default-read-only"),))
        note = because("sandbox.default-workspace", trust.location)
        return self.from_mode(Setting("workspace-write", trust.location), (note,))

    def _notes_on(self, mode: Setting, profile: Setting) -> Iterator[Reason]:
        if profile.value is not None:
            yield because("profile.loses-to-mode", profile.location, name=profile.value)
        yield because("sandbox.mode", mode.location, mode=mode.value)
        lists = (WORKSPACE_TABLE, "writable_roots")
        for layer in (
            self.stack.config.setters(*lists)[1:] if mode.value == "workspace-write" else ()
        ):
            yield because("path.roots-replaced", layer.locate(*lists))

    def finish(self, sandbox: Sandbox, limit: Location | None) -> Sandbox:
        """Fall back to read-only if a limit is broken, and add what Codex always adds."""
        if limit:
            names = {"wanted": sandbox.choice.value, "used": "read-only"}
            notes = (*sandbox.notes, because("requirements.fallback", limit, **names))
            fallback = self.from_mode(Setting("read-only", limit), notes)
            kept = fallback.filesystem.with_denials_of(sandbox.filesystem)
            sandbox = fallback._replace(filesystem=kept, replaces=sandbox)
        filesystem = sandbox.filesystem.with_entries(_git_folders(self.machine, sandbox.filesystem))
        filesystem = filesystem.with_entries(self._memories(filesystem))
        filesystem = with_managed_denials(self.machine, self.requirements, filesystem)
        return sandbox._replace(filesystem=filesystem)

    def _memories(self, filesystem: FileSystem) -> list[PathEntry]:
        """With memories on, commands can read them under any profile."""
        config = self.stack.config
        is_on, place = feature(config, self.requirements, "memories", "memory_tool")
        if not (is_on and config.get("memories", "use_memories", default=True)):
            return []
        folder = child(self.machine.codex_home, "memories")
        opened = PathEntry(folder, "read", place)
        # Codex does not start if the requirements deny the folder.
        with_managed_denials(self.machine, self.requirements, FileSystem([opened]))
        entry = filesystem.entry_for(folder)
        return [opened] if entry is None or entry.access == "deny" else []

    def _chosen_mode(self) -> Setting | None:
        """Return the sandbox mode, unless a profile is named in the same layer or a higher one."""
        if self.flags.has(BYPASS):
            return Setting(FULL_ACCESS, Location(BYPASS))
        if mode := self.flags.value("--sandbox"):
            return Setting(mode, Location("--sandbox"))
        config = self.stack.config
        if any(layer.kind == "flags" for layer in config.setters("default_permissions")):
            return None
        for layer in reversed(config.layers):
            if "default_permissions" in layer.table:
                return None
            if "sandbox_mode" in layer.table:
                return config.setting("sandbox_mode")
        return None

    def from_mode(self, mode: Setting, notes: tuple[Reason, ...]) -> Sandbox:
        config = self.stack.config
        backend = windows_backend(self.machine, config, self.requirements)
        if mode.value == "workspace-write" and backend and backend.name == "none":
            backend.require_no_mxc()
            mode, notes = Setting("read-only"), (*notes, because("platform.windows-read-only"))
        network = Setting(mode.value == FULL_ACCESS, mode.location)
        table = {":root": "write" if mode.value == FULL_ACCESS else "read"}
        roots = self._runtime_roots()
        if mode.value == "workspace-write":
            network = config.setting(WORKSPACE_TABLE, "network_access", default=False)
            table = dict(BUILT_IN_ENTRIES[":workspace"])
            if config.get(WORKSPACE_TABLE, "exclude_slash_tmp"):
                del table[":slash_tmp"]
            if config.get(WORKSPACE_TABLE, "exclude_tmpdir_env_var"):
                del table[":tmpdir"]
            for layer in config.setters(WORKSPACE_TABLE, "writable_roots")[:1]:
                for index, text in enumerate(config.get(WORKSPACE_TABLE, "writable_roots")):
                    place = layer.locate(WORKSPACE_TABLE, "writable_roots", index)
                    roots.append(written_root(self.machine, text, layer.folder, place))
        filesystem = compile_filesystem(self.machine, Profile({"filesystem": table}), roots)
        if mode.value == "workspace-write":
            filesystem = filesystem.with_entries(_guards_of_absent_roots(self.machine, roots))
        return Sandbox(mode, False, filesystem, network, Profile({}), notes)

    def from_profile(
        self, definitions: Layers, name: Setting, notes: tuple[Reason, ...]
    ) -> Sandbox:
        notes = (*notes, because("profile.selected", name.location, name=name.value))
        if BUILT_INS.get(name.value) == FULL_ACCESS:
            unconfined = self.from_mode(Setting(FULL_ACCESS, name.location), notes)
            return unconfined._replace(choice=name, is_profile=True)
        profile = resolve_profile(definitions, name, self.report)
        roots = self._runtime_roots()
        for text, is_enabled in profile.get("workspace_roots", default={}).items():
            if is_enabled:
                place = profile.locate("workspace_roots", text)
                roots.append(written_root(self.machine, text, self.machine.cwd, place))
        network = profile.setting("network", "enabled", default=False)
        filesystem = compile_filesystem(self.machine, profile, roots, self.report)
        return Sandbox(name, True, filesystem, network, profile, notes)

    def _runtime_roots(self) -> list[PathEntry]:
        cwd = self.machine.cwd
        texts = self.flags.given.get("--add-dir", ())
        added = [written_root(self.machine, text, cwd, Location("--add-dir")) for text in texts]
        return [root._replace(origin="workspace") for root in (PathEntry(cwd, "write"), *added)]


def _permitted_profile(requirements: Layers, definitions: Layers, wanted: Setting) -> Setting:
    allowed, place = requirements.setting("allowed_permission_profiles")
    for name in allowed:
        if name not in BUILT_INS and definitions.get("permissions", name) is None:
            raise InvalidError("profile.undefined", place, name=name)
    default = requirements.setting("default_permissions")
    if default.value is None and allowed.get(":read-only"):
        default = Setting(":workspace", place)
    if not allowed.get(default.value):
        raise InvalidError("requirements.no-default-profile", default.location or place)
    return wanted if allowed.get(wanted.value) else default


def _broken_limit(requirements: Layers, mode: str, host_name: str | None) -> Location | None:
    """Return the requirement that rules the mode out, if any."""
    allowed, place = requirements.setting("allowed_sandbox_modes", default=[mode])
    for index, remote in enumerate(requirements.get("remote_sandbox_config", default=())):
        entry = requirements.locate("remote_sandbox_config", index)
        patterns = map(normalize_host, remote["hostname_patterns"])
        if any(fnmatchcase(host_name or "", text.replace("[", "[[]")) for text in patterns):
            allowed, place = remote["allowed_sandbox_modes"], entry
            break
        if host_name is None and (mode in remote["allowed_sandbox_modes"]) != (mode in allowed):
            raise UnknownError("unmodelled.host-name", entry)
    if mode not in allowed:
        return place
    deny_read = requirements.setting("permissions", "filesystem", "deny_read")
    return deny_read.location if deny_read.value and mode == FULL_ACCESS else None


def _guards_of_absent_roots(machine: Machine, roots: list[PathEntry]) -> Iterator[PathEntry]:
    """`workspace-write` guards the protected names even under a root that does not exist."""
    for root in roots:
        if machine.platform == "linux" and not machine.disk.kind(root.path):
            for name in PROTECTED_NAMES:
                yield PathEntry(child(root.path, name), "read", root.location, "protected")


def _git_folders(machine: Machine, filesystem: FileSystem) -> Iterator[PathEntry]:
    """What a root's `.git` file points to stays read-only, unless an entry names it exactly."""
    if filesystem.writes_everywhere:
        return
    for root in filesystem.writable_roots():
        target = git_pointer(machine, root.path)
        if target and machine.disk.kind(target) and target not in filesystem.entries:
            yield PathEntry(target, "read", None, "protected")
