"""A need's result by what the real Codex did."""

from typing import Any

from codex_guide.advice.needs.judge import NeedResult, status_of
from codex_guide.model.verdict import Verdict, because

_SUMMARIES = {"allow": "allowed", "ask": "asks-user", "deny": "fails", "invalid": "invalid"}


def with_answer(result: NeedResult, answer: dict[str, Any] | None) -> NeedResult:
    """`answer` is a line of `eval --real`, or None if the lab cannot stand in for the machine."""
    if answer is None or "error" in answer:
        reason = because("lab.failed", cause=answer["error"]) if answer else because("lab.unlike")
        verdict = Verdict("unknown", (*result.verdict.reasons, reason))
        return result.with_verdict(verdict)._replace(status="unknown")
    verdict = _verdict(answer, result.verdict)
    status = status_of(result.need, verdict)
    if status == "met" and result.status == "unknown" and result.verdict.outcome == "deny":
        # It fails only because the sandbox starts nothing.
        status = "unknown"
    # A command that fails without Codex too shows nothing of what the sandbox withholds.
    if status == "met" and verdict.sandboxed is not None and verdict.works is None:
        status = "unknown"
        verdict = verdict._replace(reasons=(*verdict.reasons, because("lab.fails-anyway")))
    return result.with_verdict(verdict)._replace(status=status)


def _verdict(answer: dict[str, Any], modelled: Verdict) -> Verdict:
    """The model's steps and its finer word stay only if it agrees."""
    outcome, sandboxed, works = answer["outcome"], answer["sandboxed"], answer["works"]
    lines = [line for line in answer["message"].splitlines() if line.strip()]
    printed = [because("lab.printed", text=line) for line in lines[-2:]]
    agrees = (modelled.outcome, modelled.sandboxed) == (outcome, sandboxed)
    if agrees and {modelled.works, works} != {True, False}:
        return modelled._replace(reasons=(*modelled.reasons, *printed), works=works)
    summary = "asks-reviewer" if answer["reviewer"] == "auto_review" else _SUMMARIES[outcome]
    if sandboxed is not None:
        summary = "runs-sandboxed" if sandboxed else "runs-unsandboxed"
    return Verdict(summary, (because("lab.differs"), *printed), sandboxed, works)
