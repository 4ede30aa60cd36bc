"""The smallest setting that gives a command what it lacks."""

from codex_guide.model.edit import Edit, Keys, spelt
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, is_within, parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.programs.context import CommandNeed
from codex_guide.model.release.schema import PROXY, WORKSPACE_TABLE
from codex_guide.model.verdict import Reason, because


def fix_for(policy: Policy, need: CommandNeed, cause: Reason) -> Reason | None:
    """Return None where the cause names the setting already."""
    if need.verb == "socket" and cause.code == "network.socket":
        # With any denial, an approved command gets more folders, but no socket.
        is_held = policy.sandbox.filesystem.denials or not _can_ask(policy)
        return because("fix.own-terminal") if is_held else because("fix.socket")
    if need.verb == "dial":
        return because("fix.ssh")
    if cause.code == "domain.unlisted":
        return _with_setting(because("fix.domain"), _domain(policy, need.target), "allow")
    if cause.code == "network.off":
        return _network(policy, need)
    if cause.code == "path.root-missing":
        return because("fix.create", path=cause.params["root"])
    if cause.code == "path.protected" and cause.params["entry"].endswith(".git"):
        return because("fix.git")
    return _folder(policy, need) if cause.code == "path.outside" else None


def _can_ask(policy: Policy) -> bool:
    return policy.approvals.refusal("sandbox_approval") is None


def _mode(policy: Policy) -> Reason:
    if policy.sandbox.is_profile:
        return _with_setting(because("fix.mode"), ("default_permissions",), ":workspace")
    return _with_setting(because("fix.mode"), ("sandbox_mode",), "workspace-write")


def _own_profile(policy: Policy) -> str | None:
    name = str(policy.sandbox.choice.value)
    return name if policy.sandbox.is_profile and not name.startswith(":") else None


def _has_no_table(policy: Policy) -> bool:
    """Whether neither a profile of the user's nor `sandbox_workspace_write` is in force."""
    return not _own_profile(policy) and (
        policy.sandbox.is_profile or policy.sandbox.mode == "read-only"
    )


def _with_setting(fix: Reason, keys: Keys, value: object) -> Reason:
    table, setting = spelt(keys, value)
    params = fix.params | {"table": table, "setting": setting}
    return fix._replace(params=params, edit=Edit({keys: value}))


def _domain(policy: Policy, host: str) -> Keys:
    name = _own_profile(policy)
    return (*(("permissions", name, "network") if name else PROXY), "domains", host)


def _network(policy: Policy, need: CommandNeed) -> Reason:
    if _has_no_table(policy):
        return _mode(policy)
    name = _own_profile(policy)
    switch = (
        ("permissions", name, "network", "enabled") if name else (WORKSPACE_TABLE, "network_access")
    )
    if need.verb == "listen":
        return _with_setting(because("fix.listen"), switch, True)
    domain = _domain(policy, need.target)
    (table, setting), (hosts, host) = spelt(switch, True), spelt(domain, "allow")
    fix = because("fix.network", table=table, setting=setting, hosts=hosts, domain=host)
    edit = Edit({switch: True, (*PROXY, "enabled"): True, domain: "allow"})
    return fix._replace(edit=edit)


def folder_to_open(machine: Machine, need: CommandNeed) -> str:
    """Return the narrowest folder that serves a need. It may not exist."""
    if need.verb in ("cache", "prime", "make", "scratch"):
        return need.target
    # Removing a name takes its folder.
    is_removal = need.verb in ("move", "remove", "discard", "link")
    is_folder = machine.disk.kind(need.target) == "folder"
    return need.target if is_folder and not is_removal else parent(need.target)


def _folder(policy: Policy, need: CommandNeed) -> Reason:
    machine, name = policy.machine, _own_profile(policy)
    is_workspace = is_within(need.target, machine.cwd) or is_within(need.target, "/tmp")
    if _has_no_table(policy) and is_workspace:
        return _mode(policy)
    path = folder_to_open(machine, need)
    # A root must be a folder that exists.
    if need.verb != "cache":
        path = next(above for above in ancestors(path) if machine.disk.kind(above) == "folder")
    if is_within(machine.home, path):
        return because("fix.approve") if _can_ask(policy) else because("fix.own-terminal")
    shown = (
        "~" + path.removeprefix(machine.home)
        if is_within(path, machine.home)
        else machine.show(path)
    )
    if name:
        entry = ("permissions", name, "filesystem", shown)
        return _with_setting(because("fix.folder", path=shown), entry, "write")
    if _has_no_table(policy):
        return _mode(policy)
    # A second `writable_roots` would be a duplicate key, so the fix gives the whole list.
    keys = (WORKSPACE_TABLE, "writable_roots")
    roots = [*policy.stack.config.get(*keys, default=()), shown]
    return _with_setting(because("fix.folder", path=shown), keys, roots)
