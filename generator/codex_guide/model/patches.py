"""Decide on `apply_patch`. Prefix rules play no part."""

from codex_guide.model.effects import file_effects
from codex_guide.model.file_access import SandboxView, explain_entry
from codex_guide.model.scenario import Action
from codex_guide.model.trace import Trace
from codex_guide.model.verdict import Verdict, because


def decide_patch(trace: Trace, action: Action) -> Verdict:
    policy = trace.policy
    trace.add(because("patch.checked"))
    if _needs_approval(trace, action) and (stop := trace.ask("sandbox_approval")):
        return stop
    if policy.sandbox.filesystem.writes_everywhere or policy.windows_backend == "none":
        return trace.succeed(sandboxed=False)

    # The patch is then applied inside the sandbox, where links and absent roots count too.
    view = SandboxView(policy.machine, policy.sandbox.filesystem)
    if broken := view.start_failure():
        return trace.end("fails", broken)
    failure = next((e for e in file_effects(policy, view, action) if not e.succeeds), None)
    if failure is None:
        return trace.succeed(sandboxed=True)
    if policy.sandbox.filesystem.denials or not failure.looks_denied:
        return trace.end("fails", failure.reason)
    if not trace.is_approved:
        trace.add(failure.reason)
        if stop := trace.ask("sandbox_approval"):
            return stop
    return trace.succeed(sandboxed=False)


def _needs_approval(trace: Trace, action: Action) -> bool:
    """Codex first compares the paths, as they are written, with the policy."""
    policy = trace.policy
    machine, filesystem = policy.machine, policy.sandbox.filesystem
    if policy.approvals.name == "untrusted":
        trace.add(because("approval.untrusted", policy.approvals.policy.location))
        return True
    for written in filter(None, (action.path, action.to)):
        path = machine.path(written, machine.project)
        effect = explain_entry(machine, filesystem.entry_for(path), path, writing=True)
        trace.add(effect.reason)
        if not effect.succeeds:
            return True
    if policy.windows_backend == "none" and not policy.sandbox.is_off:
        trace.add(because("platform.windows-no-sandbox"))
        return True
    return False
