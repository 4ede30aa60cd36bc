"""From files and flags to the effective policy."""

from typing import NamedTuple

from codex_guide.model.approvals import Approvals, resolve_approvals
from codex_guide.model.flags import BYPASS, Flags
from codex_guide.model.layers import Layers
from codex_guide.model.loader import Stack, load_stack, validate_config
from codex_guide.model.machine import Machine
from codex_guide.model.mounts import Mounts
from codex_guide.model.proxy import Proxy, resolve_proxy
from codex_guide.model.requirements import load_requirements
from codex_guide.model.rule_files import RuleSet, load_rules
from codex_guide.model.sandbox import Sandbox, resolve_sandbox, windows_backend
from codex_guide.model.trust import marked_root
from codex_guide.model.verdict import InvalidError, Location


class Policy(NamedTuple):
    machine: Machine
    flags: Flags
    stack: Stack
    requirements: Layers
    approvals: Approvals
    sandbox: Sandbox
    rules: RuleSet
    proxy: Proxy | None

    @property
    def windows_backend(self) -> str | None:
        return windows_backend(self.machine, self.stack.config, self.requirements)


def enter_folder(machine: Machine, flags: Flags) -> Machine:
    """The machine after `--cd`."""
    folder = flags.value("--cd")
    if folder is None:
        return machine
    cwd = machine.path(folder, machine.cwd)
    if machine.disk.kind(cwd) != "folder":
        raise InvalidError("flag.no-folder", Location("--cd"), path=machine.show(cwd))
    return machine._replace(cwd=cwd)


def load_policy(machine: Machine, flags: Flags) -> Policy:
    """Raises `InvalidError` where Codex would not start, and `UnknownError` past our coverage."""
    machine = enter_folder(machine, flags)
    stack = load_stack(machine, flags)
    validate_config(stack.config, flags)
    requirements = load_requirements(machine, stack.config)
    approvals = resolve_approvals(stack, requirements, flags)
    sandbox = resolve_sandbox(machine, stack, requirements, flags, approvals.name == "never")
    if flags.client == "interactive" and flags.has("--add-dir") and sandbox.mode == "read-only":
        raise InvalidError("flag.add-dir-read-only", Location("--add-dir"))
    rules = load_rules(machine, stack.rule_folders, requirements)
    if rules.error and flags.client == "exec":
        raise InvalidError(rules.error.code, rules.error.location, **rules.error.params)
    proxy = resolve_proxy(stack.config, requirements, sandbox, rules.network_rules)
    needs_git = flags.client == "exec" and not (
        flags.has("--skip-git-repo-check") or flags.has(BYPASS)
    )
    if needs_git and marked_root(machine, [".git"]) is None:
        raise InvalidError("flag.exec-needs-git", Location("exec"))
    _check_instructions_load(machine, sandbox)
    return Policy(machine, flags, stack, requirements, approvals, sandbox, rules, proxy)


def _check_instructions_load(machine: Machine, sandbox: Sandbox) -> None:
    """Where reading is restricted, Codex looks for AGENTS.md from inside the sandbox."""
    filesystem = sandbox.filesystem
    if machine.platform != "linux" or not filesystem.denials:
        return
    mounts = Mounts(machine, filesystem)
    if reason := mounts.failure:
        raise InvalidError(reason.code, reason.location, **reason.params)
    cover = mounts.covering(machine.disk.real(machine.cwd))
    if cover and cover.entry.access == "deny":
        raise InvalidError("sandbox.folder-denied", cover.entry.location, path=machine.cwd)
