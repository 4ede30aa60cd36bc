"""What the evidence says of Codex's releases, in the form of `releases.toml`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from codex_guide import model
from codex_guide.claims.evidence import PROBES, Evidence, load_evidence, scenario_digest
from codex_guide.claims.gate import behaviour
from codex_guide.claims.records import Claim, Problem
from codex_guide.lab.results import LabError
from codex_guide.model import release_order
from codex_guide.model.release.history import change_in
from codex_guide.report.catalogs import load_wording
from maintainer_tools.releases.dating import Histories, changes

DATA_FILE = Path(model.__file__).parent / "release/releases.toml"
_MEANINGS = {
    "pinned": "The release that the model describes, and that the gate holds the claims to.",
    "confirmed_from": "The oldest release that ran every claim, and agreed with the pinned one.",
    "changes": "The first release to show each change in a claim's outcome.",
    "known": "The releases that could be installed, from the oldest with evidence.",
}
_NAMES_A_LINE = 8


def stored_evidence(folder: Path) -> tuple[Evidence, Evidence]:
    """The whole runs, and the probes."""
    problems: list[Problem] = []
    found = load_evidence(folder, problems), load_evidence(folder / PROBES, problems)
    if problems:
        raise LabError("\n".join(map(str, problems)))
    return found


def histories_of(claims: Iterable[Claim], *sources: Evidence) -> Histories:
    """Of the claims that every release runs: those about Linux that name no release."""
    general = (c for c in claims if c.scenario.setup.platform == "linux" and not c.release)
    runs = [run for evidence in sources for run in evidence.items()]
    return {
        digest: {release: records[digest] for release, records in runs if digest in records}
        for digest in (scenario_digest(claim.scenario) for claim in general)
    }


def release_facts(
    claims: list[Claim], folder: Path, pinned: str, published: Sequence[str]
) -> dict[str, Any]:
    evidence, probes = stored_evidence(folder)
    histories = histories_of(claims, evidence, probes)
    whole = [name for name in evidence if release_order(name) <= release_order(pinned)]
    confirmed_from = pinned
    for release in reversed(whole):
        if not all(_agrees(history, release, pinned) for history in histories.values()):
            break
        confirmed_from = release
    first = {after for history in histories.values() for _, after in changes(history)}

    def in_range(releases: Iterable[str]) -> list[str]:
        low, high = release_order(whole[0]), release_order(pinned)
        return sorted(
            (r for r in set(releases) if low <= release_order(r) <= high), key=release_order
        )

    return {
        "pinned": pinned,
        "confirmed_from": confirmed_from,
        "changes": in_range(first),
        "known": in_range([*published, *whole, *probes]),
    }


def undescribed(releases: Iterable[str]) -> list[str]:
    """Return the releases whose change has no message yet."""
    messages = load_wording("en").messages
    return [name for name in releases if f"reason.{change_in(name).code}" not in messages]


def _agrees(history: dict[str, Any], release: str, pinned: str) -> bool:
    if pinned not in history:
        return True
    return release in history and behaviour(history[release]) == behaviour(history[pinned])


def facts_text(facts: dict[str, Any]) -> str:
    """Return the data file. It leaves out a change until that has its message."""
    waiting = undescribed(facts["changes"])
    facts = facts | {"changes": [name for name in facts["changes"] if name not in waiting]}
    lines = ["# Written by `python -m maintainer_tools.releases`.", ""]
    for key, value in facts.items():
        lines.append(f"# {_MEANINGS[key]}")
        if isinstance(value, str):
            lines.append(f'{key} = "{value}"')
            continue
        names = [f'"{name}",' for name in value]
        rows = (names[at : at + _NAMES_A_LINE] for at in range(0, len(names), _NAMES_A_LINE))
        lines += [f"{key} = [", *(f"  {' '.join(row)}" for row in rows), "]"]
    return "\n".join(lines) + "\n"
