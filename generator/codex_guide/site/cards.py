"""A card for each claim: its reasons, what the lab sent and saw, and how to run it again.

A table's cards are a file of their own, so that a page carries none. A verdict is a link to its
card, and `cards.js` shows that in a dialog.
"""

import shlex
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codex_guide.advice.check import check_scenario
from codex_guide.advice.records import Finding, reason_message
from codex_guide.claims.evidence import Record
from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Claim, Table
from codex_guide.lab import transcript
from codex_guide.model.scenario import Action
from codex_guide.playground.embed import share_fragment
from codex_guide.site.addresses import published_path, url_of
from codex_guide.site.conditions import Run, run_of
from codex_guide.site.fragments import Place
from codex_guide.site.guide import Guide
from codex_guide.site.memo import Memo
from codex_guide.site.observations import observations
from codex_guide.site.phrases import Phrases
from codex_guide.site.table_lines import Cell, cells_of, spelt_for
from codex_guide.text import answers, tree
from codex_guide.text.topics import FINDINGS, LAB_SETUP
from codex_guide.text.wording import Phrase

RERUN = "uv run --extra lab codex-guide verify --check"
_NO_ACTION = Action("listen")


class Evidence(NamedTuple):
    """The part of a card that is the same in every language."""

    command_line: str
    calls: list[transcript.Call]
    heard: transcript.Heard
    rerun: str


class Card(NamedTuple):
    id: str
    heading: Phrase
    cell: Cell
    reasons: list[tree.Line]
    # Settings that do not do what they say. Codex's own steps never mention what it ignores.
    warnings: list[tree.Line]
    # Observed or modelled, on which release and when.
    level: Phrase
    evidence: Evidence | None
    seen: list[Phrase]
    run: Run
    # What follows `#` in its link to the playground, if that can ask about it.
    playground: str


def cards_file(table: str) -> str:
    """Relative to a language's folder."""
    return f"cards/{table}.html"


def card_files(guide: Guide) -> dict[str, str]:
    """By published path."""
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
) -> Iterator[tuple[Phrase, Cell]]:
    for platform, form in {"linux": table, **table.forms}.items():
        for row in form.rows:
            if platform == "linux" or not row.is_fixed:
                heading = spelt_for(platform, t.heading(row.heading))
                yield from ((heading, cell) for cell in cells_of(t, form, row, platform, checked))


def _card(
    t: Phrases, heading: Phrase, cell: Cell, by_id: Mapping[str, Checked], memo: Memo
) -> Card:
    checked = cell.checked
    claim, verdict, record = checked.claim, checked.verdict, checked.record
    scenario = claim.scenario
    level, evidence, seen = t(f"site.not-run.{scenario.platform}"), None, []
    if record:
        level = t(f"site.{checked.level}.one", release=checked.release, date=t.date(record.date))
        evidence = memo.call(claim.id, _evidence, claim, record)
        seen = list(observations(t, scenario, record, evidence.heard))
    can_ask = verdict and scenario.is_basic
    return Card(
        claim.id,
        heading,
        cell,
        answers.steps(t, verdict) if verdict else [],
        [_warning(t, each) for each in _warnings(checked, by_id, memo)],
        level,
        evidence,
        seen,
        run_of(t, scenario),
        memo.call(claim.id, share_fragment, scenario) if can_ask else "",
    )


def _warning(t: Phrases, finding: Finding) -> tree.Line:
    return tree.Line(t.message(finding.cause), finding.location, f"{FINDINGS}#{finding.code}")


def _warnings(checked: Checked, by_id: Mapping[str, Checked], memo: Memo) -> list[Finding]:
    """Those that the reasons do not give already."""
    verdict, claim = checked.verdict, checked.claim
    if verdict is None or verdict.outcome == "invalid":
        return []
    # Checking takes time, and a setup that is sound on Linux is as sound in its other forms.
    on_linux = by_id.get(claim.id.rpartition("/")[0])
    if on_linux and not _setup_warnings(on_linux.claim, memo):
        return []
    said = [reason_message(reason) for reason in verdict.reasons]
    return [finding for finding in _setup_warnings(claim, memo) if finding.cause not in said]


def _setup_warnings(claim: Claim, memo: Memo) -> list[Finding]:
    setup = claim.scenario._replace(action=_NO_ACTION)
    slot = (claim.setup, setup.platform, setup.args, *setup.files)
    return [each for each in memo.call(slot, check_scenario, setup) if each.severity == "warning"]


def _evidence(claim: Claim, record: Record) -> Evidence:
    scenario = claim.scenario
    return Evidence(
        transcript.command_line(scenario),
        # Codex stopped before the scripted model was asked anything.
        [] if record.outcome == "invalid" else transcript.calls(scenario),
        transcript.heard(scenario, record.message),
        f"{RERUN} {shlex.quote(claim.id)}",
    )
