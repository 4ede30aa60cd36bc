"""Turn a report from under Wine into a result. Only Codex's own decisions count."""

import re

from codex_guide.lab.inside.job import JobReport
from codex_guide.lab.judge import before_the_action, message_of
from codex_guide.lab.results import HarnessFailure, Observation, Result, Unsupported
from codex_guide.model.scenario import Scenario

# Codex had decided to go on, and tried to set up a sandbox that Wine cannot give.
_SETUP_FAILED = re.compile(r"helper_users_group_create_failed|native MXC is unavailable")
_STARTED = re.compile(r"Process (exited|running)")
_REFUSED = re.compile(
    r"rejected: |rejected by|reject command|approval required by policy|approval request failed"
    # Codex sees from the policy alone that the chosen sandbox cannot enforce it.
    r"|refusing to run unsandboxed|requires (the elevated|effective `:root`)"
)


def judge(scenario: Scenario, report: JobReport) -> Result:
    action, message = scenario.action, message_of(report)
    if _SETUP_FAILED.search(report.get("refusal", "")):
        return Unsupported("Codex starts through a sandbox that Wine cannot give")
    if report.get("refusal", "").startswith("wine: "):
        return HarnessFailure(message)
    if any("retry without sandbox" in reason for _, reason in report.get("prompts", ())):
        return Unsupported("the action failed, which may be Wine's doing")
    if early := before_the_action(scenario, report):
        return early
    output = report["output"]
    if action.via == "patch" and report["effect"]:
        return Observation("allow", message=message)
    if action.via != "patch" and (_STARTED.search(output) or _SETUP_FAILED.search(output)):
        if action.op != "run" or action.writes or action.connects:
            return Unsupported("it starts, and Wine does not show what the sandbox then enforces")
        # What follows the start is Wine's own doing.
        return Observation("allow")
    if _REFUSED.search(output):
        return Observation("deny", message=message)
    if action.via == "patch":
        return Unsupported(f"the patch failed, which may be Wine's doing: {message}")
    return HarnessFailure(f"the command did not start: {message}")
