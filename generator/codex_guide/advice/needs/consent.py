"""The ways out that a change opens, and that the reader has not accepted by naming a recipe."""

from collections.abc import Iterable, Sequence

from codex_guide.advice.audit.audit import ways_of
from codex_guide.advice.audit.doubts import idle_rules
from codex_guide.advice.compare.comparison import new_ways
from codex_guide.advice.finding import Finding
from codex_guide.advice.needs.need import Need
from codex_guide.advice.needs.suggest import Suggestion, suggest
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Setup
from codex_guide.workspace.workspace import Workspace

_A_ROUTE = ("secret-and-route",)
# The kinds of way out that each recipe's page names as its cost.
_STATED_COSTS = {
    **dict.fromkeys(("npm", "pip", "uv", "cargo", "go"), _A_ROUTE),
    **dict.fromkeys(("host", "private-host", "dev-server", "ask-before-pushing"), _A_ROUTE),
    "commit": ("writable-git",),
    "pnpm": (*_A_ROUTE, "writable-path"),
    "start-server": (*_A_ROUTE, "open-sockets"),
}


def unaccepted_ways(
    found: Suggestion, workspace: Workspace, typed: Sequence[Need], user_only: bool
) -> list[Finding]:
    """`typed` has the needs of the recipes that the reader named. A file's needs accept nothing."""
    if found.after is None or not found.files:
        return []
    is_all_typed = len(typed) == len(found.results)
    with_recipes = (
        found.after if is_all_typed else suggest(typed, workspace, user_only).after or workspace
    )
    stated = {code for need in typed for code in _STATED_COSTS.get(need.location.file, ())}
    ways: list[Finding] = []
    for start in _starts(result.need for result in found.results):
        before, between, after = (
            s.start_with(start).policy for s in (workspace, with_recipes, found.after)
        )
        if before and between:
            by_recipes = new_ways(before, between)
            ways += (way for way in by_recipes if way.code not in stated)
        if after and not is_all_typed:
            ways += _opened_by_a_file(between, after)
    return ways


def _opened_by_a_file(before: Policy | None, after: Policy) -> Iterable[Finding]:
    if before and not before.sandbox.is_off:
        return new_ways(before, after)
    # Full access excuses nothing: the new lines also hold once the reader turns the sandbox on.
    had = list(ways_of(before)) if before else []
    ways = [way for way in ways_of(after) if way.code != "rule-bypassed"]
    if after.sandbox.is_off and before:
        ways += idle_rules(before, after)
    return [way for way in ways if way.steps[-1][:2] not in (w.steps[-1][:2] for w in had)]


def _starts(needs: Iterable[Need]) -> Iterable[Setup]:
    """This project's own settings could hide what the change opens in every other."""
    own = (need.scenario.setup._replace(hosts={}) for need in needs)
    every = (Setup(), Setup(cwd="~/another-project"), *own)
    return {repr(start): start for start in every}.values()
