"""What `suggest` says, as blocks and as JSON."""

from collections.abc import Callable, Iterator, Sequence

from codex_guide.advice.compare.comparison import Comparison
from codex_guide.advice.finding import Finding
from codex_guide.advice.suggest.conflicts import Conflict
from codex_guide.advice.suggest.suggest import Suggestion
from codex_guide.model.message import Message
from codex_guide.report import answers, needs, tree
from codex_guide.report.data import (
    Data,
    finding_data,
    opening_data,
    place_data,
    reasons_data,
)
from codex_guide.report.findings import entry
from codex_guide.report.wording import Phrase, Span, Wording

# It gives the reader's name for a path of the workspace.
Namer = Callable[[str], str]
# These costs open nothing and break nothing, or a way out says the same. `--verbose` shows them.
_MINOR_COSTS = tuple(f"cost.{name}" for name in ("converted", "search", "upload", "default"))


def change_report(
    t: Wording, found: Suggestion, effects: Comparison, shown: Namer, is_verbose: bool
) -> Iterator[tree.Block]:
    """Yield the change with all that it opens and costs, or why there is none."""
    if found.stop:
        yield tree.Paragraph(t("needs.stop"))
        yield from answers.untitled(answers.why(t, found.stop))
        yield tree.heading(t("needs.stop.check"))
    for conflict in found.conflicts:
        yield from _conflict(t, conflict)
    for file in found.files:
        yield tree.Paragraph(f"--- {t.shorten(shown(file.path))}", starts_part=is_verbose)
        yield from (tree.Paragraph(line) for line in file.diff if is_verbose or line.strip())
    yield from _effects_in_full(t, found, effects) if is_verbose else _effects(t, found, effects)
    yield from needs.results_report(t, found.results, is_verbose)


def _effects_in_full(t: Wording, found: Suggestion, effects: Comparison) -> Iterator[tree.Block]:
    yield from needs.changed_answers(t, effects)
    if effects.openings or effects.closings:
        yield tree.Note(t("needs.unnamed"))
    yield from (entry(t, way) for way in effects.ways)
    if costs := needs.costs(t, found):
        yield tree.heading(t("needs.costs"))
        yield from map(tree.Note, costs)


def _effects(t: Wording, found: Suggestion, effects: Comparison) -> Iterator[tree.Block]:
    """The diff shows what is opened and closed. Each way out and each grave cost gets one line."""
    ways = [_in_one_line(t, way) for way in effects.ways]
    grave = found._replace(costs=[cost for cost in found.costs if cost.key not in _MINOR_COSTS])
    if notes := [*ways, *needs.costs(t, grave)]:
        yield tree.Paragraph(t("needs.costs"))
        yield from map(tree.Note, notes)


def _in_one_line(t: Wording, way: Finding) -> Phrase:
    gap = Span(" ", False)
    steps = (span for step in way.steps for span in (gap, *t.message(step).spans))
    return Phrase([Span(f"[{way.code}]", False), *steps])


def _conflict(t: Wording, conflict: Conflict) -> Iterator[tree.Block]:
    yield tree.heading(needs.conflict_title(t, conflict))
    for need in conflict.needs:
        what, expected = needs.described(t, need).backticked, needs.expected(t, need)
        yield tree.Paragraph(f"{t.shorten(str(need.location))}: {what} → {expected}", indent=2)
    yield tree.heading(needs.conflict_failure(t, conflict))
    yield from answers.untitled(needs.reasons(t, conflict.failure))
    yield tree.heading(t(f"trade-off.{conflict.trade_off}"))


def outcome_report(
    t: Wording,
    found: Suggestion,
    scope: Sequence[Message],
    closing: Sequence[Phrase],
    is_verbose: bool,
) -> Iterator[tree.Block]:
    """`closing` says what was written, or what is left to do."""
    if found.after is None:
        yield tree.heading(t("needs.no-change"))
        return
    state = t("needs.after" if found.files or found.folders else "needs.already")
    if found.results:
        summary = needs.summary(t, found.results).backticked
        yield tree.Paragraph(f"{state} {summary}", starts_part=is_verbose)
    elif not found.files:
        yield tree.heading(state)
    if advice := needs.unknown_on_windows(t, found.results):
        yield tree.Paragraph(advice)
    yield from needs.scope_report(t, scope, is_verbose)
    yield from map(tree.Paragraph, closing)


def suggestion_data(t: Wording, found: Suggestion, effects: Comparison, shown: Namer) -> Data:
    return {
        "stop": reasons_data(t, found.stop.reasons) if found.stop else None,
        "conflicts": [_conflict_data(t, conflict) for conflict in found.conflicts],
        "files": [{"file": shown(file.path), "diff": file.diff} for file in found.files],
        "folders": [*map(shown, found.folders)],
        "newly_allowed": [*map(opening_data, effects.openings)],
        "no_longer_allowed": [*map(opening_data, effects.closings)],
        "findings": [finding_data(t, way) for way in effects.ways],
        "costs": [cost.backticked for cost in needs.costs(t, found)],
        "needs": [needs.result_data(t, result) for result in found.results],
    }


def _conflict_data(t: Wording, conflict: Conflict) -> Data:
    return {
        "needs": [
            {**place_data(need.location), "need": needs.described(t, need).backticked}
            for need in conflict.needs
        ],
        "failure": needs.result_data(t, conflict.failure),
        "trade_off": conflict.trade_off,
        "text": t.text(f"trade-off.{conflict.trade_off}"),
    }
