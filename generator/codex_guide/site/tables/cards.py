"""A card for each claim: its reasons, what the lab sent and saw, and how to run it again.

A table's cards are a file of their own, so that a page carries none. A verdict is a link to its
card, and `cards.js` shows that in a dialog.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codex_guide.advice.finding import Finding
from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Table
from codex_guide.report import answers, tree
from codex_guide.report.topics import FINDINGS, LAB_SETUP
from codex_guide.report.wording import Phrase
from codex_guide.site.addresses import published_path, url_of
from codex_guide.site.fragments import Place
from codex_guide.site.guide import Guide
from codex_guide.site.memo import Memo
from codex_guide.site.phrases import Phrases
from codex_guide.site.tables.card_facts import LabRun, facts_of
from codex_guide.site.tables.conditions import Run, run_of
from codex_guide.site.tables.lines import VerdictCell, cells_of, spelt_for
from codex_guide.site.tables.observations import observations


class Card(NamedTuple):
    id: str
    heading: Phrase
    cell: VerdictCell
    reasons: list[tree.Line]
    warnings: list[tree.Line]
    # Observed or modelled, on which release and when.
    level: Phrase
    evidence: LabRun | None
    seen: list[Phrase]
    run: Run
    playground: str


def cards_file(table: str) -> str:
    """Return the path of a table's cards, relative to a language's folder."""
    return f"cards/{table}.html"


def card_files(guide: Guide) -> dict[str, str]:
    """Return the HTML of every table's cards, by published path."""
    files = {}
    for language, t in guide.phrases.items():
        for name, page in guide.home_of_tables(language).items():
            if table := guide.claims.tables.get(name):
                place = Place(f"{language}/{cards_file(name)}", t)
                home = (page.title, page.path)
                files[published_path(place.path)] = guide.memo.call(
                    place.path, _render, place, table, guide.cells(table), home, guide.memo
                )
    return files


def _render(
    place: Place, table: Table, checked: Mapping[str, Checked], home: tuple[str, str], memo: Memo
) -> str:
    cards = {
        cell.checked.claim.id: _card(place.t, heading, cell, checked, memo)
        for heading, cell in _cells(place.t, table, checked)
    }
    title, path = home
    back = place.root + url_of(f"{path}#table-{table.name}")
    return place.render(
        "cards.html", cards=cards.values(), title=title, back=back, lab_setup=LAB_SETUP
    )


def _cells(
    t: Phrases, table: Table, checked: Mapping[str, Checked]
) -> Iterator[tuple[Phrase, VerdictCell]]:
    for platform, form in {"linux": table, **table.forms}.items():
        for row in form.rows:
            if platform == "linux" or not row.is_fixed:
                heading = spelt_for(platform, t.heading(row.heading))
                yield from ((heading, cell) for cell in cells_of(t, form, row, platform, checked))


def _card(
    t: Phrases, heading: Phrase, cell: VerdictCell, by_id: Mapping[str, Checked], memo: Memo
) -> Card:
    checked = cell.checked
    claim, verdict, record = checked.claim, checked.verdict, checked.record
    on_linux = by_id.get(claim.id.rpartition("/")[0])
    warnings, evidence, playground = memo.call(claim.id, facts_of, checked, on_linux, memo)
    if record and evidence:
        level = t(f"site.{checked.level}.one", release=checked.release, date=t.date(record.date))
        seen = list(observations(t, claim.scenario, record, evidence.heard))
    else:
        level, seen = t(f"site.not-run.{claim.scenario.setup.platform}"), []
    return Card(
        claim.id,
        heading,
        cell,
        answers.steps(t, verdict) if verdict else [],
        [_warning(t, finding) for finding in warnings],
        level,
        evidence,
        seen,
        run_of(t, claim.scenario),
        playground,
    )


def _warning(t: Phrases, finding: Finding) -> tree.Line:
    return tree.Line(t.message(finding.cause), finding.location, f"{FINDINGS}#{finding.code}")
