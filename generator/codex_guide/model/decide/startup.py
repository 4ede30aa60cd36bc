"""Decide whether a program of some kind runs when Codex starts and one turn passes."""

from codex_guide.model.disclosure import shown_name
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.requirements import feature
from codex_guide.model.policy.started import StartedProgram, started_programs
from codex_guide.model.verdict import Reason, UnknownError, Verdict, because

# The hook events of a turn without a tool call.
_EVERY_TURN = ("SessionStart", "UserPromptSubmit", "PreModelRequest", "PostModelRequest", "Stop")
_NOT_ESTABLISHED = ("SessionEnd",)


def decide_start(policy: Policy, kind: str, accepts: bool) -> Verdict:
    """With `accepts`, the user trusts every hook that Codex lists for review."""
    # `codex exec` has no such step.
    trusts = accepts and policy.flags.client == "interactive"
    programs = [each for each in started_programs(policy) if each.kind == kind and _is_due(each)]
    running = [each for each in programs if trusts or not each.needs_review]
    for program in running:
        if program.is_certain and not (kind == "hook" and program.name in _NOT_ESTABLISHED):
            summary = "approved-unsandboxed" if program.needs_review else "runs-unsandboxed"
            return Verdict(summary, (_runs(program),))
    if running:
        raise UnknownError("unmodelled.start", running[0].location)
    plugins = policy.stack.config.setting("plugins")
    if plugins.value and kind != "notify":
        raise UnknownError("unmodelled.setting", plugins.location, key="plugins")
    if programs:
        return Verdict("not-started", (because("start.needs-review", programs[0].location),))
    return Verdict("not-started", (*_what_is_left_out(policy, kind), because("start.none")))


def _is_due(program: StartedProgram) -> bool:
    return program.kind != "hook" or program.name in (*_EVERY_TURN, *_NOT_ESTABLISHED)


def _runs(program: StartedProgram) -> Reason:
    if program.kind == "mcp":
        return because("start.mcp", program.location, name=shown_name(program.name))
    if program.kind == "hook":
        return because("start.hook", program.location, event=program.name)
    return because("start.notify", program.location)


def _what_is_left_out(policy: Policy, kind: str) -> list[Reason]:
    if kind == "notify":
        return [because("start.notify-not-in-projects")]
    reasons = [
        because("config.project-skipped", path=policy.machine.show(folder))
        for folder in policy.stack.skipped_folders
    ]
    key = "mcp_servers" if kind == "mcp" else "allow_managed_hooks_only"
    limit = policy.requirements.setting(key)
    if limit.value not in (None, False):
        reasons.append(because("start.limited", limit.location, key=key))
    switch = feature(policy.stack.config, policy.requirements, "hooks", "codex_hooks")
    if kind == "hook" and switch.value is False:
        reasons.append(because("start.limited", switch.location, key="features.hooks"))
    return reasons
