"""`codex-guide verify`: run the guide's claims in the lab, and record what Codex did."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from codex_guide.claims.entries import ProblemError
from codex_guide.claims.evidence import (
    Record,
    editing_evidence,
    load_evidence,
    read_evidence,
    recorded_releases,
    scenario_digest,
)
from codex_guide.claims.gate import is_for_release
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import Claim, Problem
from codex_guide.cli import CommandError
from codex_guide.cli.verify_report import Tally, Unused, stale_sources, unused_records
from codex_guide.lab.plan import why_unsupported
from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import LabError, Observation, Result
from codex_guide.lab.runner import Lab, open_lab
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import Scenario


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="only these tables or claim files")
    add("--all", action="store_true", help="also run the claims that have evidence")
    add("--check", action="store_true", help="run every claim, and write nothing")
    add("--prune", action="store_true", help="drop the records that no claim uses")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--release", help=f"a release number or `latest`, instead of {CODEX_RELEASE}")
    which("--codex", type=Path, metavar="PATH", help="a Codex binary to run")
    add("--jobs", type=int, metavar="N", help="scenarios at a time (default: two for each core)")
    add("--docs", type=Path, default=Path("docs"), help="holds claims/ and evidence/")


def run(args: argparse.Namespace) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise CommandError("--jobs must be at least 1")
    if args.check and args.prune:
        raise CommandError("--check writes nothing, so it cannot --prune")
    try:
        return 0 if _verify_and_report(args) else 1
    except (LabError, ProblemError) as error:
        raise CommandError(str(error)) from None
    except KeyboardInterrupt:
        if not args.check:
            print("Interrupted. The results so far are saved.", file=sys.stderr)
        raise


def _verify_and_report(args: argparse.Namespace) -> bool:
    found = load_claims(args.docs / "claims")
    for problem in found.problems:
        print(f"Skipped: {problem}", file=sys.stderr)
    claims = _chosen(found.claims, args)
    damage: list[Problem] = []
    load_evidence(args.docs / "evidence", damage)
    if damage:
        raise CommandError("\n".join(map(str, damage)))
    passed = not (args.check and found.problems)
    for tally in _verify(claims, args):
        print(tally.markdown(), flush=True)
        passed = passed and tally.passed
    if args.prune:
        _prune(args.docs)
    elif not found.problems:
        evidence = load_evidence(args.docs / "evidence", damage)
        print(unused_records(_unused(found.claims, *each) for each in evidence.items()), end="")
    if not (args.release or args.codex):
        print(stale_sources(found.sources.values(), datetime.now(UTC).date()), end="")
    return passed


def _chosen(claims: list[Claim], args: argparse.Namespace) -> list[Claim]:
    def names_of(claim: Claim) -> set[str]:
        file = Path(claim.location.file)
        return {claim.id.partition("/")[0], claim.location.file, file.name, file.stem}

    names = set(args.names)
    if unknown := names.difference(*map(names_of, claims)):
        raise CommandError(f"no table or claim file is named {', '.join(sorted(unknown))}")
    if not claims:
        raise CommandError(
            f"no claims in {args.docs / 'claims'}. "
            "Run this in a clone of the guide, after `pip install -e '.[lab]'`."
        )
    return [claim for claim in claims if not names or names & names_of(claim)]


def _verify(claims: list[Claim], args: argparse.Namespace) -> Iterator[Tally]:
    if args.codex or args.release:
        # The pinned release's claims run too, to show how this release differs.
        with open_lab(args.codex or release_binary(args.release), args.jobs) as lab:
            yield _run([claim for claim in claims if claim.release in ("", lab.release)], lab, args)
        return
    for release in sorted({claim.release or CODEX_RELEASE for claim in claims}):
        own = [claim for claim in claims if (claim.release or CODEX_RELEASE) == release]
        tally = Tally(release, read_evidence(args.docs / "evidence", release), args.check)
        needs_lab = not all(map(why_unsupported, _due(own, tally, args).values()))
        yield _run_on(release, own, args) if needs_lab else tally.count(own)
    if not args.check:
        yield from _fill_other_releases(claims, args)


def _fill_other_releases(claims: list[Claim], args: argparse.Namespace) -> Iterator[Tally]:
    """A claim shows how releases differ only if each recorded release has run it."""
    folder = args.docs / "evidence"
    general = [claim for claim in claims if not claim.release]
    for release in recorded_releases(folder):
        lacking = _lacking(general, release, read_evidence(folder, release))
        if lacking and release != CODEX_RELEASE:
            try:
                yield _run_on(release, lacking, args)
            except LabError as error:
                print(f"Not run on Codex {release}: {error}", file=sys.stderr)


def _lacking(claims: list[Claim], release: str, recorded: Mapping[str, Record]) -> list[Claim]:
    return [
        claim
        for claim in claims
        if scenario_digest(claim.scenario) not in recorded
        and is_for_release(claim, release)
        and release not in claim.not_run_on
        and not why_unsupported(claim.scenario)
    ]


def _run_on(release: str, claims: list[Claim], args: argparse.Namespace) -> Tally:
    with open_lab(release_binary(release), args.jobs) as lab:
        if lab.release != release:
            raise LabError(f"expected Codex {release}, but {lab.release} is installed")
        return _run(claims, lab, args)


def _due(claims: list[Claim], tally: Tally, args: argparse.Namespace) -> dict[str, Scenario]:
    """What is to be run, by digest."""
    scenarios = {scenario_digest(claim.scenario): claim.scenario for claim in claims}
    if args.all or args.check:
        return scenarios
    return {digest: each for digest, each in scenarios.items() if digest not in tally.recorded}


def _run(claims: list[Claim], lab: Lab, args: argparse.Namespace) -> Tally:
    folder = args.docs / "evidence"
    tally = Tally(lab.release, read_evidence(folder, lab.release), args.check)
    due = _due(claims, tally, args)
    running = _with_progress(lab.run_all(due.values()), len(due), f"Codex {lab.release}")
    for digest, result in zip(due, running, strict=True):
        if not isinstance(result, Observation):
            tally.runs[digest] = result
            continue
        record = Record(date=datetime.now(UTC).date(), **result._asdict())
        tally.runs[digest] = record
        if not args.check:
            # One at a time, so that an interrupted run keeps what it finished.
            with editing_evidence(folder, lab.release) as records:
                records[digest] = record
    return tally.count(claims)


def _with_progress(results: Iterable[Result], total: int, title: str) -> Iterable[Result]:
    # These come with the `lab` extra, and opening the lab has shown that it is installed.
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(results, title, total, console=console, disable=not console.is_terminal)


def _unused(claims: list[Claim], release: str, records: Mapping[str, Record]) -> Unused:
    digests = records.keys() - {scenario_digest(claim.scenario) for claim in claims}
    return Unused(release, digests, len(records), len(_lacking(claims, release, records)))


def _prune(docs: Path) -> None:
    counts = []
    for release in recorded_releases(docs / "evidence"):
        with editing_evidence(docs / "evidence", release) as records:
            # Loaded again under the lock: another run may have recorded a new claim meanwhile.
            found = load_claims(docs / "claims")
            if found.problems:
                raise CommandError(
                    "not pruning, since a claim that does not load may need a record"
                )
            unused = _unused(found.claims, release, records)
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
