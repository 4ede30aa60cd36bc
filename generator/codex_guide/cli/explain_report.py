"""What `explain` prints, as text and as JSON."""

from typing import Any, NamedTuple

from codex_guide.advice.actions import Explanation
from codex_guide.advice.dead_keys import DeadKey
from codex_guide.advice.effective import Fact, Value
from codex_guide.advice.records import Finding, Message, place_data
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.text import answers
from codex_guide.text.tree import Grid
from codex_guide.text.wording import Wording


class Report(NamedTuple):
    folder: str
    # Why there is no policy.
    stop: Verdict | None
    facts: list[Fact]
    dead_keys: list[DeadKey]
    everyday: list[tuple[Action, Verdict]]
    explanation: Explanation | None
    findings: list[Finding]
    blind_spots: list[Message]


def print_report(terminal: Terminal, report: Report) -> None:
    t = terminal.t
    terminal.line(t("explain.title", folder=report.folder))
    _print_answer(terminal, report)
    if report.facts:
        terminal.heading(t("explain.policy"))
        terminal.show(answers.settings(t, report.facts))
    if report.everyday:
        rows = [(t.action(action), t.verdict(verdict)) for action, verdict in report.everyday]
        terminal.show(Grid(t("explain.everyday"), rows))
    # The others are among the findings.
    if harmless := [dead for dead in report.dead_keys if dead.is_harmless]:
        terminal.heading(t("explain.dead-keys"))
        terminal.show(answers.struck(t, harmless))
    # If there is no policy, the findings say why, under the heading that says so.
    if report.findings and not report.stop:
        terminal.heading(t("explain.findings"))
    terminal.show(answers.cards(t, report.findings))
    terminal.heading(t("explain.scope"))
    for spot in report.blind_spots:
        terminal.line(t.message(spot), indent=2)


def _print_answer(terminal: Terminal, report: Report) -> None:
    t, explanation = terminal.t, report.explanation
    if report.stop:
        terminal.heading(t(f"explain.{report.stop.outcome}"))
    elif explanation:
        action, verdict = t.action(explanation.action), t.verdict(explanation.verdict)
        terminal.heading(f"{action.backticked} → {verdict.backticked}")
        for block in answers.explained(t, explanation):
            terminal.show(block)


def report_data(terminal: Terminal, report: Report) -> dict[str, Any]:
    def value(each: Value) -> dict[str, Any]:
        return {"value": each.text, **place_data(each.location)}

    t, explanation = terminal.t, report.explanation
    return {
        "release": CODEX_RELEASE,
        "folder": report.folder,
        "stop": report.stop and _verdict_data(t, report.stop),
        "policy": [
            {"name": fact.name, **value(fact.value), "overrode": list(map(value, fact.overrode))}
            for fact in report.facts
        ],
        "dead_keys": [
            {"key": dead.key, **place_data(dead.location), "why": t.message(dead.why).backticked}
            for dead in report.dead_keys
        ],
        "everyday": [_verdict_data(t, verdict, action) for action, verdict in report.everyday],
        "verdict": explanation and _explanation_data(t, explanation),
        "findings": [terminal.finding_data(finding) for finding in report.findings],
        "scope": [t.message(spot).backticked for spot in report.blind_spots],
    }


def _verdict_data(t: Wording, verdict: Verdict, action: Action | None = None) -> dict[str, Any]:
    reasons = [r.data() | {"text": t.reason(r).backticked} for r in verdict.reasons]
    fields = {"action": {k: v for k, v in action._asdict().items() if v}} if action else {}
    return fields | verdict.data() | {"reasons": reasons}


def _explanation_data(t: Wording, explanation: Explanation) -> dict[str, Any]:
    action, verdict, _, segments, obstacle, assumptions = explanation
    return _verdict_data(t, verdict, action) | {
        "segments": [
            {
                "text": text,
                "decision": rule and rule.decision,
                **place_data(rule.location if rule else None),
                "forced_delete": is_dangerous,
            }
            for text, rule, is_dangerous in segments
        ],
        "obstacle": obstacle and obstacle._asdict(),
        "assumptions": [t.message(assumption).backticked for assumption in assumptions],
    }
