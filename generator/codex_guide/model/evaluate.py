"""The model's entry points."""

from codex_guide.model.config.flags import parse_flags
from codex_guide.model.decide.commands import decide_command
from codex_guide.model.decide.patches import decide_patch
from codex_guide.model.decide.startup import decide_start
from codex_guide.model.decide.trace import Trace
from codex_guide.model.host.machine import scenario_machine
from codex_guide.model.policy.policy import Policy, load_policy
from codex_guide.model.scenario import HOST_NAME, Action, Scenario
from codex_guide.model.verdict import NoVerdictError, Verdict, because


def evaluate(scenario: Scenario) -> Verdict:
    try:
        flags = parse_flags(scenario.args, scenario.client)
        policy = load_policy(scenario_machine(scenario)._replace(host_name=HOST_NAME), flags)
    except NoVerdictError as error:
        return error.verdict
    verdict = decide(policy, scenario.action, accepts=scenario.answer == "accept")
    is_bare = not (scenario.action.writes or scenario.action.connects)
    if scenario.before and verdict.sandboxed and is_bare:
        # What that script leaves on the disk, such as a warm cache, is not seen.
        return verdict._replace(works=None)
    return verdict


def decide(policy: Policy, action: Action, accepts: bool = False) -> Verdict:
    """The verdict on one action. With `accepts`, every prompt is approved."""
    trace = Trace(policy, accepts)
    try:
        if action.op == "start":
            return decide_start(policy, action.program, accepts)
        if action.via == "patch":
            verdict = decide_patch(trace, [action])
        else:
            verdict = decide_command(trace, action)
    except NoVerdictError as error:
        return error.verdict
    return _unless_a_hook_decides(trace, verdict)


def _unless_a_hook_decides(trace: Trace, verdict: Verdict) -> Verdict:
    """The steps stay, since they say what happens if the hook lets it be."""
    events = ("PreToolUse", "PermissionRequest") if trace.has_asked else ("PreToolUse",)
    for event in events:
        if event in trace.policy.hooks:
            hook = because("unmodelled.hook", trace.policy.hooks[event], event=event)
            return Verdict("unknown", (*verdict.reasons, hook))
    return verdict
