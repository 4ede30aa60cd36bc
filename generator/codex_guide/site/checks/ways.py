"""Each kind of way out that `audit` reports is proved, open and closed, by a table of claims."""

from collections.abc import Iterator

from codex_guide.advice.audit.audit import ways_of
from codex_guide.advice.audit.ways import PROVED_KINDS
from codex_guide.advice.changes import change
from codex_guide.claims.records import Claim, Problem
from codex_guide.model.verdict import Location
from codex_guide.site.guide import Guide
from codex_guide.workspace.sources import pasted


def check_ways(guide: Guide) -> Iterator[Problem]:
    for code, page in PROVED_KINDS.items():
        # A guide without the page promises nothing about `audit`.
        if f"en/{page}" not in guide.documents or guide.claims.problems:
            continue
        table = guide.claims.tables.get(f"way-{code}")
        rows = (row.claims for row in table.rows) if table else ()
        if not any(guide.memo.call((code, c[0].id), _proves, code, c[0], c[-1]) for c in rows):
            yield Problem(
                table.location if table else Location(f"docs/en/{page}"),
                f"`audit` reports `{code}`, and nothing proves it. In the table `way-{code}`, a "
                "row must get out where `audit` finds it, and be stopped where it does not",
            )


def _proves(code: str, opened: Claim, closed: Claim) -> bool:
    gets_out = opened.expect == "allow" and opened.works is not False
    is_stopped = change(opened, closed) == "tighter"
    return gets_out and is_stopped and _is_found(code, opened) and not _is_found(code, closed)


def _is_found(code: str, claim: Claim) -> bool:
    """Return whether `audit` finds the way out as things stand, without further trust."""
    policy = pasted(claim.scenario.setup).start().policy
    return policy is not None and any(way.code == code for way in ways_of(policy))
