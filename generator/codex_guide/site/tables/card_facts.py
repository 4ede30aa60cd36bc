"""The parts of a claim's card that are the same in every language."""

import shlex
from typing import NamedTuple

from codex_guide.advice.check.check import check_setup
from codex_guide.advice.finding import Finding
from codex_guide.claims.evidence import Record
from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Claim
from codex_guide.lab import transcript
from codex_guide.model.message import reason_message
from codex_guide.model.scenario import Scenario
from codex_guide.playground.embed import scenario_fragment
from codex_guide.site.memo import Memo

RERUN = "uv run --extra lab codex-guide verify --check"


class LabRun(NamedTuple):
    """What the lab sent and heard, and the command that runs the claim again."""

    command_line: str
    calls: list[transcript.ToolCall]
    heard: transcript.Heard
    rerun: str


class Facts(NamedTuple):
    # Settings that do not do what they say. Codex's own steps never mention what it ignores.
    warnings: list[Finding]
    evidence: LabRun | None
    # What follows `#` in the link to the playground, if that can ask about the claim.
    playground: str


def facts_of(checked: Checked, on_linux: Checked | None, memo: Memo) -> Facts:
    """Return the facts for a claim's card.

    `on_linux` is the claim of which this is another platform's form.
    """
    claim, verdict, record = checked.claim, checked.verdict, checked.record
    return Facts(
        _warnings(checked, on_linux, memo),
        _evidence(claim, record) if record else None,
        scenario_fragment(claim.scenario) if verdict and claim.scenario.is_basic else "",
    )


def _warnings(checked: Checked, on_linux: Checked | None, memo: Memo) -> list[Finding]:
    """Return the setup's warnings that the verdict's reasons do not give already."""
    verdict = checked.verdict
    if verdict is None or verdict.outcome == "invalid":
        return []
    # Checking takes time, and the traps that tables show are all written for Linux first.
    if on_linux and not _setup_warnings(on_linux.claim.scenario, memo):
        return []
    said = [reason_message(reason) for reason in verdict.reasons]
    found = _setup_warnings(checked.claim.scenario, memo)
    return [finding for finding in found if finding.cause not in said]


def _setup_warnings(scenario: Scenario, memo: Memo) -> list[Finding]:
    # Many claims differ only in what happens once Codex has started.
    setup = scenario.setup._replace(before="")
    findings = memo.call(repr(setup), check_setup, setup)
    return [finding for finding in findings if finding.severity == "warning"]


def _evidence(claim: Claim, record: Record) -> LabRun:
    scenario = claim.scenario
    return LabRun(
        transcript.command_line(scenario),
        # Codex stopped before the scripted model was asked anything.
        [] if record.outcome == "invalid" else transcript.calls(scenario),
        transcript.heard(scenario, record.message),
        f"{RERUN} {shlex.quote(claim.id)}",
    )
