"""Reconstruct a lab run for a claim's card, without running anything.

This gives Codex's command line and the scripted tool calls, and marks the words of a recorded
message that the lab itself supplied. The evidence stores none of it: it follows from the scenario.
"""

import json
import re
import shlex
from typing import NamedTuple

from codex_guide.lab.inside import job
from codex_guide.lab.inside.calls import tool_call
from codex_guide.lab.inside.mcp_server import CALLED
from codex_guide.lab.plan import client_for, step_of
from codex_guide.lab.windows.plan import plan as plan_for_wine
from codex_guide.model.scenario import Scenario

_OWN_WORDS = (
    *(job.PROMPT, job.JUSTIFICATION, job.RATIONALE, job.WRITTEN, job.IMAGE_SEEN, job.FILLER),
    *(job.GREETING + job.THROUGH_PROXY, job.GREETING, CALLED),
    *(f"{job.LISTENING} {reached}" for reached in (True, False)),
)
_OWN = re.compile(f"({'|'.join(map(re.escape, _OWN_WORDS))})")


class ToolCall(NamedTuple):
    tool: str
    # A patch, code, or a line for each argument.
    text: str


class Part(NamedTuple):
    text: str
    is_the_labs: bool


class Heard(NamedTuple):
    """A record's message, taken apart."""

    output: list[Part]
    # Codex showed the call's justification as the reason for a prompt.
    repeats_justification: bool
    # For a `search`: the lab's word for the mode of web search that Codex offered.
    search_mode: str

    @property
    def has_own_words(self) -> bool:
        return any(part.is_the_labs for part in self.output)


def command_line(scenario: Scenario) -> str:
    """Return Codex's command line, without the flags that `plan.arguments` adds to every run."""
    client = client_for(scenario)
    subcommand = [] if client == "terminal" else [client]
    program = "codex.exe" if scenario.setup.platform == "windows" else "codex"
    return shlex.join([program, *subcommand, *scenario.setup.args])


def calls(scenario: Scenario) -> list[ToolCall]:
    """Return the scripted model's tool calls, in order. A `start` or a `search` has none."""
    if scenario.setup.platform == "windows":
        return [_call(plan_for_wine(scenario))]
    steps = (step for step in scenario.steps if step.action.op not in ("start", "search"))
    return [_call(step_of(step)) for step in steps]


def _call(step: job.JobStep) -> ToolCall:
    call = tool_call(step)
    tool = ".".join(call[key] for key in ("namespace", "name") if key in call)
    if "input" in call:
        return ToolCall(tool, call["input"].rstrip("\n"))
    lines = [
        f"{name}: {value if isinstance(value, str) else json.dumps(value)}"
        for name, value in json.loads(call["arguments"]).items()
    ]
    return ToolCall(tool, "\n".join(lines))


def heard(scenario: Scenario, message: str) -> Heard:
    """Split a recorded message into the words that the lab supplied, and all the others."""
    lines = message.split("\n") if message else []
    # The record of a `search` ends with one word, which names the mode of web search.
    ends_with_mode = scenario.action.op == "search" and lines and lines[-1].isalpha()
    mode = lines.pop() if ends_with_mode else ""
    # A command may print back what the scenario gave it.
    given = {line for text in scenario.setup.files.values() for line in text.split("\n")}
    given.update(scenario.setup.env.values())
    parts: list[Part] = []
    for line in (line for line in lines if line != job.JUSTIFICATION):
        if parts:
            parts.append(Part("\n", False))
        pieces = [line] if line in given else _OWN.split(line)
        parts += [Part(text, line in given or text in _OWN_WORDS) for text in pieces if text]
    return Heard(parts, job.JUSTIFICATION in lines, mode)
