"""Move the guide to another release of Codex, or date the changes between releases.

Run it at the top of a checkout. It prints Markdown. `move` exits with 1, and leaves the pin alone,
if a claim or the key sweep disagrees with the release. `date` exits with 1 if a change has no
message yet. Both resume after an interruption.
"""

import argparse
import sys
from pathlib import Path

from codex_guide.claims.evidence import (
    LAB_PLATFORMS,
    PROBES,
    Record,
    editing_evidence,
    evidence_path,
    recorded_releases,
    scenario_digest,
)
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import Claim
from codex_guide.cli.main import main as codex_guide
from codex_guide.lab.jail import JailError
from codex_guide.lab.progress import INTERRUPTED, interruptible
from codex_guide.lab.releases import published_releases, release_binary
from codex_guide.lab.results import LabError, Observation
from codex_guide.lab.runner import open_lab
from codex_guide.model import CODEX_RELEASE, release_order
from codex_guide.model.release.history import change_in
from maintainer_tools.differential import sweep
from maintainer_tools.releases import facts
from maintainer_tools.releases.dating import bisect, changes

EVIDENCE = Path("docs/evidence")


def move(release: str, claims: list[Claim], published: list[str]) -> bool:
    if release_order(release) <= release_order(CODEX_RELEASE):
        print(f"Codex {release} is no newer than the pinned {CODEX_RELEASE}.")
        return True
    statuses = []
    for platform in LAB_PLATFORMS:
        statuses.append(codex_guide(["verify", "--release", release, "--platform", platform]))
        if statuses[-1] == INTERRUPTED:
            sys.exit(INTERRUPTED)
    print(f"\n## The key sweep of Codex {release}\n\n```text", flush=True)
    statuses.append(sweep.main(["--release", release]))
    print("```\n")
    if any(statuses):
        # The site tells of the newest release that ran, and has no use for those before it.
        if evidence_path(EVIDENCE, release).exists():
            _drop_between(CODEX_RELEASE, release, claims)
        print(f"The guide stays at Codex {CODEX_RELEASE}. What to change is listed above.")
        return False
    evidence_path(EVIDENCE, CODEX_RELEASE, "windows").unlink(missing_ok=True)
    oldest = facts.release_facts(claims, EVIDENCE, release, published)["confirmed_from"]
    # Between two releases that agree, a third adds nothing, and would have to run new claims.
    _drop_between(oldest, release, claims)
    date_changes(release, claims, published)
    print(f"The guide describes Codex {release}.")
    return True


def _drop_between(older: str, newer: str, claims: list[Claim]) -> None:
    for platform in LAB_PLATFORMS:
        for name in set(recorded_releases(EVIDENCE, platform)) - {c.release for c in claims}:
            if release_order(older) < release_order(name) < release_order(newer):
                evidence_path(EVIDENCE, name, platform).unlink()


def date_changes(pinned: str, claims: list[Claim], published: list[str]) -> bool:
    """Date each change up to the pinned release. Return whether all have their messages."""
    evidence, probes = facts.stored_evidence(EVIDENCE)
    histories = facts.histories_of(claims, evidence, probes)
    scenarios = {scenario_digest(claim.scenario): claim.scenario for claim in claims}

    def probe(release: str, digests: list[str]) -> dict[str, Record]:
        print(f"Probing Codex {release}: {len(digests)} scenarios", file=sys.stderr, flush=True)
        try:
            with open_lab(release_binary(release)) as lab:
                results = list(lab.run_all(scenarios[digest] for digest in digests))
        except LabError as error:
            print(f"Skipped: {error}", file=sys.stderr)
            return {}
        found = {
            digest: Record.of(result)
            for digest, result in zip(digests, results, strict=True)
            if isinstance(result, Observation)
        }
        # At once, so that an interrupted run keeps what it found.
        with editing_evidence(EVIDENCE / PROBES, release) as records:
            records |= found
        return found

    bisect(histories, [r for r in published if release_order(r) <= release_order(pinned)], probe)
    # The two runs on either side of a change say all that the others do.
    needed = {(d, r) for d, history in histories.items() for pair in changes(history) for r in pair}
    for release in recorded_releases(EVIDENCE / PROBES):
        with editing_evidence(EVIDENCE / PROBES, release) as records:
            for digest in [digest for digest in records if (digest, release) not in needed]:
                del records[digest]
    found = facts.release_facts(claims, EVIDENCE, pinned, published)
    facts.DATA_FILE.write_text(facts.facts_text(found), encoding="utf-8")
    waiting = facts.undescribed(found["changes"])
    for release in waiting:
        key = f"reason.{change_in(release).code}"
        print(f"Say what Codex {release} changed, as `{key}`, and then run `date` again.\n")
    return not waiting


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m maintainer_tools.releases", description=__doc__
    )
    parser.add_argument("task", choices=("move", "date"))
    parser.add_argument("release", nargs="?", default="latest", help="for `move`; default: latest")
    args = parser.parse_args(argv)
    found = load_claims(Path("docs/claims"))
    try:
        if found.problems or not found.claims:
            raise LabError("\n".join(map(str, found.problems)) or "no claims in docs/claims")
        published = published_releases()
        if args.task == "date":
            return 0 if date_changes(CODEX_RELEASE, found.claims, published) else 1
        release = published[-1] if args.release == "latest" else args.release
        return 0 if move(release, found.claims, published) else 1
    except (LabError, JailError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(interruptible(main))
