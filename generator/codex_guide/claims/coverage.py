"""Whether the evidence as a whole can be trusted to cover the claims."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from codex_guide.claims.evidence import Evidence, evidence_location
from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Problem
from codex_guide.model import CODEX_RELEASE, release_order

# Two releases may well agree to the letter on a few scenarios, all run on one day.
FEWEST_RECORDS_OF_A_COPY = 50
_SETUPS_NAMED = 5


def missing_pin(evidence: Evidence) -> Iterator[Problem]:
    """Yield a problem if there is evidence, but none for the pinned release.

    A guide with no evidence at all is all modelled.
    """
    if evidence and not evidence.get(CODEX_RELEASE):
        yield Problem(
            evidence_location(CODEX_RELEASE),
            f"there is no evidence for the pinned Codex {CODEX_RELEASE}; run `codex-guide verify`",
        )


def copied_files(evidence: Evidence) -> Iterator[Problem]:
    for (older, old), (newer, new) in combinations(evidence.items(), 2):
        shared = old.keys() & new.keys()
        if len(shared) >= FEWEST_RECORDS_OF_A_COPY and all(old[key] == new[key] for key in shared):
            suspect, other = (older, newer) if newer == CODEX_RELEASE else (newer, older)
            yield Problem(
                evidence_location(suspect, 1),
                f"this looks like a copy: {len(shared)} records equal those of Codex {other}, "
                "even in date and message, and none differs. Delete the copy; if both were run, "
                f"run `codex-guide verify --all --release {suspect}` again on another day",
            )


def lost_evidence(cells: Collection[Checked], evidence: Evidence) -> Iterator[Problem]:
    """Yield claims that may have lost their "differs by release" mark. One edit is told once.

    A claim that a release has not run is merely new, unless an edit left records behind there.
    The pinned release must not lag behind the others.
    """
    used = {cell.digest for cell in cells}
    unused = {release: len(records.keys() - used) for release, records in evidence.items()}

    def lost_on(cell: Checked) -> list[str]:
        lagging = CODEX_RELEASE if cell.history else None
        return [name for name in cell.releases_due if unused[name] or name == lagging]

    lacking = [cell for cell in cells if lost_on(cell)]
    if not lacking:
        return
    first = lacking[0].claim
    releases = sorted({name for cell in lacking for name in lost_on(cell)}, key=release_order)
    others = f" and {len(lacking) - 1} more" if len(lacking) > 1 else ""
    advice = "Run `codex-guide verify`"
    if count := sum(unused.values()):
        advice = f"Records that no claim uses now: {count}. Run `codex-guide verify --prune`"
    yield Problem(
        first.location,
        f"no evidence on Codex {', '.join(releases)} for claim `{first.id}`{others} "
        f"({_setup_names(lacking)}), so differences between releases cannot show. "
        f"Any edit to a scenario does this, even a comment. {advice}",
    )


def _setup_names(cells: Iterable[Checked]) -> str:
    """Name the cells' setups.

    The setup with the most claims comes first, as the likeliest to have been edited.
    """
    names = [f"`{name}`" for name, _ in Counter(cell.claim.setup for cell in cells).most_common()]
    if len(names) > _SETUPS_NAMED:
        names[_SETUPS_NAMED:] = ["…"]
    return f"setup {', '.join(names)}"
