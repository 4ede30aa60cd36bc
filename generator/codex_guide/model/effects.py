"""Run an action's reads, writes and connections under a given confinement."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from codex_guide.model import domains
from codex_guide.model.file_access import Effect, SandboxView, view_of
from codex_guide.model.filesystem import Entry, FileSystem
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.machine import Machine
from codex_guide.model.policy import Policy
from codex_guide.model.proxy import Proxy
from codex_guide.model.scenario import Action
from codex_guide.model.trace import Trace
from codex_guide.model.verdict import UnknownError, Verdict, because


class Confinement(Enum):
    SANDBOX = auto()
    # An approved escalation under a policy that denies reads. The network is not widened.
    DENIALS_ONLY = auto()
    # Outside the sandbox, but still told to use the proxy.
    PROXY_ONLY = auto()
    NONE = auto()

    @property
    def is_sandboxed(self) -> bool:
        return self in (Confinement.SANDBOX, Confinement.DENIALS_ONLY)


def run_effects(trace: Trace, action: Action, confinement: Confinement) -> Verdict | Effect:
    """The verdict, or else the failure that the command runs into."""
    policy = trace.policy
    view = sandbox_view(policy, confinement)
    if view and (failure := view.start_failure):
        trace.add(failure)
        return Effect(False, failure, looks_denied=True)
    if view is None:
        trace.add(because("command.unsandboxed"))
    elif action.op == "run":
        trace.add(because("command.sandboxed"))
    for effect in file_effects(policy, view, action) if view else ():
        trace.add(effect.reason)
        if not effect.succeeds:
            return effect
    results = [_listen(policy, confinement)] if action.op == "listen" else []
    for host in (action.host,) if action.op == "connect" else action.connects:
        results.append(_connect(trace, _url_host(host), confinement))
        if isinstance(results[-1], Verdict) or not results[-1].succeeds:
            break
    for result in results:
        if isinstance(result, Verdict):
            return result
        trace.add(result.reason)
        if not result.succeeds:
            return result
    return trace.succeed(sandboxed=view is not None, is_run=action.op == "run")


def sandbox_view(policy: Policy, confinement: Confinement) -> SandboxView | None:
    sandbox = policy.sandbox
    filesystem = sandbox.filesystem
    if confinement is Confinement.DENIALS_ONLY:
        denied = [entry for entry in filesystem.entries.values() if entry.access == "deny"]
        everything = Entry("/", "write", origin="root")
        filesystem = FileSystem([everything, *denied], filesystem.globs, filesystem.scan_depth)
    elif confinement is not Confinement.SANDBOX or (
        filesystem.writes_everywhere and sandbox.network.value and not policy.proxy
    ):
        return None
    return view_of(policy.machine, filesystem)


def file_effects(policy: Policy, view: SandboxView, action: Action) -> Iterator[Effect]:
    machine = policy.machine
    if policy.windows_backend and policy.sandbox.filesystem.denials and action.op != "run":
        raise UnknownError("unmodelled.platform", platform="Windows")
    path = machine.path(action.path, machine.project)
    if action.op == "read":
        yield view.read(path)
    elif action.op == "write":
        yield view.write(path)
    elif action.op in ("delete", "rename"):
        yield view.remove(path)
    for target in (action.to,) if action.op == "rename" else action.writes:
        yield view.write(machine.path(target, machine.project))


def _url_host(written: str) -> str:
    """The host that a client takes from `http://HOST/`, where that is beyond doubt."""
    if len(written) > MAX_PATH_LENGTH:
        raise UnknownError("limit.length", limit=str(MAX_PATH_LENGTH))
    host = domains.normalize_host(written)
    is_plain = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?", written, re.ASCII)
    # Clients rewrite `127.1` and `0x7f000001` in their own ways.
    is_odd_number = re.fullmatch(r"[\d.]*|0x.*", host) and not domains.address(host)
    if not (is_plain or domains.address(written)) or is_odd_number:
        raise UnknownError("unmodelled.host")
    return host


def _connect(trace: Trace, host: str, confinement: Confinement) -> Verdict | Effect:
    policy = trace.policy
    proxy = policy.proxy
    if proxy and confinement is not Confinement.NONE:
        if not proxy.is_bypassed_for(host):
            return _through_proxy(trace, proxy, host)
        if confinement.is_sandboxed and policy.machine.platform == "linux":
            place = proxy.allow_local_binding.location
            return Effect(False, because("network.local-isolated", place, host=host))
    elif confinement.is_sandboxed and not policy.sandbox.network.value:
        return _no_network(policy)
    return _lookup_failure(policy.machine, host) or Effect(
        True, because("network.direct", policy.sandbox.network.location, host=host)
    )


def _through_proxy(trace: Trace, proxy: Proxy, host: str) -> Verdict | Effect:
    machine = trace.policy.machine
    trace.add(because("network.proxy", proxy.location))
    decision, reason = proxy.judge(host, _hosts(machine))
    if decision == "unlisted" and proxy.asks_about_unlisted:
        trace.add(reason)
        if trace.policy.approvals.name == "never":
            return trace.end("blocked-by-proxy", because("approval.never"))
        if stop := trace.ask():
            return stop
        if blocked := proxy.lookup_refusal(host, _hosts(machine)):
            return trace.end("blocked-by-proxy", blocked)
        reason = because("approval.accepted")
    elif decision != "allow":
        return trace.end("blocked-by-proxy", reason)
    return _lookup_failure(machine, host) or Effect(True, reason)


def _listen(policy: Policy, confinement: Confinement) -> Verdict | Effect:
    proxy = policy.proxy
    if confinement.is_sandboxed and proxy:
        if policy.machine.platform == "linux":
            return Effect(False, because("network.listen-isolated", proxy.location))
        if policy.machine.platform == "windows":
            raise UnknownError("unmodelled.platform", platform="Windows")
        if not proxy.allow_local_binding.value:
            place = proxy.allow_local_binding.location
            return Effect(False, because("network.listen-blocked", place), looks_denied=True)
    elif confinement.is_sandboxed and not policy.sandbox.network.value:
        if policy.machine.platform == "windows":
            raise UnknownError("unmodelled.platform", platform="Windows")
        return _no_network(policy)._replace(looks_denied=True)
    return Effect(True, because("network.listen", policy.sandbox.network.location))


def _no_network(policy: Policy) -> Effect:
    # The unelevated sandbox only sets variables that ask programs to stay offline.
    if policy.windows_backend == "unelevated":
        raise UnknownError("unmodelled.platform", platform="Windows")
    return Effect(False, because("network.off", policy.sandbox.network.location))


def _hosts(machine: Machine) -> dict[str, str]:
    return {domains.normalize_host(name): kind for name, kind in machine.hosts.items()}


def _lookup_failure(machine: Machine, host: str) -> Effect | None:
    if host == "localhost" or domains.address(host) or host in _hosts(machine):
        return None
    return Effect(False, because("network.no-such-host", host=host))
