"""What changed between Codex releases, as the evidence shows it."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Table
from codex_guide.site.documents import Section
from codex_guide.site.fragments import Fragment, Place, from_html, from_markdown, joined
from codex_guide.site.guide import Guide
from codex_guide.site.tables import Period, periods, table_lines
from codex_guide.text.markdown import markdown_table
from codex_guide.text.wording import Phrase, Span


class Change(NamedTuple):
    row: Phrase
    # The columns in which this row changed in the same way.
    columns: Phrase
    periods: list[Period]
    target: str
    anchor: str


def versions_fragment(place: Place, guide: Guide) -> Fragment:
    homes = guide.home_of_tables(place.t.language)
    tables: dict[str, list[tuple[Table, list[Checked]]]] = {}
    for name, table in guide.claims.tables.items():
        cells = guide.cells(table)
        if name in homes and any(cell.varies for cell in cells):
            tables.setdefault(homes[name].path, []).append((table, cells))
    parts = [guide.memo.call(place.path, from_markdown, place, _overview(place, guide))]
    for path, changed in sorted(tables.items()):
        page = guide.documents[path]
        slot = (place.path, path)
        parts.append(guide.memo.call(slot, _page_part, place, page.name, page.title, changed))
    return joined(parts)


def _overview(place: Place, guide: Guide) -> str:
    t = place.t
    rows = []
    for release, records in reversed(list(guide.evidence.items())):
        run = [records[cell.digest] for cell in guide.checked.values() if cell.digest in records]
        if run:
            rows.append([release, str(len(run)), t.date(min(record.date for record in run))])
    if not rows:
        return t("site.versions.no-evidence").markdown
    header = [t(f"site.versions.{key}").markdown for key in ("release", "claims", "date")]
    count = sum(cell.varies for cell in guide.checked.values())
    return f"{markdown_table(header, rows)}\n\n{t('site.versions.count', count=count).markdown}"


def _page_part(
    place: Place, page: str, title: str, tables: list[tuple[Table, list[Checked]]]
) -> Fragment:
    t = place.t
    changes = [change for table, cells in tables for change in _changes(place, page, table, cells)]
    anchor = page.removesuffix(".md").replace("/", "-")
    heading = from_markdown(place, f"## {Phrase([Span(title, False)]).markdown} {{#in-{anchor}}}")
    rows = (
        [
            f"{change.row.markdown} ({change.columns.markdown})",
            "; ".join(f"{period.releases}: {period.word.markdown}" for period in change.periods),
        ]
        for change in changes
    )
    grid = markdown_table([str(t("site.table.case")), str(t("site.by-release"))], rows)
    section = cast(Section, heading.blocks[0])._replace(is_searched=False)
    html = place.render("versions.html", changes=changes)
    words = " · ".join(dict.fromkeys(str(change.row) for change in changes))
    return joined([heading._replace(blocks=[section]), from_html(html, words, grid)])


def _changes(place: Place, page: str, table: Table, cells: list[Checked]) -> Iterator[Change]:
    anchor = f"versions-{table.name}"
    for line in table_lines(place.t, table, cells):
        alike: dict[tuple[Period, ...], list[Span]] = {}
        for cell in line.cells:
            if cell.checked.varies:
                spans = alike.setdefault(tuple(periods(place.t, cell.checked)), [])
                if spans:
                    spans.append(Span(" / ", False))
                spans += cell.column.spans
        for history, spans in alike.items():
            target = f"{page}#table-{table.name}"
            yield Change(line.heading, Phrase(spans), list(history), target, anchor)
            anchor = ""
