"""Permission profiles: follow `extends`, and turn the tables into file system entries.

Follows core/src/config/permissions.rs.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_guide.model.config.layers import Layer, Layers, Setting, dig, merge
from codex_guide.model.disclosure import shown_name
from codex_guide.model.host.machine import Machine
from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.mistakes import Report, reporting, stop
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.policy.seatbelt_grants import SYSTEM_PATHS
from codex_guide.model.syntax.toml_file import Table
from codex_guide.model.syntax.wildcards import has_glob
from codex_guide.model.verdict import InvalidError, Location, UnknownError

# The built-in profiles, and the sandbox mode that each stands for.
BUILT_INS = {
    ":read-only": "read-only",
    ":workspace": "workspace-write",
    ":danger-full-access": "danger-full-access",
}
BUILT_IN_ENTRIES: dict[str, Table] = {
    ":read-only": {":root": "read"},
    ":workspace": {
        ":root": "read",
        ":workspace_roots": {".": "write"},
        ":slash_tmp": "write",
        ":tmpdir": "write",
    },
}
WORKSPACE_ROOTS = (":workspace_roots", ":project_roots")
SPECIAL_PATHS = (":root", ":minimal", ":tmpdir", ":slash_tmp", *WORKSPACE_ROOTS)
_SCAN_DEPTH = "glob_scan_max_depth"
_PATTERN_SYNTAX = re.compile(r"[*?\[\]{}\\]")
# What `:minimal` opens on Linux (linux-sandbox/src/bwrap.rs).
_RUNTIME_FOLDERS = ("/bin", "/sbin", "/usr", "/etc", "/lib", "/lib64", "/nix/store")


class Profile(NamedTuple):
    """A profile merged with its ancestors."""

    table: Table
    # The profile, then its ancestors.
    names: tuple[str, ...] = ()
    definitions: Layers = Layers(())

    def get(self, *path: str, default: Any = None) -> Any:
        value = dig(self.table, path)
        return default if value is None else value

    def locate(self, *path: str) -> Location | None:
        for name in self.names:
            if self.definitions.get("permissions", name, *path) is not None:
                return self.definitions.locate("permissions", name, *path)
        return None

    def setting(self, *path: str, default: Any) -> Setting:
        return Setting(self.get(*path, default=default), self.locate(*path))


def profile_definitions(config: Layers, requirements: Layers, report: Report = stop) -> Layers:
    """Return the `[permissions]` tables of config and requirements together."""
    layers: list[Layer] = [layer for layer in config.layers if "permissions" in layer.table]
    for layer in requirements.setters("permissions"):
        managed = {k: v for k, v in layer.table["permissions"].items() if k != "filesystem"}
        for name in managed:
            if config.get("permissions", name) is not None:
                report(InvalidError("profile.clash", config.locate("permissions", name), name=name))
        layers.append(layer._replace(table={"permissions": managed}))
    definitions = Layers(layers)
    for name in definitions.get("permissions", default=()):
        if name.startswith(":"):
            place = definitions.locate("permissions", name)
            report(InvalidError("profile.reserved", place, name=name))
    return definitions


def resolve_profile(definitions: Layers, chosen: Setting, report: Report) -> Profile:
    names: list[str] = []
    table: Table = {}
    name, place = chosen
    with reporting(report):
        while name is not None:
            own = _definition(definitions, name, place, descendants=names)
            names.append(name)
            table = merge(own, table, ("permissions", name))
            name, place = definitions.setting("permissions", name, "extends")
    return Profile(table, tuple(names), definitions)


def _definition(
    definitions: Layers, name: str, place: Location | None, descendants: list[str]
) -> Table:
    if name in descendants:
        raise InvalidError("profile.cycle", place, name=name)
    if len(descendants) > MAX_NESTING:
        raise UnknownError("limit.nesting", place, limit=str(MAX_NESTING))
    if name in BUILT_IN_ENTRIES:
        return {"filesystem": BUILT_IN_ENTRIES[name]}
    if name in BUILT_INS:
        raise InvalidError("profile.extends-full-access", place)
    own: Table | None = definitions.get("permissions", name)
    if own is None:
        raise InvalidError("profile.undefined", place, name=shown_name(name))
    return own


def written_root(machine: Machine, text: str, base: str, place: Location | None) -> PathEntry:
    path = machine.path(text, base)
    is_miscased = machine.platform == "windows" and machine.is_miscased(text, path)
    return PathEntry(path, "write", place, is_miscased=is_miscased)


def compile_filesystem(
    machine: Machine, profile: Profile, roots: list[PathEntry], report: Report = stop
) -> FileSystem:
    """Return a profile's file system.

    `roots` are the workspace roots; their `access` is not read.
    """
    depth = profile.get("filesystem", _SCAN_DEPTH)
    if depth is not None and depth < 1:
        report(InvalidError("profile.scan-depth", profile.locate("filesystem", _SCAN_DEPTH)))
    entries: list[PathEntry] = []
    globs: list[PathEntry] = []
    idle_denials: list[PathEntry] = []
    for written, subpath, last_key in _as_written(profile):
        with reporting(report):
            found = list(_entries(machine, roots, written, subpath))
            is_glob = written.access == "deny" and has_glob(last_key)
            for entry in found:
                (globs if is_glob and entry.origin != "odd-root" else entries).append(entry)
            if written.access == "deny" and not found:
                idle_denials.append(written)
    return FileSystem(entries, globs, depth, idle_denials)


def _as_written(profile: Profile) -> Iterator[tuple[PathEntry, str, str]]:
    """Yield each line of `filesystem`: its entry, its subpath, and the key before the `=`."""
    for key, value in profile.get("filesystem", default={}).items():
        if isinstance(value, dict):
            for subpath, word in value.items():
                place = profile.locate("filesystem", key, subpath)
                yield PathEntry(key, _access(word), place), subpath, subpath
        elif key != _SCAN_DEPTH:
            place = profile.locate("filesystem", key)
            yield PathEntry(key, _access(value), place), ".", key


def _access(word: str) -> str:
    return "deny" if word == "none" else word


def _entries(
    machine: Machine, roots: list[PathEntry], written: PathEntry, subpath: str
) -> Iterator[PathEntry]:
    key, access, place = written.path, written.access, written.location
    if access != "deny" and has_glob(key + subpath):
        key, subpath = key.removesuffix("/**"), subpath.removesuffix("/**")
        if has_glob(key.removeprefix("\\\\?\\")) or has_glob(subpath):
            raise InvalidError("profile.glob-needs-deny", place)
    if subpath != ".":
        names = subpath.split("/")
        if names[0] in ("", ".") or ".." in names:
            raise InvalidError("profile.bad-subpath", place, path=subpath)
        if key in SPECIAL_PATHS and key not in WORKSPACE_ROOTS:
            raise InvalidError("profile.no-subpaths", place, path=key)
    if key == ":minimal" and machine.platform == "macos":
        yield from _minimal_on_macos(written)
        return
    for base in _bases(machine, roots, key, place):
        is_pattern = access == "deny" and has_glob(subpath)
        if is_pattern and key in WORKSPACE_ROOTS and _PATTERN_SYNTAX.search(base.path):
            # The root's own name would be read as a pattern, so Codex denies all of it.
            yield PathEntry(base.path, "deny", place, "odd-root")
            continue
        path = base.path if subpath == "." else machine.spelling.parse(subpath, base.path)
        origin = "in-workspace" if base.origin == "workspace" and subpath != "." else base.origin
        yield PathEntry(path, access, place or base.location, origin, base.is_miscased)


def _minimal_on_macos(written: PathEntry) -> list[PathEntry]:
    """Return the entries for `:minimal`.

    On macOS it is only a switch: `write` opens no more than `read`, and `deny` closes nothing.

    See `include_platform_defaults` in protocol/src/permissions.rs.
    """
    paths = () if written.access == "deny" else SYSTEM_PATHS
    return [PathEntry(path, "read", written.location, "minimal") for path in paths]


def _bases(
    machine: Machine, roots: list[PathEntry], key: str, place: Location | None
) -> list[PathEntry]:
    """Return the folders that a key stands for.

    A special name that Codex does not know has none.
    """
    on_windows = machine.platform == "windows"
    if key in WORKSPACE_ROOTS:
        return roots
    if key == ":root":
        return [PathEntry("/", "", origin="root")]
    if key == ":minimal":
        return [PathEntry(folder, "", origin="minimal") for folder in _RUNTIME_FOLDERS]
    if key == ":slash_tmp":
        return [] if on_windows else [PathEntry("/tmp", "", origin="temporary")]
    if key == ":tmpdir":
        values = map(machine.env.get, ("TEMP", "TMP") if on_windows else ("TMPDIR",))
        return [
            PathEntry(machine.path(v, machine.cwd), "", origin="temporary") for v in values if v
        ]
    if key.startswith(":"):
        return []
    if not (machine.spelling.is_absolute(key) or machine.spelling.is_under_home(key)):
        raise InvalidError("profile.relative-path", place, path=key)
    return [written_root(machine, key, machine.cwd, place)]
