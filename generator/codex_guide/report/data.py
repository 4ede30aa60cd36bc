"""The parts that the commands' JSON shares. Their keys are stable."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from codex_guide.advice.finding import Finding
from codex_guide.model.message import Message
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location, Reason, Verdict
from codex_guide.report.wording import Wording

if TYPE_CHECKING:
    from codex_guide.advice.compare.comparison import Opening

Data = dict[str, Any]


def place_data(location: Location | None) -> Data:
    return location._asdict() if location else {"file": None, "line": 0}


def texts(t: Wording, messages: Iterable[Message]) -> list[str]:
    return [t.message(each).backticked for each in messages]


def reasons_data(t: Wording, reasons: Iterable[Reason]) -> list[Data]:
    return [reason.data() | {"text": t.reason(reason).backticked} for reason in reasons]


def verdict_data(t: Wording, verdict: Verdict) -> Data:
    hook = reasons_data(t, [verdict.hook])[0] if verdict.hook else None
    return verdict.data() | {"reasons": reasons_data(t, verdict.reasons), "unless_hook": hook}


def action_data(action: Action) -> Data:
    return {name: value for name, value in action._asdict().items() if value}


def finding_data(t: Wording, finding: Finding) -> Data:
    title, *steps = texts(t, [finding.title, *finding.steps])
    data = {"code": finding.code, **place_data(finding.location), "title": title}
    if finding.kind.family == "way":
        places = (place_data(step.location) for step in finding.steps)
        data["subject"] = finding.subject
        data["chain"] = [{"text": text, **at} for text, at in zip(steps, places, strict=True)]
    else:
        data |= {"severity": finding.severity, "params": finding.cause.params, "cause": steps[0]}
    costs = finding.fix_costs
    return data | {
        "fix": t.fix(finding.fix, costs).backticked,
        "fix_costs": None if costs is None else [*map(action_data, costs)],
        "page": finding.kind.page,
    }


def opening_data(opening: "Opening") -> Data:
    return {
        "action": action_data(opening.action),
        "before": opening.before.summary,
        "after": opening.after.summary,
        "platform": opening.platform or None,
        **place_data(opening.location),
    }
