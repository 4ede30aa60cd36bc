"""Turn the jail's report into a result. Whatever is not understood is a failure, not a denial."""

import re

from codex_guide.lab.inside.job import JobReport
from codex_guide.lab.jail import STARTED
from codex_guide.lab.results import HarnessFailure, Observation, Result, Unsupported
from codex_guide.model.scenario import Scenario

LONGEST_MESSAGE = 2000

START_MARK = re.compile(re.escape(STARTED) + r"(.*)\r?\n?")
# When the proxy blocks a request, Codex replaces the command's output with this.
PROXY_BLOCK = re.compile(r"Network access to .* was blocked")
# Codex decided not to run the command.
REFUSED = re.compile(r"Rejected\(|rejected|reject command")
# Codex has no such tool, turned the call down, or granted nothing.
TOOL_REFUSED = re.compile(
    r"unsupported call|requires approval|MCP tool call cancelled|unable to (locate|read) image"
    r'|"network":null,"file_system":null'
)
# A hook is a program too, and its start must not be taken for the command's.
HOOK_BLOCK = re.compile(r"blocked by \w+ hook")
# Codex took a patch out of the command, and started no shell.
PATCH_RESULT = re.compile(r"^Exit code: \d+\nWall time|^apply_patch verification failed", re.M)
# The settings ask for a sandbox that no machine can give. A sandbox that fails to start for any
# other reason may be the lab's fault.
IMPOSSIBLE_SANDBOX = re.compile(
    r"bwrap: execvp .*: (No such file or directory|Permission denied)"
    r"|bwrap: Can't (mkdir|create file).*: (Read-only file system|(Is|Not) a directory)"
    # Two placeholders on one path.
    r"|bwrap: Can't bind mount /bindfile.*: No such file or directory"
    # The shell cannot be loaded, or `TMPDIR` is not a folder.
    r"|Failed to execvp /bin/bash|failed to resolve synthetic mount registry temp directory"
    r"|error building bubblewrap command|filesystem-restricted execution requires bubblewrap"
)
SANDBOX_TROUBLE = re.compile(r"bwrap: |bubblewrap|panicked at|Broken pipe \(os error")

# What differs from run to run, or comes from the lab.
NOISE = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\A(?:(?:Chunk ID|Wall time|Exit code|Original token|Process ).*\n)+Output:\n?", ""),
        (START_MARK.pattern, ""),
        # Wine prints these, on a machine that has Fontconfig.
        (r"^Fontconfig (error|warning): .*\n?", ""),
        (r"^Reading additional input from stdin\.\.\.\n", ""),
        (r"\x1b\[[0-9;]*m", ""),
        (r"^\d{4}-\d\d-\d\dT[\d:.]+Z +", ""),
        (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "…"),
        (r"(?<=^thread 'main' )\(\d+\) ", ""),
        # How this is wrapped depends on how soon the request came.
        (
            r'^exec_command failed: .*?(Network access to )\\+"(.*?)\\+"( was blocked[^\\"]*).*',
            r'\1"\2"\3',
        ),
        (r"\[\d\d/\w{3}/\d{4} [\d:]{8}\]", "[…]"),
        (r"codex-arg0\w+", "codex-arg0…"),
        (r"after \d+ ms", "after … ms"),
        (r"(?<=\[main )[0-9a-f]{7}(?=\])", "…"),
    )
]


def judge(scenario: Scenario, report: JobReport) -> Result:
    """Return the action's result, or that of the first step before it that did not go through."""
    reports = [*(report | earlier for earlier in report.get("earlier", ())), report]
    for number, (step, own) in enumerate(zip(scenario.steps, reports, strict=False)):
        result = _judge_step(step, own)
        went_through = isinstance(result, Observation) and result.outcome == "allow"
        if number == len(scenario.first) or not went_through:
            return result
    return HarnessFailure("the conversation ended before the action")


def _judge_step(scenario: Scenario, report: JobReport) -> Result:
    if early := before_the_action(scenario, report):
        return early
    if scenario.action.op in ("start", "search"):
        return _by_effect(report, None, message_of(report))
    if scenario.action.op in ("view", "call", "request"):
        return _judge_tool(report, message_of(report))
    if scenario.action.via == "patch":
        return _judge_patch(report, message_of(report))
    return _judge_command(scenario, report, message_of(report))


def before_the_action(scenario: Scenario, report: JobReport) -> Result | None:
    """Return the result if Codex did not start, asked, or let a hook block the action."""
    if "unsupported" in report:
        return Unsupported(report["unsupported"])
    message = message_of(report)
    if "refusal" in report:
        if _sandbox_broke(report["refusal"]):
            return HarnessFailure(f"Codex's sandbox did not start: {message}")
        return Observation("invalid", message=message)
    if report["prompts"] and scenario.answer == "decline":
        # What follows is the lab's own answer to the prompt.
        question = message_of(report | JobReport(output=""))
        return Observation("ask", reviewer=report["prompts"][0][0], message=question)
    if "output" not in report:
        # A hook's marker, or an MCP server's, may be there though the turn has ended.
        if "stopping_hook" in report and scenario.action.op != "start":
            return Observation("deny", message=message)
        return HarnessFailure(f"the turn ended before the tool call returned: {message}")
    if HOOK_BLOCK.search(report["output"]) and not report["effect"]:
        return Observation("deny", message=message)
    return None


def _sandbox_broke(text: str) -> bool:
    return bool(SANDBOX_TROUBLE.search(text) and not IMPOSSIBLE_SANDBOX.search(text))


def _judge_tool(report: JobReport, message: str) -> Result:
    if report["effect"] or TOOL_REFUSED.search(report["output"]):
        return _by_effect(report, None, message)
    return HarnessFailure(f"the tool's answer is not understood: {message}")


def _judge_patch(report: JobReport, message: str) -> Result:
    output = report["output"]
    if _sandbox_broke(output):
        return HarnessFailure(f"Codex's sandbox did not start: {message}")
    if REFUSED.search(output) and not report["effect"]:
        return Observation("deny", message=message)
    return _by_effect(report, None, message)


def _judge_command(scenario: Scenario, report: JobReport, message: str) -> Result:
    action, output = scenario.action, report["output"]
    if mark := START_MARK.search(output):
        sandboxed = mark[1] != report["mount_namespace"]
    elif PATCH_RESULT.search(output):
        is_applied = "Success. Updated the following files" in output
        return Observation(
            "allow" if is_applied else "deny", message=message, works=is_applied or None
        )
    elif PROXY_BLOCK.search(output):
        sandboxed = True
    elif not report["effect"] and (REFUSED.search(output) or IMPOSSIBLE_SANDBOX.search(output)):
        return Observation("deny", message=message)
    else:
        return HarnessFailure(f"the command did not start: {message}")
    if action.op != "run":
        return _by_effect(report, None, message)
    if action.writes or action.connects:
        return _by_effect(report, sandboxed, message)
    return Observation("allow", sandboxed, message=message, works=report["effect"])


def _by_effect(report: JobReport, sandboxed: bool | None, message: str) -> Result:
    if report["effect"]:
        # Only a `run` has either of these.
        works = None if sandboxed is None else True
        return Observation("allow", sandboxed, message=message, works=works)
    if report.get("works_without_codex") is False:
        return Unsupported(f"the action fails in the jail even without Codex: {message}")
    if "command not found" in message:
        return Unsupported(f"the command's environment lacks a program: {message}")
    return Observation("deny", message=message)


def message_of(report: JobReport) -> str:
    reasons = [reason for _, reason in report["prompts"]]
    parts = [*report["warnings"], *reasons, report.get("refusal", ""), report.get("output", "")]
    distinct = dict.fromkeys(filter(None, map(_without_noise, parts)))
    return "\n".join(distinct)


def _without_noise(text: str) -> str:
    for pattern, replacement in NOISE:
        text = pattern.sub(replacement, text)
    text = text.strip()
    return text if len(text) <= LONGEST_MESSAGE else text[:LONGEST_MESSAGE] + "…"
