"""From files and flags to the effective policy, or to what stops Codex from starting."""

from typing import NamedTuple

from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.config.loader import Stack, check_strictly, load_stack, validated_config
from codex_guide.model.config.setting_checks import check_login, check_mxc, check_other_settings
from codex_guide.model.config.trust import marked_root
from codex_guide.model.host.machine import Machine
from codex_guide.model.mistakes import Report, reporting, stop
from codex_guide.model.policy.approvals import Approvals, resolve_approvals
from codex_guide.model.policy.hooks import check_hook_keys, deciding_hooks
from codex_guide.model.policy.mounts import mounts_on
from codex_guide.model.policy.proxy import Proxy, resolve_proxy
from codex_guide.model.policy.requirements import feature, load_requirements
from codex_guide.model.policy.rule_files import load_rules
from codex_guide.model.policy.rules import RuleSet
from codex_guide.model.policy.sandbox import Sandbox, resolve_sandbox
from codex_guide.model.policy.windows import Backend, refusal, windows_backend
from codex_guide.model.release.coverage import COVERED_CONFIG
from codex_guide.model.release.options import APPROVE_FOR_ME, BYPASS
from codex_guide.model.verdict import InvalidError, Location, NoVerdictError, UnknownError, because


class Policy(NamedTuple):
    machine: Machine
    flags: Flags
    stack: Stack
    requirements: Layers
    approvals: Approvals
    sandbox: Sandbox
    rules: RuleSet
    proxy: Proxy | None
    # The events at which a hook can decide, and where each hook is.
    hooks: dict[str, Location | None]

    @property
    def landlock(self) -> Setting:
        return feature(self.stack.config, self.requirements, "use_legacy_landlock")

    @property
    def windows(self) -> Backend | None:
        return windows_backend(self.machine, self.stack.config, self.requirements)

    @property
    def lacks_windows_sandbox(self) -> bool:
        if self.windows is None or self.windows.name != "none":
            return False
        if not self.sandbox.is_off:
            self.windows.require_no_mxc()
        return True


def enter_folder(machine: Machine, flags: Flags) -> Machine:
    """Return the machine after `--cd`."""
    folder = flags.value("--cd")
    if folder is None:
        return machine
    cwd = machine.path(folder, machine.cwd)
    if machine.disk.kind(cwd) != "folder":
        raise InvalidError("flag.no-folder", Location("--cd"), path=machine.show(cwd))
    return machine._replace(cwd=cwd, launch_folder=machine.cwd)


def load_policy(machine: Machine, flags: Flags) -> Policy:
    """Load the policy that Codex would start with.

    Raises `InvalidError` where Codex would not start, and `UnknownError` past our coverage.
    """
    machine = enter_folder(machine, flags)
    return resolve_policy(machine, flags, load_stack(machine, flags))


def without_mistakes(machine: Machine, flags: Flags) -> Policy | None:
    """Return the policy of the lines that are not at fault, if those make one."""
    mistakes: list[NoVerdictError] = []
    try:
        machine = enter_folder(machine, flags)
        stack = load_stack(machine, flags, mistakes.append)
        return resolve_policy(machine, flags, stack, mistakes.append)
    except NoVerdictError:
        return None


def resolve_policy(machine: Machine, flags: Flags, stack: Stack, report: Report = stop) -> Policy:
    """Resolve a loaded stack to a policy.

    Raises where a mistake leaves no sandbox or proxy to go on with.
    """
    stack, requirements = _checked_settings(machine, flags, stack, report)
    approvals = resolve_approvals(stack, requirements, flags)
    never_asks = approvals.name == "never"
    sandbox = resolve_sandbox(machine, stack, requirements, flags, never_asks, report)
    rules = load_rules(machine, stack.rule_folders, requirements, report)
    if rules.error and flags.client == "exec":
        raise InvalidError(rules.error.code, rules.error.location, **rules.error.params)
    proxy = resolve_proxy(stack.config, requirements, sandbox, rules.network_rules, report)
    with reporting(report):
        if plain := flags.without_sandbox_choice():
            _load_without_flags(machine, stack, requirements, plain)
        if flags.has(APPROVE_FOR_ME) and flags.client == "interactive":
            _load_without_preset(machine, stack, requirements, flags)
        _check_client(machine, flags, stack, sandbox)
        _require_profiles_outside_project(stack, requirements, flags)
    hooks = deciding_hooks(machine, stack, requirements, flags, report)
    policy = Policy(machine, flags, stack, requirements, approvals, sandbox, rules, proxy, hooks)
    with reporting(report):
        _check_instructions_load(policy)
    if flags.has("--strict-config"):
        check_strictly(stack.config, report)
    with reporting(report):
        _require_exec_policy(stack, approvals)
    return policy


def _checked_settings(
    machine: Machine, flags: Flags, stack: Stack, report: Report
) -> tuple[Stack, Layers]:
    """Return the config and the requirements, without the values that have the wrong shape."""
    config = validated_config(stack.config, flags, report)
    check_other_settings(machine, config, report)
    config.require_coverage(COVERED_CONFIG, report)
    requirements = load_requirements(machine, config, report)
    for check in (check_login, check_mxc):
        with reporting(report):
            check(config, requirements)
    check_hook_keys(config, report)
    check_hook_keys(requirements, report)
    return stack._replace(config=config), requirements


def _load_without_flags(machine: Machine, stack: Stack, requirements: Layers, plain: Flags) -> None:
    """Codex also reads the config once without the flags that choose the sandbox."""
    never_asks = resolve_approvals(stack, requirements, plain).name == "never"
    try:
        resolve_sandbox(machine, stack, requirements, plain, never_asks)
    except InvalidError as error:
        if plain.client == "interactive":
            raise
        # `codex exec` shrugs the failure off, but not always on a managed machine.
        if requirements.layers:
            place = error.reason.location
            raise UnknownError("unmodelled.setting", place, key="--sandbox") from None


def _load_without_preset(
    machine: Machine, stack: Stack, requirements: Layers, flags: Flags
) -> None:
    """The confirmed releases differ on whether a config must also load without the preset."""
    config = Layers([layer for layer in stack.config.layers if layer.file != APPROVE_FOR_ME])
    try:
        _load_without_flags(machine, stack._replace(config=config), requirements, flags)
    except InvalidError as error:
        raise UnknownError("unmodelled.approve-for-me", error.reason.location) from None


def _check_client(machine: Machine, flags: Flags, stack: Stack, sandbox: Sandbox) -> None:
    if flags.client == "interactive":
        here = sandbox.filesystem.entry_for(machine.cwd)
        if flags.has("--add-dir") and (here is None or here.access != "write"):
            raise InvalidError("flag.add-dir-read-only", Location("--add-dir"))
        return
    has_provider = flags.has("--local-provider") or stack.config.get("oss_provider")
    if flags.has("--oss") and not has_provider:
        raise InvalidError("flag.malformed", Location("--oss"), flag="--local-provider")
    schema = flags.value("--output-schema")
    if schema is not None and not machine.disk.kind(machine.path(schema, machine.cwd)):
        raise UnknownError("unmodelled.setting", Location("--output-schema"), key="--output-schema")
    if flags.has("--trust") and stack.trust.value == "untrusted":
        raise InvalidError("flag.trust-refused", stack.trust.location)
    needs_git = not (flags.has("--skip-git-repo-check") or flags.has(BYPASS))
    if needs_git and marked_root(machine, [".git"]) is None:
        raise InvalidError("flag.exec-needs-git", Location("exec"))


def _require_profiles_outside_project(stack: Stack, requirements: Layers, flags: Flags) -> None:
    """The terminal interface also loads the config without the project's, and may then stop."""
    if flags.client != "interactive":
        return
    for name in requirements.get("allowed_permission_profiles", default=()):
        kinds = {layer.kind for layer in stack.config.setters("permissions", name)}
        if kinds == {"project"} and requirements.get("permissions", name) is None:
            place = requirements.locate("allowed_permission_profiles", name)
            raise UnknownError("unmodelled.setting", place, key="allowed_permission_profiles")


def _require_exec_policy(stack: Stack, approvals: Approvals) -> None:
    """The confirmed releases differ on whether `codex exec` keeps an untrusted project's policy."""
    is_by_trust = stack.trust.value == "untrusted" and not stack.config.get("approval_policy")
    if is_by_trust and because("approval.exec") in approvals.notes:
        raise UnknownError("unmodelled.exec-untrusted", stack.trust.location)


def _check_instructions_load(policy: Policy) -> None:
    """Where reading is restricted, Codex looks for AGENTS.md from inside the sandbox.

    See core/src/agents_md.rs.
    """
    machine, stack, filesystem = policy.machine, policy.stack, policy.sandbox.patch_filesystem
    is_skipped = stack.trust.value == "untrusted" or stack.config.get("project_doc_max_bytes") == 0
    if is_skipped or filesystem.reads_everywhere:
        return
    if policy.windows and (reason := refusal(machine, policy.windows, filesystem)):
        raise InvalidError(reason.code, reason.location, **reason.params)
    if machine.platform != "linux":
        return
    mounts = mounts_on(machine, filesystem, policy.landlock)
    if reason := mounts.mount_failure:
        raise InvalidError(reason.code, reason.location, **reason.params)
    cover = mounts.covering(machine.disk.real(machine.cwd))
    if cover and cover.entry.origin == "odd-root":
        raise InvalidError("sandbox.odd-root", cover.entry.location, path=cover.entry.path)
    if cover and cover.entry.access == "deny":
        raise InvalidError("sandbox.folder-denied", cover.entry.location, path=machine.cwd)
