"""What an answer says, worded once for the terminal, the pages and the playground."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from codex_guide.advice.actions import Explanation, SegmentStep
from codex_guide.advice.audit.ways import Way
from codex_guide.model.verdict import Verdict
from codex_guide.text import tree
from codex_guide.text.topics import page_for
from codex_guide.text.wording import PLATFORM_NAMES, Phrase, Wording

if TYPE_CHECKING:
    from codex_guide.advice.audit.comparison import Opening

T = TypeVar("T")


def why(t: Wording, verdict: Verdict) -> Iterator[tree.Block]:
    """What follows a verdict wherever it is explained."""
    if lines := steps(t, verdict):
        yield tree.Steps(t("explain.steps"), lines)


def steps(t: Wording, verdict: Verdict) -> list[tree.Line]:
    return [
        tree.Line(t.reason(each), each.location, page_for(each.code)) for each in verdict.reasons
    ]


def explained(t: Wording, explanation: Explanation) -> Iterator[tree.Block]:
    """The same for a reader's own action: also how it was read, and what was assumed."""
    _, verdict, script, segments, obstacle, assumptions = explanation
    if obstacle:
        kind, start, end = obstacle
        cause = tree.Line(t(f"obstacle.{kind}"), page=page_for("rule"))
        yield tree.Excerpt(script[:start], script[start:end], script[end:], cause)
    has_something_to_show = any(each.rule or each.danger for each in segments)
    if has_something_to_show and (len(segments) > 1 or obstacle):
        yield tree.Grid(t("explain.segments"), [_segment(t, segment) for segment in segments])
    yield from why(t, verdict)
    yield from (tree.Note(t.message(assumption)) for assumption in assumptions)


def _segment(t: Wording, segment: SegmentStep) -> list[tree.Cell]:
    if segment.rule:
        return [segment.text, segment.rule.decision, segment.rule.location]
    key = f"segment.{segment.danger}" if segment.danger else "segment.no-rule"
    return [segment.text, t(key), None]


def chain(t: Wording, found: Way) -> list[tree.Line]:
    return [tree.Line(t.message(text), place, found.page) for text, place in found.chain]


def opening_cells(t: Wording, opening: "Opening") -> list[tree.Cell]:
    before, after = map(t.verdict, (opening.before, opening.after))
    action = t.action(opening.action)
    if opening.platform:
        action = t("audit.on-platform", action=action, platform=PLATFORM_NAMES[opening.platform])
    return [action, before, f"→ {after}"]


def newly_allowed(t: Wording, openings: Iterable["Opening"]) -> tree.Grid:
    rows = [[*opening_cells(t, each), each.location] for each in openings]
    return tree.Grid(t("audit.newly-allowed"), rows)


def audit_summary(
    t: Wording, ways: list[Way], openings: int = 0, ignored: int = 0, is_comparison: bool = False
) -> Phrase:
    """It says that there is nothing only if nothing was left out either."""
    unchecked = sum(each.code == "not-checked" for each in ways)
    key = "audit.comparison" if is_comparison else "audit.summary"
    counts = {"ways": len(ways) - unchecked, "unchecked": unchecked, "ignored": ignored}
    return t(key if ways or openings or ignored else f"{key}.none", openings=openings, **counts)


def by_setting(t: Wording, values: Iterable[tuple[str, T]]) -> list[tuple[Phrase, list[T]]]:
    """Each setting's name in words, and its values. `values` has the names of facts."""
    named: dict[str, list[T]] = {}
    for name, value in values:
        named.setdefault(name, []).append(value)
    return [(t(f"policy.{name}"), own) for name, own in named.items()]
