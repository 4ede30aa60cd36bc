"""Which recipes to give up, so that one config meets all the others."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from codex_guide.advice.needs.need import Need, without_repeats
from codex_guide.advice.suggest.conflicts import Conflict, conflicts_in
from codex_guide.advice.suggest.search import Search


class Clash(NamedTuple):
    # The recipe to give up, and every other that it cannot hold together with.
    recipe: str
    rivals: list[str]
    # One example of why.
    conflict: Conflict


def clashes(recipes: Mapping[str, list[Need]], search: Search) -> Iterator[Clash]:
    """Without the recipes that are yielded, the rest have a config."""

    def needs_of(*names: str) -> list[Need]:
        return without_repeats(need for name in names for need in recipes[name])

    @cache
    def fails(names: frozenset[str]) -> bool:
        return bool(search.attempt(needs_of(*sorted(names))).failures)

    def clash_in_pairs(one: str, other: str) -> bool:
        fails_alone = fails(frozenset([one])) or fails(frozenset([other]))
        return not fails_alone and fails(frozenset([one, other]))

    kept = list(recipes)
    while (attempt := search.attempt(needs := needs_of(*kept))).failures:
        conflict = next(conflicts_in(needs, attempt, search))
        # Of two that clash equally often, the one that opens something is given up.
        opening_first = sorted(conflict.needs, key=lambda need: need.expect != "allow")
        involved = list(dict.fromkeys(need.location.file for need in opening_first))
        rivals = {
            name: [o for o in kept if o != name and (o in involved or clash_in_pairs(name, o))]
            for name in involved
        }
        worst = max(involved, key=lambda name: len(rivals[name]))
        yield Clash(worst, rivals[worst], conflict)
        kept.remove(worst)
