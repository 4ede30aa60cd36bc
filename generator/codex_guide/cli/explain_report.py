"""What `explain` prints, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from codex_guide.advice.actions import Explanation, blind_spots, everyday_actions, verdicts_on
from codex_guide.advice.check import find_all
from codex_guide.advice.dead_keys import dead_keys
from codex_guide.advice.effective import Fact, Value, effective_policy
from codex_guide.advice.records import message, place_data
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.release.history import for_release, release_doubts
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.text import answers
from codex_guide.text.tree import Cell, Grid, Note
from codex_guide.text.wording import shortened
from codex_guide.workspace.workspace import Startup

_ABOUT_THE_PLATFORM = ("scope.moved", "scope.macos", "scope.windows")


class Report:
    """With an explanation, it answers for that action in place of the everyday ones."""

    def __init__(
        self, startup: Startup, explanation: Explanation | None, release: str = CODEX_RELEASE
    ) -> None:
        policy = startup.policy
        self.folder = startup.machine.show(startup.started_on.cwd)
        # Why there is no policy.
        self.stop = startup.stop
        self.release = release
        self.doubts = release_doubts(release)
        self.explanation = explanation and explanation._replace(
            verdict=for_release(explanation.verdict, release)
        )
        self.facts = effective_policy(policy) if policy else []
        self.dead_keys = dead_keys(policy) if policy else []
        self.everyday = (
            [] if explanation or not policy else verdicts_on(everyday_actions(startup), startup)
        )
        self.findings = find_all(startup)
        self.scope = blind_spots(startup)
        if self.everyday:
            self.scope.insert(0, message("assume.everyday"))


def print_report(terminal: Terminal, report: Report) -> None:
    t = terminal.t
    if report.explanation and not report.stop:
        _print_answer(terminal, report, report.explanation)
        return
    terminal.line(t("explain.title", folder=report.folder))
    for doubt in report.doubts:
        terminal.show(Note(t.reason(doubt)))
    if report.stop:
        terminal.heading(t(f"explain.{report.stop.outcome}"))
    else:
        _print_policy(terminal, report)
        # If there is no policy, the findings say why, under the heading that says so.
        if report.findings:
            terminal.heading(t("explain.findings"))
    for finding in report.findings:
        terminal.finding(finding, indent=2)
    terminal.heading(t("explain.scope"))
    for spot in report.scope:
        terminal.line(spot, indent=2)


def _print_answer(terminal: Terminal, report: Report, explanation: Explanation) -> None:
    t = terminal.t
    action = explanation.action._replace(command=shortened(explanation.action.command))
    terminal.line(f"{t.action(action).backticked} → {t.verdict(explanation.verdict).backticked}")
    for block in answers.explained(t, explanation):
        terminal.show(block)
    terminal.line()
    for spot in report.scope:
        if spot.key in _ABOUT_THE_PLATFORM:
            terminal.line(spot)
    count = sum(finding.severity != "note" for finding in report.findings)
    terminal.line(
        t("explain.more.findings" if count else "explain.more", count=count, release=CODEX_RELEASE)
    )


def _print_policy(terminal: Terminal, report: Report) -> None:
    t = terminal.t
    terminal.show(Grid(t("explain.policy"), list(_setting_rows(terminal, report.facts))))
    if report.everyday:
        rows = [(t.action(action), t.verdict(verdict)) for action, verdict in report.everyday]
        terminal.show(Grid(t("explain.everyday"), rows))
    # The others are among the findings.
    if harmless := [dead for dead in report.dead_keys if dead.is_harmless]:
        terminal.heading(t("explain.dead-keys"))
        for dead in harmless:
            terminal.line(f"{dead.key}  {terminal.text(dead.location)}", indent=2)
            terminal.line(dead.why, indent=4)


def _setting_rows(terminal: Terminal, facts: list[Fact]) -> Iterator[list[Cell]]:
    t = terminal.t
    for name, own in answers.by_setting(t, ((fact.name, fact) for fact in facts)):
        for index, (_, value, overrode) in enumerate(own):
            label = name if index == 0 else ""
            yield [label, terminal.short(value.text), value.location or t("policy.default")]
            for loser in overrode:
                yield ["", t("policy.overrode", value=loser.text), loser.location]


def report_data(terminal: Terminal, report: Report) -> dict[str, Any]:
    def value(each: Value) -> dict[str, Any]:
        return {"value": each.text, **place_data(each.location)}

    t, explanation = terminal.t, report.explanation
    return {
        "release": CODEX_RELEASE,
        "release_doubts": terminal.reasons_data(report.doubts),
        "folder": report.folder,
        "stop": report.stop and _verdict_data(terminal, for_release(report.stop, report.release)),
        "policy": [
            {"name": fact.name, **value(fact.value), "overrode": list(map(value, fact.overrode))}
            for fact in report.facts
        ],
        "dead_keys": [
            {"key": dead.key, **place_data(dead.location), "why": t.message(dead.why).backticked}
            for dead in report.dead_keys
        ],
        "everyday": [
            _verdict_data(terminal, for_release(verdict, report.release), action)
            for action, verdict in report.everyday
        ],
        "verdict": explanation and _explanation_data(terminal, explanation),
        "findings": [terminal.finding_data(finding) for finding in report.findings],
        "scope": [t.message(spot).backticked for spot in report.scope],
    }


def _verdict_data(
    terminal: Terminal, verdict: Verdict, action: Action | None = None
) -> dict[str, Any]:
    reasons = terminal.reasons_data(verdict.reasons)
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
                "forced_delete": danger == "delete",
                "opens_url": danger == "launch",
            }
            for text, rule, danger in segments
        ],
        "obstacle": obstacle and obstacle._asdict(),
        "assumptions": list(map(terminal.text, assumptions)),
    }
