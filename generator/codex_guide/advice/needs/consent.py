"""The ways out that a change opens, and that the reader has not accepted by naming a recipe."""

from collections.abc import Iterable, Sequence

from codex_guide.advice.audit.audit import ways_of
from codex_guide.advice.audit.comparison import new_ways
from codex_guide.advice.audit.ways import Way
from codex_guide.advice.needs.need import Need
from codex_guide.advice.needs.situation import PLAIN_START, Situation
from codex_guide.advice.needs.suggest import Suggestion, suggest
from codex_guide.model.scenario import Scenario

_A_ROUTE = ("secret-and-route",)
# The kinds of way out that each recipe's page names as its cost.
_STATED_COSTS = {
    **dict.fromkeys(("npm", "pip", "uv", "cargo", "go"), _A_ROUTE),
    **dict.fromkeys(("host", "private-host", "dev-server", "ask-before-pushing"), _A_ROUTE),
    "commit": ("writable-git",),
    "pnpm": (*_A_ROUTE, "writable-path"),
    "start-server": (*_A_ROUTE, "open-sockets"),
}


def unaccepted_ways(found: Suggestion, situation: Situation, typed: Sequence[Need]) -> list[Way]:
    """`typed` has the needs of the recipes that the reader named. A file's needs accept nothing."""
    if found.after is None or not found.files:
        return []
    is_all_typed = len(typed) == len(found.results)
    with_recipes = found.after if is_all_typed else suggest(typed, situation).after or situation
    stated = {code for need in typed for code in _STATED_COSTS.get(need.location.file, ())}
    ways: list[Way] = []
    for start in _starts(result.need for result in found.results):
        before, between, after = (
            s.start(start).policy for s in (situation, with_recipes, found.after)
        )
        if before and between and after:
            by_recipes = new_ways(before, between, situation.sees_disk)
            ways += (way for way in by_recipes if way.code not in stated)
            ways += new_ways(between, after, situation.sees_disk)
        elif after:
            # Codex starts there only after the change, so each of its ways is new.
            ways += ways_of(after, situation.sees_disk)
    return ways


def _starts(needs: Iterable[Need]) -> Iterable[Scenario]:
    """This project's own settings could hide what the change opens in every other."""
    own = (need.scenario._replace(action=PLAIN_START.action, hosts={}) for need in needs)
    every = (PLAIN_START, PLAIN_START._replace(cwd="~/another-project"), *own)
    return {repr(start): start for start in every}.values()
