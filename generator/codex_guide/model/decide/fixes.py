"""The smallest setting that gives a command what it lacks."""

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, is_within, parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.programs.context import CommandNeed
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.model.verdict import Reason, because


def fix_for(policy: Policy, need: CommandNeed, cause: Reason) -> Reason | None:
    """None where the cause names the setting already."""
    if need.verb == "socket" and cause.code == "network.socket":
        return because("fix.socket")
    if need.verb == "dial":
        return because("fix.ssh")
    if cause.code == "domain.unlisted":
        return because("fix.domain", setting=_domain(policy, need.target))
    if cause.code == "network.off":
        return _network(policy, need)
    if cause.code == "path.root-missing":
        return because("fix.create", path=cause.params["root"])
    if cause.code == "path.protected" and cause.params["entry"].endswith(".git"):
        return because("fix.git")
    return _folder(policy, need) if cause.code == "path.outside" else None


def _own_profile(policy: Policy) -> str | None:
    name = str(policy.sandbox.choice.value)
    return name if policy.sandbox.is_profile and not name.startswith(":") else None


def _has_no_table(policy: Policy) -> bool:
    """Whether neither a profile of the user's nor `sandbox_workspace_write` is in force."""
    return not _own_profile(policy) and (
        policy.sandbox.is_profile or policy.sandbox.mode == "read-only"
    )


def _domain(policy: Policy, host: str) -> str:
    name = _own_profile(policy)
    table = ("permissions", name, "network") if name else ("features", "network_proxy")
    return f'{toml_key(*table, "domains", host)} = "allow"'


def _network(policy: Policy, need: CommandNeed) -> Reason:
    if name := _own_profile(policy):
        switch = f"{toml_key('permissions', name, 'network', 'enabled')} = true"
    elif _has_no_table(policy):
        return because("fix.mode")
    else:
        switch = "sandbox_workspace_write.network_access = true"
    if need.verb == "listen":
        return because("fix.listen", setting=switch)
    return because("fix.network", setting=switch, domain=_domain(policy, need.target))


def folder_to_open(machine: Machine, need: CommandNeed) -> str:
    """The narrowest. It may not exist."""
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
        return because("fix.mode")
    path = folder_to_open(machine, need)
    # A root must be a folder that exists.
    if need.verb != "cache":
        path = next(above for above in ancestors(path) if machine.disk.kind(above) == "folder")
    if is_within(machine.home, path):
        return because("fix.approve")
    shown = (
        "~" + path.removeprefix(machine.home)
        if is_within(path, machine.home)
        else machine.show(path)
    )
    if name:
        setting = f'{toml_key("permissions", name, "filesystem", shown)} = "write"'
    elif _has_no_table(policy):
        return because("fix.mode")
    else:
        setting = f"sandbox_workspace_write.writable_roots = {inline([shown])}"
    return because("fix.folder", setting=setting)
