"""What an answer says, worded once for the terminal, the pages and the playground."""

from collections.abc import Iterable, Iterator

from codex_guide.advice.actions import Explanation, SegmentStep
from codex_guide.advice.dead_keys import DeadKey
from codex_guide.advice.effective import Fact
from codex_guide.advice.records import Finding
from codex_guide.model.verdict import Verdict
from codex_guide.text import tree
from codex_guide.text.topics import page_for
from codex_guide.text.wording import Wording


def why(t: Wording, verdict: Verdict) -> Iterator[tree.Block]:
    """What follows a verdict wherever it is explained."""
    lines = [
        tree.Line(t.reason(each), each.location, page_for(each.code)) for each in verdict.reasons
    ]
    if lines:
        yield tree.Steps(t("explain.steps"), lines)


def explained(t: Wording, explanation: Explanation) -> Iterator[tree.Block]:
    """The same for a reader's own action: also how it was read, and what was assumed."""
    _, verdict, script, segments, obstacle, assumptions = explanation
    if obstacle:
        kind, start, end = obstacle
        cause = tree.Line(t(f"obstacle.{kind}"), page=page_for("rule"))
        yield tree.Excerpt(script[:start], script[start:end], script[end:], cause)
    if len(segments) > 1 or (segments and obstacle):
        yield tree.Grid(t("explain.segments"), [_segment(t, segment) for segment in segments])
    yield from why(t, verdict)
    yield from (tree.Note(t.message(assumption)) for assumption in assumptions)


def _segment(t: Wording, segment: SegmentStep) -> list[tree.Cell]:
    if segment.rule:
        return [segment.text, segment.rule.decision, segment.rule.location]
    return [
        segment.text,
        t("segment.dangerous" if segment.is_dangerous else "segment.no-rule"),
        None,
    ]


def card(t: Wording, finding: Finding) -> tree.Card:
    return tree.Card(
        finding.code,
        finding.severity,
        t(f"severity.{finding.severity}"),
        tree.Line(t.message(finding.title), finding.location, finding.page),
        t.message(finding.cause),
        t.message(finding.fix),
    )


def cards(t: Wording, findings: Iterable[Finding]) -> tree.Cards:
    return tree.Cards([card(t, finding) for finding in findings])


def settings(t: Wording, facts: Iterable[Fact]) -> tree.Settings:
    named: dict[str, list[Fact]] = {}
    for fact in facts:
        named.setdefault(fact.name, []).append(fact)
    return tree.Settings([(t(f"policy.{name}"), own) for name, own in named.items()])


def struck(t: Wording, dead_keys: Iterable[DeadKey]) -> tree.Struck:
    return tree.Struck(
        [(dead.key, tree.Line(t.message(dead.why), dead.location)) for dead in dead_keys]
    )
