"""What `codex-guide verify` prints. It is Markdown, for a terminal and a job summary alike."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple, Self

from codex_guide.claims.evidence import Record, scenario_digest
from codex_guide.claims.gate import behaviour, contradiction, difference
from codex_guide.claims.records import Claim, Source
from codex_guide.lab.plan import why_unsupported
from codex_guide.lab.results import HarnessFailure, Unsupported
from codex_guide.model import CODEX_RELEASE, release_order
from codex_guide.model.evaluate import evaluate
from codex_guide.report.markdown import backticks_around, markdown_table

STALE_AFTER_DAYS = 90
LONGEST_CELL = 200

Run = Record | Unsupported | HarnessFailure


class Tally:
    """How one release's results compare with the claims."""

    def __init__(
        self, release: str, recorded: Mapping[str, Record], is_check: bool, platform: str = "linux"
    ) -> None:
        self.release, self.platform = release, platform
        self.title = f"Codex {release}" + (" under Wine" if platform == "windows" else "")
        self.recorded = recorded
        self.is_check = is_check
        # By digest, like the records.
        self.runs: dict[str, Run] = {}
        self.passed = True
        self.agreeing = 0
        self.differences: list[Sequence[str]] = []
        self.failures: list[Sequence[str]] = []
        self.not_run: list[Sequence[str]] = []

    def count(self, claims: Iterable[Claim]) -> Self:
        for claim in claims:
            digest = scenario_digest(claim.scenario)
            self._add(claim, self.recorded.get(digest), self.runs.get(digest))
        return self

    def _add(self, claim: Claim, recorded: Record | None, result: Run | None) -> None:
        """`result` is None if the claim was not run now."""
        name = (claim.id, str(claim.location))
        if isinstance(result, HarnessFailure):
            self._fail(*name, result.error)
        elif isinstance(result, Record):
            self._compare(claim, result, recorded)
        elif recorded and isinstance(result, Unsupported):
            self._fail(*name, f"it has evidence, but cannot be run now: {result.reason}")
        elif recorded:
            self._compare(claim, recorded, None)
        else:
            reason = result.reason if result else why_unsupported(claim.scenario)
            self.not_run.append((*name, reason or ""))

    def _fail(self, *row: str) -> None:
        self.failures.append(row)
        self.passed = False

    def _compare(self, claim: Claim, seen: Record, recorded: Record | None) -> None:
        change = self.objection(claim, seen)
        if not change and self.is_check and recorded and behaviour(recorded) != behaviour(seen):
            change = f"the evidence says {behaviour(recorded)}, got {behaviour(seen)}"
        if not change:
            self.agreeing += 1
            return
        action = claim.scenario.action
        tried = f"{action.op} {action.target}"
        self.differences.append((claim.id, str(claim.location), tried, change, seen.message))
        if self.holds_to(claim):
            self.passed = False

    def objection(self, claim: Claim, seen: Record) -> str | None:
        """Return why the build would refuse this record, if its release were the pinned one."""
        found = contradiction(claim, seen)
        if found or claim.release or release_order(self.release) <= release_order(CODEX_RELEASE):
            return found
        # A page also shows the finer points that no claim asserts.
        finer = difference(seen, evaluate(claim.scenario))
        return finer and f"by this run, {finer} from the model"

    def holds_to(self, claim: Claim) -> bool:
        """Return whether the claim must be true here. An older release's difference is history."""
        return bool(claim.release) or release_order(self.release) >= release_order(CODEX_RELEASE)

    def markdown(self) -> str:
        summary = (
            f"## {self.title}\n\n"
            f"Scenarios run: {len(self.runs)}. Claims that agree: {self.agreeing}; "
            f"differ: {len(self.differences)}; failed in the lab: {len(self.failures)}; "
            f"cannot be run: {len(self.not_run)}.\n"
        )
        claim = ("Claim", "Where")
        return (
            summary
            + self._only_run()
            + _table("Differences", (*claim, "Action", "Change", "Printed"), self.differences)
            + _table("Lab failures", (*claim, "Error"), self.failures)
            + _table("Cannot be run", (*claim, "Why"), self.not_run)
        )

    def _only_run(self) -> str:
        """Whoever runs a single claim, as its card tells them to, wants to see what happened."""
        runs = list(self.runs.values())
        if len(runs) != 1 or not isinstance(runs[0], Record):
            return ""
        record = runs[0]
        facts = {"sandboxed": record.sandboxed, "works": record.works, "reviewer": record.reviewer}
        lines = [f"outcome: {record.outcome}"]
        lines += [f"{name}: {value}".lower() for name, value in facts.items() if value is not None]
        text = "\n".join([*lines, "", record.message]).strip()
        fence = backticks_around(text, 3)
        return f"\n### What the lab saw\n\n{fence}\n{text}\n{fence}\n"


class Unused(NamedTuple):
    """One release's records that no claim uses."""

    release: str
    digests: set[str]
    out_of: int
    # Claims that this release has yet to run.
    claims_lacking: int


def unused_records(counts: Iterable[Unused], is_pruned: bool = False) -> str:
    rows = []
    for each in counts:
        if each.claims_lacking:
            fate = f"kept; claims that lack evidence on this release: {each.claims_lacking}"
        else:
            fate = "dropped" if is_pruned else "`--prune` would drop them"
        if each.digests:
            rows.append((each.release, f"{len(each.digests)} of {each.out_of}", fate))
    return _table("Records that no claim uses", ("Codex", "Records", "State"), rows)


def stale_sources(sources: Iterable[Source], today: date) -> str:
    """The documents behind documented-only statements that are due to be read again."""
    rows = [
        (source.name, str(source.location), source.read.isoformat(), source.url)
        for source in sources
        if (today - source.read).days > STALE_AFTER_DAYS
    ]
    title = f"Sources read more than {STALE_AFTER_DAYS} days ago"
    return _table(title, ("Source", "Where", "Read", "Address"), rows)


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    cells = ([_cell(text) for text in row] for row in rows)
    return f"\n### {title}\n\n{markdown_table(headings, cells)}\n"


def _cell(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > LONGEST_CELL:
        line = f"{line[: LONGEST_CELL // 2]}…{line[-LONGEST_CELL // 2 :]}"
    return re.sub(r"([<*\\])", r"\\\1", line)
