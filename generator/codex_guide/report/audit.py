"""What `audit` says: the most harmful first, each fix once, and the one next step."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codex_guide.advice.audit.accepting import Accepted, can_be_accepted
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.message import Message
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import Location
from codex_guide.report import tree
from codex_guide.report.data import Data, finding_data, opening_data, place_data, texts
from codex_guide.report.findings import audit_summary, entry, opening_cells
from codex_guide.report.wording import Phrase, Wording, code

if TYPE_CHECKING:
    from codex_guide.advice.audit.saved_rules import SavedRule
    from codex_guide.advice.compare.comparison import Opening

# Without `--verbose`, no more rules get a row, and no more like findings are named.
_SHOWN_RULES, _SHOWN_SUBJECTS = 40, 12
_PRUNED = ("replaceable", "covered", "dead")


class AuditAnswer(NamedTuple):
    ways: Sequence[Finding]
    assumptions: Sequence[Message]
    accepted: Sequence[Accepted] = ()
    rules: Sequence["SavedRule"] = ()
    # None unless two sides were compared.
    openings: Sequence["Opening"] | None = None
    ignored: int = 0


def audit_report(t: Wording, found: AuditAnswer, is_verbose: bool) -> Iterator[tree.Block]:
    ways, assumptions, accepted, rules, openings, ignored = found
    yield from (tree.Paragraph(t.message(each)) for each in assumptions)
    if is_verbose or openings is not None:
        # A change is reviewed line by line, so a comparison folds nothing.
        yield from (entry(t, way) for way in ways)
    else:
        yield from _folded(t, ways, {rule.location for rule in rules})
    yield from _rule_tables(t, rules, len(rules) if is_verbose else _SHOWN_RULES)
    if openings:
        rows = [[*opening_cells(t, each), each.location] for each in openings]
        yield tree.Grid(t("audit.newly-allowed"), rows)
    if accepted:
        cells = [(way.code, code(way.subject), by.reason, by.location) for way, by in accepted]
        yield tree.Grid(t("audit.accepted"), cells)
    count = None if openings is None else len(openings)
    summary = audit_summary(t, ways, count, ignored, len(accepted))
    yield tree.Paragraph(
        summary, starts_part=bool(assumptions or ways or openings or accepted or rules)
    )
    yield tree.Paragraph(t("audit.limits", release=CODEX_RELEASE))
    if openings is None and (next_step := _next_step(t, ways, rules)):
        yield tree.Paragraph(next_step)


def _folded(
    t: Wording, ways: Sequence[Finding], with_rows: Collection[Location | None]
) -> Iterator[tree.Entry]:
    """Show the first of the findings that share a kind and a fix, and only name the others."""
    groups: dict[object, list[Finding]] = {}
    for way in ways:
        # Findings with no subject could not be told apart by one.
        key = (way.code, way.fix.key, way.fix_costs) if way.subject else id(way)
        groups.setdefault(key, []).append(way)
    said: set[Phrase | None] = set()
    for first, *others in groups.values():
        shown = entry(t, first)
        # A rule's row tells the rest.
        lines = shown.lines[-1:] if first.location in with_rows else shown.lines
        if others:
            lines.append(tree.Line(_subjects(t, others)))
        is_repeated = shown.fix in said and first.location in with_rows and bool(first.edits)
        said.add(shown.fix)
        yield shown._replace(lines=lines, fix=t("audit.same-fix") if is_repeated else shown.fix)


def _subjects(t: Wording, ways: Sequence[Finding]) -> Phrase:
    named = [code(way.subject) for way in ways[:_SHOWN_SUBJECTS]]
    if rest := len(ways) - len(named):
        named.append(t("audit.and-more", count=rest))
    return t.listing("audit.also", named)


def _rule_tables(t: Wording, rules: Sequence["SavedRule"], limit: int) -> Iterator[tree.Block]:
    by_file: dict[str, list[list[tree.Cell]]] = {}
    for rule in rules[:limit]:
        line = str(rule.location.line if rule.location else "")
        row: list[tree.Cell] = [line, code(rule.shown), t.message(rule.why)]
        by_file.setdefault(file_of(rule.location), []).append(row)
    yield from (tree.Grid(t("audit.rules", file=file), rows) for file, rows in by_file.items())
    if rules[limit:]:
        yield tree.Paragraph(t("audit.and-more", count=len(rules) - limit), indent=2)


def _next_step(t: Wording, ways: Sequence[Finding], rules: Sequence["SavedRule"]) -> Phrase | None:
    prunable = sum(rule.kind in _PRUNED for rule in rules)
    if any(rule.kind == "password" for rule in rules):
        return t("audit.next.password")
    if prunable and not any(way.code == "full-access" for way in ways):
        return t("audit.next.prune", count=prunable)
    if not ways:
        return None
    first = ways[0]
    if not can_be_accepted(first):
        return t("audit.next.fix")
    return t("audit.next.accept", code=inline(first.code), subject=inline(first.subject))


def audit_data(t: Wording, found: AuditAnswer) -> Data:
    return {
        "release": CODEX_RELEASE,
        "assumptions": texts(t, found.assumptions),
        "findings": [finding_data(t, each) for each in found.ways],
        "accepted": [finding_data(t, way) | {"reason": by.reason} for way, by in found.accepted],
        "rules": [
            {
                **place_data(rule.location),
                "command": rule.shown,
                "kind": rule.kind,
                "text": t.message(rule.why).backticked,
            }
            for rule in found.rules
        ],
        "newly_allowed": [opening_data(each) for each in found.openings or ()],
    }
