"""Run an action's reads, writes and connections under a given confinement."""

import re
from collections.abc import Iterator

from codex_guide.model.config.environment import as_commands_see_it, require_programs
from codex_guide.model.config.layers import Setting
from codex_guide.model.decide.confinement import Confinement, Effect
from codex_guide.model.decide.connections import connect, listen
from codex_guide.model.decide.file_access import LinuxView, SandboxView
from codex_guide.model.decide.seatbelt import SeatbeltView
from codex_guide.model.decide.trace import Trace
from codex_guide.model.host.machine import Machine
from codex_guide.model.policy.filesystem import FileSystem, PathEntry
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.windows import Backend, refusal
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import UnknownError, Verdict, because


def run_effects(
    trace: Trace, action: Action, confinement: Confinement, view: SandboxView | None
) -> Verdict | Effect:
    """Return the verdict, or else the failure that the command runs into."""
    if action.op != "run" or action.writes or action.connects:
        require_programs(trace.policy.machine, trace.policy.stack.config)
    for result in _results(trace, action, confinement, view):
        if isinstance(result, Verdict):
            return result
        trace.add(result.reason)
        if not result.succeeds:
            return result
    return trace.succeed(sandboxed=view is not None, is_run=action.op == "run")


def _results(
    trace: Trace, action: Action, confinement: Confinement, view: SandboxView | None
) -> Iterator[Verdict | Effect]:
    if view is None:
        yield Effect(True, because("command.unsandboxed"))
    elif view.start_failure:
        yield Effect(False, view.start_failure, view.failure_looks_denied)
    else:
        if action.op == "run":
            yield Effect(True, because("command.sandboxed"))
        effects = file_effects(trace.policy, view, action)
        if action.op in ("read", "write"):
            effects = _with_surprises(trace.policy, view, action, next(effects))
        yield from effects
    if action.op == "listen":
        yield listen(trace.policy, confinement)
    for host in (action.host,) if action.op == "connect" else action.connects:
        yield connect(trace, host, action.command, confinement)


def _with_surprises(
    policy: Policy, view: SandboxView, action: Action, effect: Effect
) -> Iterator[Effect]:
    path = policy.machine.path(action.path, policy.machine.project)
    yield from (Effect(True, each) for each in view.surprises(path, action.op == "write", effect))
    yield effect


def sandbox_view(policy: Policy, confinement: Confinement) -> SandboxView | None:
    sandbox = policy.sandbox
    filesystem = sandbox.filesystem
    if confinement is Confinement.DENIALS_ONLY:
        filesystem = FileSystem([PathEntry("/", "write", origin="root")]).with_denials_of(
            filesystem
        )
    elif confinement is not Confinement.SANDBOX or (
        filesystem.writes_everywhere and sandbox.network.value and not policy.proxy
    ):
        return None
    if policy.windows:
        return _windows_view(policy, policy.windows, filesystem, confinement)
    # Codex needs bubblewrap for the proxy, and then sets the older sandbox aside.
    landlock = Setting(False) if policy.proxy else policy.landlock
    machine = as_commands_see_it(policy.machine, policy.stack.config)
    return platform_view(machine, filesystem, landlock)


def platform_view(
    machine: Machine, filesystem: FileSystem, landlock: Setting, for_patch: bool = False
) -> SandboxView:
    """Return the file system as the sandbox of the machine's platform shows it."""
    if machine.platform == "macos":
        return SeatbeltView(machine, filesystem, for_patch)
    if machine.platform == "linux":
        return LinuxView(machine, filesystem, landlock)
    return SandboxView(machine, filesystem)


def _windows_view(
    policy: Policy, backend: Backend, filesystem: FileSystem, confinement: Confinement
) -> SandboxView:
    if confinement is Confinement.DENIALS_ONLY and backend.name != "unelevated":
        raise policy.machine.not_established()
    view = SandboxView(policy.machine, filesystem)
    view.mount_failure = refusal(policy.machine, backend, filesystem)
    if policy.proxy and backend.name == "mxc":
        raise policy.machine.not_established()
    if policy.proxy and backend.name == "unelevated":
        backend.require_no_mxc()
        view.mount_failure = because("sandbox.windows-proxy", policy.proxy.location)
    return view


def file_effects(policy: Policy, view: SandboxView, action: Action) -> Iterator[Effect]:
    machine = policy.machine
    path = machine.path(action.path, machine.project)
    for named in filter(None, (action.path, action.to, *action.writes)):
        # The sandbox has devices and processes of its own.
        if re.match(r"/(dev|proc)/(?!null$)", machine.path(named, machine.project)):
            raise UnknownError("unmodelled.setting", key="/dev, /proc")
    if action.op == "read":
        yield view.read(path)
    elif action.op == "write":
        yield view.write(path)
    elif action.op in ("delete", "rename"):
        yield view.remove(path)
    for target in (action.to,) if action.op == "rename" else action.writes:
        yield view.write(machine.path(target, machine.project))
