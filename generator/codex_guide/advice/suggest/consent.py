"""The ways out that a change opens, and that the reader has not accepted by naming a recipe."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codex_guide.advice.audit.audit import ways_of
from codex_guide.advice.audit.doubts import idle_rules
from codex_guide.advice.compare.comparison import new_ways
from codex_guide.advice.finding import Finding
from codex_guide.advice.needs.need import Need
from codex_guide.advice.suggest.suggest import Suggestion, suggest
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Setup
from codex_guide.workspace.workspace import Workspace

# The kinds of way out that each recipe's page names as its cost.
_STATED_COSTS = {
    **dict.fromkeys(("npm", "pnpm", "pip", "uv", "cargo", "go"), ("secret-and-route",)),
    **dict.fromkeys(("host", "private-host", "dev-server"), ("secret-and-route",)),
    "ask-before-pushing": ("secret-and-route", "rule-bypassed"),
    "commit": ("writable-git",),
    "start-server": ("secret-and-route", "open-sockets"),
}


class Typed(NamedTuple):
    """What the reader asked for on the command line."""

    # Those of the recipes.
    needs: Sequence[Need]
    prunes: bool
    # No needs file adds to them.
    is_all: bool


def recipe_stating(way: Finding, choices: Iterable[str]) -> str | None:
    """Return the first of the recipes whose page names this way out as its cost."""
    # No recipe is the cause of a token in a file, or of a repository inside the project.
    if way.fix.key in ("way.fix.token", "way.fix.npm-token", "way.fix.read-only"):
        return None
    names = (choice.partition("=")[0] for choice in choices)
    return next((name for name in names if way.code in _STATED_COSTS.get(name, ())), None)


def unaccepted_ways(
    found: Suggestion, workspace: Workspace, typed: Typed, user_only: bool
) -> list[Finding]:
    """Only what the reader typed accepts anything. A file's needs do not."""
    if found.after is None or not found.files:
        return []
    needs, prunes, is_all_typed = typed
    with_recipes = found.after
    if not is_all_typed:
        with_recipes = suggest(needs, workspace, user_only, prunes).after or workspace
    stated = {code for need in needs for code in _STATED_COSTS.get(need.location.file, ())}
    if prunes:
        # A swapped rule let its command send anything anywhere. Its host is the lesser route.
        stated.add("secret-and-route")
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
