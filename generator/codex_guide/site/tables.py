"""Show a table of claims: each verdict as a word, which opens to its reasons and evidence."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from codex_guide.advice.changes import change
from codex_guide.claims.evidence import Record, release_order
from codex_guide.claims.gate import Checked, behaviour
from codex_guide.claims.records import Row, Table
from codex_guide.playground import embed as playground
from codex_guide.site.conditions import conditions_note, heading_notes, run_of
from codex_guide.site.fragments import Fragment, Place, from_html
from codex_guide.site.levels import levels, levels_markdown
from codex_guide.site.phrases import Phrases
from codex_guide.site.trees import Branch, tree
from codex_guide.text import answers
from codex_guide.text.markdown import markdown_table
from codex_guide.text.wording import Phrase, code


class Cell(NamedTuple):
    checked: Checked
    outcome: str
    word: Phrase
    # The heading of its column, or of its setup in a table without columns.
    column: Phrase


class Line(NamedTuple):
    """A row as it is shown. A folder in a tree has no cells."""

    heading: Phrase
    cells: list[Cell]
    change: str = ""
    branch: Branch | None = None
    # Small print under the heading, and under the setup in a table without columns.
    notes: Sequence[Phrase] = ()
    setup_notes: Sequence[Phrase] = ()

    @property
    def varies(self) -> bool:
        return any(cell.checked.varies for cell in self.cells)


class Period(NamedTuple):
    """Neighbouring releases that behaved alike."""

    releases: str
    outcome: str
    word: Phrase


def record_word(t: Phrases, record: Record) -> Phrase:
    """The lab sees effects and not reasons, so its words are coarser than the model's."""
    if record.sandboxed is not None:
        return t("verdict.runs-sandboxed" if record.sandboxed else "verdict.runs-unsandboxed")
    if record.outcome == "ask":
        return t(
            "verdict.asks-reviewer" if record.reviewer == "auto_review" else "verdict.asks-user"
        )
    keys = {"allow": "verdict.allowed", "deny": "site.denied", "invalid": "verdict.invalid"}
    return t(keys[record.outcome])


def periods(t: Phrases, checked: Checked) -> list[Period]:
    found = []
    for _, run in groupby(checked.history, lambda entry: behaviour(entry[1])):
        releases, records = zip(*run, strict=True)
        names = " – ".join(dict.fromkeys([releases[0], releases[-1]]))
        found.append(Period(names, records[0].outcome, record_word(t, records[0])))
    return found


def table_lines(t: Phrases, table: Table, checked: list[Checked]) -> list[Line]:
    by_id = {cell.claim.id: cell for cell in checked}
    return [_line(t, table, row, [by_id[claim.id] for claim in row.claims]) for row in table.rows]


def table_fragment(place: Place, table: Table, checked: list[Checked]) -> Fragment:
    t = place.t
    lines = table_lines(t, table, checked)
    columns = [t.heading(column) for column in table.columns]
    rows_are_actions = all(row.heading.action for row in table.rows)
    corner = t("site.table.action" if rows_are_actions else "site.table.setup")
    header = [corner, *(columns or [t("site.table.setup"), t("site.table.result")])]
    if table.compare:
        header.append(t("site.table.change"))
    header_notes = {index: heading_notes(t, each) for index, each in enumerate(table.columns, 1)}
    shared = conditions_note(t, table.additions)
    known = levels(t, checked)
    html = place.render(
        "table.html",
        table=table,
        header=header,
        header_notes=header_notes,
        shared=shared,
        run_of=run_of,
        lines=_as_tree(table, lines) if table.style == "tree" else lines,
        levels=known,
        why=answers.why,
        periods=periods,
        playground=playground,
    )
    titles = [_noted(title, header_notes.get(index, ())) for index, title in enumerate(header)]
    grid = markdown_table(titles, (_markdown_row(t, table, line) for line in lines))
    if shared:
        grid += f"\n\n{shared.markdown}"
    words = " · ".join(dict.fromkeys(map(str, [*(line.heading for line in lines), *columns])))
    return from_html(html, words, f"{grid}\n\n{levels_markdown(t, known)}")


def _line(t: Phrases, table: Table, row: Row, checked: list[Checked]) -> Line:
    headings = [row.setup] if row.setup else table.columns
    cells = [_cell(t, one, t.heading(name)) for one, name in zip(checked, headings, strict=True)]
    before, after = (one.verdict or one.record for one in (checked[0], checked[-1]))
    notes = heading_notes(t, row.heading, in_tree=table.style == "tree")
    if missing := {release for one in checked for release in one.releases_missing}:
        notes.append(t("site.not-run-on", releases=t.list(sorted(missing, key=release_order))))
    return Line(
        t.heading(row.heading),
        cells,
        change(before, after) if table.compare else "",
        notes=notes,
        setup_notes=heading_notes(t, row.setup) if row.setup else (),
    )


def _cell(t: Phrases, checked: Checked, column: Phrase) -> Cell:
    if checked.verdict:
        outcome, word = checked.verdict.outcome, t.verdict(checked.verdict)
        return Cell(checked, outcome, word, column)
    if checked.record:
        return Cell(checked, checked.record.outcome, record_word(t, checked.record), column)
    return Cell(checked, "unknown", t("verdict.unknown"), column)


def _as_tree(table: Table, lines: list[Line]) -> list[Line]:
    return [
        Line(code(branch.name), [], branch=branch)
        if branch.row is None
        else lines[branch.row]._replace(branch=branch)
        for branch in tree([row.claims[0].scenario for row in table.rows])
    ]


def _noted(heading: Phrase, notes: Sequence[Phrase]) -> str:
    return heading.markdown + "".join(f" ({note.markdown})" for note in notes)


def _markdown_row(t: Phrases, table: Table, line: Line) -> list[str]:
    texts = [_noted(line.heading, line.notes)]
    if not table.columns:
        texts.append(_noted(line.cells[0].column, line.setup_notes))
    for cell in line.cells:
        notes = [] if cell.checked.record else [t("site.not-run").markdown]
        if cell.checked.varies:
            notes += [f"{p.releases}: {p.word.markdown}" for p in periods(t, cell.checked)]
        texts.append(cell.word.markdown + (f" ({'; '.join(notes)})" if notes else ""))
    return [*texts, t(f"site.change.{line.change}").markdown] if line.change else texts
