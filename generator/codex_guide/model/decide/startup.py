"""Decide whether a program of some kind runs when Codex starts and one turn passes."""

from codex_guide.model.disclosure import shown_name
from codex_guide.model.host.paths import is_within
from codex_guide.model.policy.hooks import TURN_ENDING_EVENTS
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
    listed = started_programs(policy)
    programs = [each for each in listed if each.kind == kind and _is_due(each)]
    running = [each for each in programs if each.can_start and (trusts or not each.needs_review)]
    if running and kind == "notify":
        _require_whole_turn(listed, trusts)
    for program in running:
        if program.is_certain and not (kind == "hook" and program.name in _NOT_ESTABLISHED):
            summary = "approved-unsandboxed" if program.needs_review else "runs-unsandboxed"
            return Verdict(summary, (_runs(program),))
    if running:
        raise UnknownError("unmodelled.start", running[0].location)
    plugins = policy.stack.config.setting("plugins")
    if plugins.value and kind != "notify":
        raise UnknownError("unmodelled.setting", plugins.location, key="plugins")
    if programs and kind == "mcp":
        return Verdict("not-started", (no_folder_reason(policy, programs[0]),))
    if programs:
        return Verdict("not-started", (because("start.needs-review", programs[0].location),))
    return Verdict("not-started", (*_what_is_left_out(policy, kind), because("start.none")))


def no_folder_reason(policy: Policy, server: StartedProgram) -> Reason:
    place = policy.stack.config.locate("mcp_servers", server.name, "cwd")
    if not is_within(server.folder, policy.machine.home):
        # A scenario does not list all of the system's folders.
        raise UnknownError("unmodelled.start", place)
    return because("start.no-folder", place, name=shown_name(server.name))


def _require_whole_turn(programs: list[StartedProgram], trusts: bool) -> None:
    """`notify` runs after the agent's answer, which a hook may prevent."""
    for each in programs:
        may_end_turn = each.kind == "hook" and each.name in TURN_ENDING_EVENTS
        if may_end_turn and (trusts or not each.needs_review):
            raise UnknownError("unmodelled.hook", each.location, event=each.name)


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
