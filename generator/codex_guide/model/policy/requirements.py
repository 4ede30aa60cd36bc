"""The administrator's limits: requirements.toml, and what managed_config.toml implies.

Follows config/src/config_requirements.rs, and loader/mod.rs for managed_config.toml.
"""

from typing import Any

from codex_guide.model.config.layers import UNSET, Layer, Layers, Setting
from codex_guide.model.config.loader import read_layer
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.mistakes import Report
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.release.coverage import COVERED_REQUIREMENTS
from codex_guide.model.release.schema import ALIASES, MANAGED_NETWORK, REQUIREMENTS, TABLE_ALIASES
from codex_guide.model.syntax.wildcards import glob_matches, has_glob
from codex_guide.model.verdict import InvalidError

_NEVER_EMPTY = (
    "allowed_approval_policies",
    "allowed_approvals_reviewers",
    "rules.prefix_rules",
    "windows.allowed_sandbox_implementations",
)
_OPTIONAL_GRANULAR = {"request_permissions": False, "skill_approval": False}


def read_requirements(machine: Machine, report: Report) -> list[Layer]:
    path = child(machine.system_folder, "requirements.toml")
    return read_layer(machine, "requirements", path, report)


def load_requirements(machine: Machine, config: Layers, report: Report) -> Layers:
    layers = read_requirements(machine, report)
    layers += [_as_requirements(layer) for layer in config.layers if layer.kind == "managed"]
    if not layers:
        return Layers(())
    as_written = Layers(layers).validated(REQUIREMENTS, report)
    as_written.require_coverage(COVERED_REQUIREMENTS, report)
    requirements = Layers([_without_aliases(layer, report) for layer in as_written.layers])
    for key in _NEVER_EMPTY:
        listed, place = requirements.setting(*key.split("."))
        if listed == []:
            report(InvalidError("requirements.empty", place, key=key))
    for key in ("description", "extends", "workspace_roots", "filesystem", "network"):
        if place := requirements.setting("permissions", "filesystem", key).location:
            report(InvalidError("config.unknown-key", place, key=f"permissions.filesystem.{key}"))
    place = requirements.setting(MANAGED_NETWORK, "allow_unix_sockets").location
    if place and requirements.get(MANAGED_NETWORK, "unix_sockets") is not None:
        report(
            InvalidError("config.conflict", place, key="allow_unix_sockets", other="unix_sockets")
        )
    modes = requirements.setting("allowed_sandbox_modes", default=["read-only"])
    if "read-only" not in modes.value:
        report(InvalidError("requirements.no-read-only", modes.location))
    return requirements


def _without_aliases(layer: Layer, report: Report) -> Layer:
    for alias, name in TABLE_ALIASES.items():
        if alias in layer.table and name in layer.table:
            place = layer.locate(alias)
            report(InvalidError("requirements.two-names", place, key=alias, other=name))
    table = {TABLE_ALIASES.get(key, key): value for key, value in layer.table.items()}
    return layer._replace(table=table)


def feature(config: Layers, requirements: Layers, *names: str) -> Setting:
    """Return a feature's setting, by its name or an older one. The requirements win.

    See core/src/config/managed_features.rs.
    """
    for layers in (requirements, config):
        for name in names:
            if layers.get("features", name) is not None:
                return layers.setting("features", name)
    return UNSET


def canonical(value: Any) -> Any:
    """Return an approval policy or a reviewer, without its aliases and with its defaults."""
    if isinstance(value, dict):
        return {"granular": _OPTIONAL_GRANULAR | value["granular"]}
    return ALIASES.get(value, value)


def within_limits(requirements: Layers, key: str, wanted: Setting) -> Setting:
    """Return the wanted value if the list under `key` has it, or else the list's first entry."""
    allowed = [canonical(value) for value in requirements.get(key, default=())]
    if not allowed or wanted.value in allowed:
        return wanted
    return Setting(allowed[0], requirements.locate(key))


def with_managed_denials(
    machine: Machine, requirements: Layers, filesystem: FileSystem
) -> FileSystem:
    """Add `deny_read`. A relative entry starts beside the requirements file, not in the project."""
    key = ("permissions", "filesystem", "deny_read")
    if not requirements.get(*key):
        return filesystem
    paths: dict[str, PathEntry] = {}
    globs: list[PathEntry] = []
    for index, text in enumerate(requirements.get(*key)):
        path = machine.path(text, machine.system_folder)
        entry = PathEntry(path, "deny", requirements.locate(*key, index), "managed")
        if has_glob(text):
            globs.append(entry)
        else:
            paths[path] = entry
    # Codex also opens the folder of its own helper programs.
    helpers = PathEntry(child(machine.codex_home, "tmp/arg0/codex"), "read")
    for entry in (*filesystem.entries.values(), helpers):
        if entry.access == "deny" or entry.origin != "listed":
            continue
        denials = [paths[above] for above in ancestors(entry.path) if above in paths]
        if entry is not helpers:
            denials += [glob for glob in globs if glob_matches(glob.path, entry.path)]
        if denials:
            place = entry.location or denials[0].location
            raise InvalidError("requirements.reopened", place, path=machine.show(entry.path))
    return filesystem.with_entries(paths.values(), globs)


def _as_requirements(managed: Layer) -> Layer:
    table = {}
    if policy := managed.table.get("approval_policy"):
        table["allowed_approval_policies"] = [policy]
    if reviewer := managed.table.get("approvals_reviewer"):
        table["allowed_approvals_reviewers"] = [reviewer, "user"]
    if mode := managed.table.get("sandbox_mode"):
        table["allowed_sandbox_modes"] = ["read-only", mode]
    return managed._replace(table=table)
