"""What `suggest` says, as blocks and as JSON."""

from collections.abc import Callable, Iterator, Sequence

from codex_guide.advice.compare.comparison import Comparison
from codex_guide.advice.needs.conflicts import Conflict
from codex_guide.advice.needs.suggest import Suggestion
from codex_guide.model.message import Message
from codex_guide.report import answers, needs, tree
from codex_guide.report.data import (
    Data,
    finding_data,
    opening_data,
    place_data,
    reasons_data,
    texts,
)
from codex_guide.report.findings import entry
from codex_guide.report.wording import Phrase, Wording

# It gives the reader's name for a path of the workspace.
Namer = Callable[[str], str]


def change_report(
    t: Wording, found: Suggestion, effects: Comparison, shown: Namer
) -> Iterator[tree.Block]:
    """Yield the change with all that it opens and costs, or why there is none."""
    if found.stop:
        yield tree.Paragraph(t("needs.stop"))
        yield from answers.untitled(answers.why(t, found.stop))
        yield tree.heading(t("needs.stop.check"))
    for conflict in found.conflicts:
        yield from _conflict(t, conflict)
    for file in found.files:
        yield tree.heading(f"--- {t.shorten(shown(file.path))}")
        yield from map(tree.Paragraph, file.diff)
    yield from needs.changed_answers(t, effects)
    if effects.openings or effects.closings:
        yield tree.Note(t("needs.unnamed"))
    yield from (entry(t, way) for way in effects.ways)
    if found.costs:
        yield tree.heading(t("needs.costs"))
    yield from (tree.Note(t.message(cost)) for cost in found.costs)
    yield from needs.results_report(t, found.results)


def _conflict(t: Wording, conflict: Conflict) -> Iterator[tree.Block]:
    yield tree.heading(needs.conflict_title(t, conflict))
    for need in conflict.needs:
        what, expected = needs.described(t, need).backticked, needs.expected(t, need)
        yield tree.Paragraph(f"{t.shorten(str(need.location))}: {what} → {expected}", indent=2)
    yield tree.heading(needs.conflict_failure(t, conflict))
    yield from answers.untitled(needs.reasons(t, conflict.failure))
    yield tree.heading(t(f"trade-off.{conflict.trade_off}"))


def outcome_report(
    t: Wording, found: Suggestion, scope: Sequence[Message], closing: Sequence[Phrase]
) -> Iterator[tree.Block]:
    """`closing` says what was written, or what is left to do."""
    if found.after is None:
        yield tree.heading(t("needs.no-change"))
        return
    yield tree.heading(t("needs.after" if found.files or found.folders else "needs.already"))
    yield tree.Paragraph(needs.summary(t, found.results))
    if advice := needs.unknown_on_windows(t, found.results):
        yield tree.Paragraph(advice)
    yield from (tree.Note(t.message(note)) for note in scope)
    yield from (tree.Paragraph(line, starts_part=line is closing[0]) for line in closing)


def suggestion_data(t: Wording, found: Suggestion, effects: Comparison, shown: Namer) -> Data:
    return {
        "stop": reasons_data(t, found.stop.reasons) if found.stop else None,
        "conflicts": [_conflict_data(t, conflict) for conflict in found.conflicts],
        "files": [{"file": shown(file.path), "diff": file.diff} for file in found.files],
        "folders": [*map(shown, found.folders)],
        "newly_allowed": [*map(opening_data, effects.openings)],
        "no_longer_allowed": [*map(opening_data, effects.closings)],
        "findings": [finding_data(t, way) for way in effects.ways],
        "costs": texts(t, found.costs),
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
