"""Find the first release that shows each change, by bisection."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from codex_guide.claims.evidence import Record
from codex_guide.claims.gate import behaviour
from codex_guide.model import release_order

# Digest → release → what it did.
Histories = dict[str, dict[str, Record]]
# Runs these digests on a release. Those that it cannot run are left out of the answer.
Probe = Callable[[str, list[str]], Mapping[str, Record]]


def changes(history: Mapping[str, Record]) -> Iterator[tuple[str, str]]:
    """Each pair of neighbours, among the releases that ran a scenario, that differ."""
    for before, after in pairwise(sorted(history, key=release_order)):
        if behaviour(history[before]) != behaviour(history[after]):
            yield before, after


def bisect(histories: Histories, releases: Sequence[str], probe: Probe) -> None:
    """Add runs until no release that can run a scenario lies inside any of its changes."""
    tried: set[tuple[str, str]] = set()
    while wanted := _next_probes(histories, releases, tried):
        release = max(wanted, key=lambda name: len(wanted[name]))
        tried |= {(digest, release) for digest in wanted[release]}
        for digest, record in probe(release, wanted[release]).items():
            histories[digest][release] = record


def _next_probes(
    histories: Histories, releases: Sequence[str], tried: set[tuple[str, str]]
) -> dict[str, list[str]]:
    used = {release for history in histories.values() for release in history}
    wanted: dict[str, list[str]] = {}
    for digest, history in histories.items():
        for before, after in changes(history):
            low, high = release_order(before), release_order(after)
            inside = [name for name in releases if low < release_order(name) < high]
            untried = [name for name in inside if (digest, name) not in tried]
            # Changes come in batches, and each new release is a large download.
            choices = [name for name in untried if name in used] or untried
            if choices:
                wanted.setdefault(choices[len(choices) // 2], []).append(digest)
    return wanted
