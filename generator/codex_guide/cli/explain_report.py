"""What `explain` prints, as text and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_guide.advice.actions import Explanation, SegmentStep
from codex_guide.advice.dead_keys import DeadKey
from codex_guide.advice.effective import Fact, Value
from codex_guide.advice.records import Finding, Message, place_data, reason_message
from codex_guide.cli.terminal import Terminal, escape, width
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.shell_words import Obstacle
from codex_guide.model.verdict import Verdict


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
    terminal.line(terminal.say("explain.title", folder=report.folder))
    if report.stop:
        terminal.heading(f"explain.{report.stop.outcome}")
    elif report.explanation:
        _print_explanation(terminal, report.explanation)
    if report.facts:
        terminal.heading("explain.policy")
        terminal.table(list(_fact_rows(terminal, report.facts)))
    if report.everyday:
        terminal.heading("explain.everyday")
        words = [
            (terminal.action(a), terminal.say(f"verdict.{v.summary}")) for a, v in report.everyday
        ]
        terminal.table(words)
    # The others are among the findings.
    if harmless := [dead for dead in report.dead_keys if dead.is_harmless]:
        terminal.heading("explain.dead-keys")
        for dead in harmless:
            terminal.line(f"{dead.key}  {terminal.place(dead.location)}", indent=2)
            terminal.line(terminal.tell(dead.why), indent=4)
    if report.findings:
        if not report.stop:
            terminal.heading("explain.findings")
        for finding in report.findings:
            terminal.finding(finding, indent=2)
    terminal.heading("explain.scope")
    for spot in report.blind_spots:
        terminal.line(terminal.tell(spot), indent=2)


def _fact_rows(terminal: Terminal, facts: list[Fact]) -> Iterator[tuple[str, str, str]]:
    previous = ""
    for name, (text, location), overrode in facts:
        label = terminal.say(f"policy.{name}") if name != previous else ""
        yield (
            label,
            terminal.short(text),
            terminal.place(location) or terminal.say("policy.default"),
        )
        for loser in overrode:
            yield (
                "",
                terminal.say("policy.overrode", value=loser.text),
                terminal.place(loser.location),
            )
        previous = name


def _print_explanation(terminal: Terminal, explanation: Explanation) -> None:
    action, verdict, script, segments, obstacle, assumptions = explanation
    terminal.line()
    terminal.line(f"{terminal.action(action)} → {terminal.say(f'verdict.{verdict.summary}')}")
    if obstacle:
        terminal.line()
        _underline(terminal, script, obstacle)
    if len(segments) > 1 or (segments and obstacle):
        terminal.heading("explain.segments")
        terminal.table([_segment_row(terminal, segment) for segment in segments])
    terminal.heading("explain.steps")
    for number, reason in enumerate(verdict.reasons, 1):
        place = f"  ({terminal.place(reason.location)})" if reason.location else ""
        terminal.line(f"{number}. {terminal.tell(reason_message(reason))}{place}", indent=2)
    for assumption in assumptions:
        terminal.line(f"* {terminal.tell(assumption)}", indent=2)


def _underline(terminal: Terminal, script: str, obstacle: Obstacle) -> None:
    before = script[: obstacle.start].rpartition("\n")[2]
    rest = script[obstacle.start :].partition("\n")[0]
    carets = "^" * max(1, width(escape(rest[: obstacle.end - obstacle.start])))
    terminal.line(before + rest, indent=2)
    terminal.line(carets, indent=2 + width(escape(before)))
    terminal.line(terminal.say(f"obstacle.{obstacle.kind}"), indent=2)


def _segment_row(terminal: Terminal, segment: SegmentStep) -> tuple[str, str, str]:
    if rule := segment.rule:
        return segment.text, rule.decision, terminal.place(rule.location)
    return (
        segment.text,
        terminal.say("segment.dangerous" if segment.is_dangerous else "segment.no-rule"),
        "",
    )


def report_data(terminal: Terminal, report: Report) -> dict[str, Any]:
    def value(each: Value) -> dict[str, Any]:
        return {"value": each.text, **place_data(each.location)}

    explanation = report.explanation
    return {
        "release": CODEX_RELEASE,
        "folder": report.folder,
        "stop": report.stop and _verdict_data(terminal, report.stop),
        "policy": [
            {"name": fact.name, **value(fact.value), "overrode": list(map(value, fact.overrode))}
            for fact in report.facts
        ],
        "dead_keys": [
            {"key": dead.key, **place_data(dead.location), "why": terminal.tell(dead.why)}
            for dead in report.dead_keys
        ],
        "everyday": [
            _verdict_data(terminal, verdict, action) for action, verdict in report.everyday
        ],
        "verdict": explanation and _explanation_data(terminal, explanation),
        "findings": [terminal.finding_data(finding) for finding in report.findings],
        "scope": [terminal.tell(spot) for spot in report.blind_spots],
    }


def _verdict_data(
    terminal: Terminal, verdict: Verdict, action: Action | None = None
) -> dict[str, Any]:
    reasons = [r.data() | {"text": terminal.tell(reason_message(r))} for r in verdict.reasons]
    fields = {"action": {k: v for k, v in action._asdict().items() if v}} if action else {}
    return fields | verdict.data() | {"reasons": reasons}


def _explanation_data(terminal: Terminal, explanation: Explanation) -> dict[str, Any]:
    action, verdict, _, segments, obstacle, assumptions = explanation
    return _verdict_data(terminal, verdict, action) | {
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
        "assumptions": [terminal.tell(assumption) for assumption in assumptions],
    }
