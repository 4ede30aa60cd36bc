"""What changed between Codex releases, and what differs between platforms."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, cast

from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Table
from codex_guide.model import RELEASES
from codex_guide.model.release.history import change_in
from codex_guide.report.markdown import markdown_table
from codex_guide.report.wording import Phrase, Span
from codex_guide.site.fragments import Fragment, Place, from_html, from_markdown, joined
from codex_guide.site.guide import Guide
from codex_guide.site.markdown.documents import PageHeading
from codex_guide.site.phrases import Phrases
from codex_guide.site.tables.cards import page_path
from codex_guide.site.tables.lines import TableLine, VerdictCell, differing_cells, table_lines


class DifferenceSide(NamedTuple):
    """What a claim comes to on some of the releases or platforms."""

    # The releases, or the platforms.
    where: str
    outcome: str
    word: Phrase
    # The row's heading on those platforms, if it is not Linux's.
    row: Phrase | None = None


# Each answer of a cell, with the address of its card.
Sides = dict[DifferenceSide, str]


class Difference(NamedTuple):
    row: Phrase
    # The columns in which this row differs in the same way.
    columns: Phrase
    answers: list[tuple[DifferenceSide, str]]
    table: str
    # It concerns only releases older than this one, if any.
    before: str


# It is given a row's lines, Linux's first, and a column. It returns nothing where all agree.
Compare = Callable[[Phrases, list[TableLine], int], Sides]
Tables = list[tuple[Table, Mapping[str, Checked]]]


def versions_fragment(place: Place, guide: Guide) -> Fragment:
    overview = guide.memo.call(place.path, from_markdown, place, _overview(place, guide))
    parts = [overview]
    for page, tables in _by_page(place, guide, lambda cell: cell.varies):
        title = f"## {_plain(guide.documents[page].title)} {{#in-{_slug(guide, page)}}}"
        name = guide.documents[page].name
        slot = (place.path, page)
        parts.append(guide.memo.call(slot, _part, place, title, name, tables, _by_release))
    return joined(parts)


def platforms_fragment(place: Place, guide: Guide) -> Fragment:
    def may_differ(cell: Checked) -> bool:
        # Another platform's form of a claim has the claim's id, and then `/PLATFORM`.
        on_linux = guide.checked.get(cell.claim.id.rpartition("/")[0])
        if not (on_linux and on_linux.verdict and cell.verdict):
            return False
        return cell.verdict.word not in ("unknown", on_linux.verdict.word)

    parts = []
    for page, tables in _by_page(place, guide, may_differ):
        title = f"### {_plain(guide.documents[page].title)} {{#on-{_slug(guide, page)}}}"
        name = guide.documents[page].name
        slot = (place.path, page)
        parts.append(guide.memo.call(slot, _part, place, title, name, tables, _by_platform))
    return joined(parts)


def _plain(title: str) -> str:
    return Phrase([Span(title, False)]).markdown


def _slug(guide: Guide, page: str) -> str:
    return guide.documents[page].name.removesuffix(".md").replace("/", "-")


def _by_page(
    place: Place, guide: Guide, differs: Callable[[Checked], bool]
) -> list[tuple[str, Tables]]:
    homes = guide.home_of_tables(place.t.language)
    found: dict[str, Tables] = {}
    for name, table in guide.claims.tables.items():
        cells = guide.cells(table)
        if name in homes and any(map(differs, cells.values())):
            found.setdefault(homes[name].path, []).append((table, cells))
    return sorted(found.items(), key=lambda item: item[0])


def _overview(place: Place, guide: Guide) -> str:
    t = place.t
    on_linux = [
        cell for cell in guide.checked.values() if cell.claim.scenario.setup.platform == "linux"
    ]
    rows = []
    for release, records in reversed(list(guide.evidence.items())):
        if run := [records[cell.digest] for cell in on_linux if cell.digest in records]:
            rows.append([release, str(len(run)), t.date(min(record.date for record in run))])
    if not rows:
        return t("site.versions.no-evidence").markdown
    header = [t(f"site.versions.{key}").markdown for key in ("release", "claims", "date")]
    count = t("site.versions.count", count=sum(cell.varies for cell in on_linux)).markdown
    changes = "\n".join(
        f'- {t.reason(change_in(release)).markdown}\n  {{data-before="{release}"}}'
        for release in reversed(RELEASES["changes"])
    )
    return f"{markdown_table(header, rows)}\n\n{count}\n\n{changes}"


def _by_release(_t: Phrases, lines: list[TableLine], column: int) -> Sides:
    cell = lines[0].cells[column]
    sides = {}
    for period in cell.periods:
        release = next(name for name, record in cell.checked.history if record is period.record)
        sides[DifferenceSide(period.releases, period.outcome, period.word)] = _card(cell, release)
    return sides


def _by_platform(t: Phrases, lines: list[TableLine], column: int) -> Sides:
    linux = lines[0]
    differing = [ours for line in lines for ours, _ in differing_cells(linux, line)]
    if not any(cell is linux.cells[column] for cell in differing):
        return {}
    alike: dict[tuple[str, Phrase, Phrase | None], list[TableLine]] = {}
    for line in (line for line in lines if line.cells):
        cell = line.cells[column]
        own_heading = None if line.heading == linux.heading else line.heading
        alike.setdefault((cell.outcome, cell.word, own_heading), []).append(line)
    sides = {}
    for said, group in alike.items():
        platforms = t.platforms(name for line in group for name in line.platforms)
        sides[DifferenceSide(platforms, *said)] = _card(group[0].cells[column])
    return sides


def _card(cell: VerdictCell, release: str = "") -> str:
    name = cell.checked.claim.id
    query = f"?release={release}" if release else ""
    return f"{page_path(name.partition('/')[0])}{query}#{name}"


def _part(place: Place, title: str, page: str, tables: Tables, compare: Compare) -> Fragment:
    t = place.t
    found = [one for table, cells in tables for one in _differences(t, table, cells, compare)]
    if not found:
        return joined([])
    heading = from_markdown(place, title)
    kind = "release" if compare is _by_release else "platform"
    rows = (
        [
            f"{one.row.markdown} ({one.columns.markdown})",
            "; ".join(f"{answer.where}: {answer.word.markdown}" for answer, _ in one.answers),
        ]
        for one in found
    )
    grid = markdown_table([str(t("site.table.case")), str(t(f"site.by-{kind}"))], rows)
    section = cast(PageHeading, heading.blocks[0])._replace(is_searched=False)
    html = place.render("differences.html", differences=found, page=page, kind=kind)
    search_text = " · ".join(dict.fromkeys(str(one.row) for one in found))
    return joined([heading._replace(blocks=[section]), from_html(html, search_text, markdown=grid)])


def _differences(
    t: Phrases, table: Table, checked: Mapping[str, Checked], compare: Compare
) -> Iterator[Difference]:
    for lines in table_lines(t, table, checked):
        alike: dict[tuple[DifferenceSide, ...], list[int]] = {}
        sides = [compare(t, lines, column) for column in range(len(lines[0].cells))]
        for column, answers in enumerate(sides):
            if answers:
                alike.setdefault(tuple(answers), []).append(column)
        for columns in alike.values():
            cells = [lines[0].cells[column] for column in columns]
            spans = [span for cell in cells for span in (Span(" / ", False), *cell.column.spans)]
            # The last period is the newest behaviour, so the one before it ends at the last change.
            before = cells[0].periods[-2].before if compare is _by_release else ""
            first = list(sides[columns[0]].items())
            yield Difference(lines[0].heading, Phrase(spans[1:]), first, table.name, before)
