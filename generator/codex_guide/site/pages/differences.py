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
from codex_guide.site.tables.lines import TableLine, VerdictCell, differing_cells, table_lines


class DifferenceSide(NamedTuple):
    """What a claim comes to on some of the releases or platforms."""

    # The releases, or the platforms.
    where: str
    outcome: str
    word: Phrase
    # The row as it is there, if that is otherwise.
    row: Phrase | None = None


class Difference(NamedTuple):
    row: Phrase
    # The columns in which this row differs in the same way.
    columns: Phrase
    answers: tuple[DifferenceSide, ...]
    table: str
    # It concerns only releases older than this one, if any.
    before: str


# The answers of one column of a row, given the row's lines. None if they are all the same.
Compare = Callable[[Phrases, list[TableLine], int], tuple[DifferenceSide, ...]]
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


def _by_release(_t: Phrases, lines: list[TableLine], column: int) -> tuple[DifferenceSide, ...]:
    return tuple(
        DifferenceSide(p.releases, p.outcome, p.word) for p in lines[0].cells[column].periods
    )


def _by_platform(t: Phrases, lines: list[TableLine], column: int) -> tuple[DifferenceSide, ...]:
    on_linux = lines[0].cells[column]
    if not any(ours is on_linux for line in lines for ours, _ in differing_cells(lines[0], line)):
        return ()
    platforms: dict[tuple[str, Phrase, Phrase | None], list[str]] = {}
    for line in (line for line in lines if line.cells):
        cell = line.cells[column]
        own = None if line.heading == lines[0].heading else line.heading
        platforms.setdefault((cell.outcome, cell.word, own), []).extend(line.platforms)
    return tuple(DifferenceSide(t.platforms(names), *said) for said, names in platforms.items())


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
            "; ".join(f"{answer.where}: {answer.word.markdown}" for answer in one.answers),
        ]
        for one in found
    )
    grid = markdown_table([str(t("site.table.case")), str(t(f"site.by-{kind}"))], rows)
    section = cast(PageHeading, heading.blocks[0])._replace(is_searched=False)
    html = place.render("differences.html", differences=found, page=page, kind=kind)
    words = " · ".join(dict.fromkeys(str(one.row) for one in found))
    return joined([heading._replace(blocks=[section]), from_html(html, words, grid)])


def _differences(
    t: Phrases, table: Table, checked: Mapping[str, Checked], compare: Compare
) -> Iterator[Difference]:
    for lines in table_lines(t, table, checked):
        alike: dict[tuple[DifferenceSide, ...], list[VerdictCell]] = {}
        for column, cell in enumerate(lines[0].cells):
            if answers := compare(t, lines, column):
                alike.setdefault(answers, []).append(cell)
        for answers, cells in alike.items():
            spans = [span for cell in cells for span in (Span(" / ", False), *cell.column.spans)]
            before = cells[0].periods[-2].before if compare is _by_release else ""
            yield Difference(lines[0].heading, Phrase(spans[1:]), answers, table.name, before)
