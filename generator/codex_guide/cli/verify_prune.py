"""Find the records that no claim uses, and drop them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from codex_guide.claims.evidence import (
    LAB_PLATFORMS,
    PROBES,
    Record,
    editing_evidence,
    read_evidence,
    recorded_releases,
    scenario_digest,
)
from codex_guide.claims.gate import is_for_release
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import Claim
from codex_guide.cli import CommandError
from codex_guide.cli.verify_report import Unused, unused_records
from codex_guide.lab.plan import why_unsupported


def lacking(claims: list[Claim], release: str, recorded: Mapping[str, Record]) -> list[Claim]:
    """Those that the release's Linux build has yet to run."""
    return [
        claim
        for claim in claims
        if is_for_release(claim, release)
        and scenario_digest(claim.scenario) not in recorded
        and release not in claim.not_run_on
        and not why_unsupported(claim.scenario)
    ]


def unused_evidence(docs: Path, claims: list[Claim]) -> Iterator[Unused]:
    for file in _files_with_unused(docs, claims):
        yield _unused(claims, *file, read_evidence(*file))


def prune(docs: Path) -> None:
    counts = []
    for file in _files_with_unused(docs, _every_claim(docs)):
        with editing_evidence(*file) as records:
            # Loaded again under the lock: another run may have recorded a new claim meanwhile.
            unused = _unused(_every_claim(docs), *file, records)
            counts.append(unused)
            # Until the release has run an edited claim, its old record is all that is known.
            if not unused.claims_lacking:
                for digest in unused.digests:
                    del records[digest]
    print(unused_records(counts, is_pruned=True) or "\nNo unused records to drop.\n", end="")
    if kept := [each.release for each in counts if each.digests and each.claims_lacking]:
        raise CommandError(
            f"did not prune Codex {', '.join(kept)}, where claims still lack evidence. "
            "Run `codex-guide verify --prune` for all claims, or undo the edit."
        )


def _every_claim(docs: Path) -> list[Claim]:
    found = load_claims(docs / "claims")
    if found.problems:
        raise CommandError("not pruning, since a claim that does not load may need a record")
    return found.claims


def _files_with_unused(docs: Path, claims: list[Claim]) -> list[tuple[Path, str, str]]:
    used = {scenario_digest(claim.scenario) for claim in claims}
    return [
        (folder, release, platform)
        for folder in (docs / "evidence", docs / "evidence" / PROBES)
        for platform in LAB_PLATFORMS
        for release in recorded_releases(folder, platform)
        if read_evidence(folder, release, platform).keys() - used
    ]


def _unused(
    claims: list[Claim], folder: Path, release: str, platform: str, records: Mapping[str, Record]
) -> Unused:
    own = [claim for claim in claims if claim.scenario.setup.platform == platform]
    digests = records.keys() - {scenario_digest(claim.scenario) for claim in own}
    if folder.name == PROBES:
        return Unused(f"{release}, probes", digests, len(records), 0)
    name = release if platform == "linux" else f"{release} under Wine"
    return Unused(name, digests, len(records), len(lacking(own, release, records)))
