"""Hooks that a change adds, alters or takes away."""

from collections.abc import Iterator

from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.model.policy.hook_sources import hook_sources
from codex_guide.model.policy.policy import Policy
from codex_guide.model.release.tool_settings import HOOK_EVENTS
from codex_guide.model.verdict import Location

# A hook at one of these events can stop neither an action nor a turn, so it is no guard.
_WATCHING_EVENTS = ("SessionEnd", "SubagentStart", "SubagentStop", "Stop", "Interrupt")


def changed_hooks(before: Policy, after: Policy, told: set[Location | None]) -> Iterator[Finding]:
    """Report each new hook, and each guard that is gone. `told` has the lines already reported."""
    old, new = _hooks(before), _hooks(after)
    new_events = {event for event, _ in new.keys() - old.keys()}
    for (event, settings), place in new.items():
        if (event, settings) not in old and place not in told:
            yield way("not-checked", step("new-hook", place, event=event))
    for (event, settings), place in old.items():
        if (event, settings) not in new and event not in (*_WATCHING_EVENTS, *new_events):
            yield way("not-checked", step("hook-gone", Location(place.file), event=event))


def _hooks(policy: Policy) -> dict[tuple[str, str], Location]:
    """Return each hook's line, by its event and by all else that decides what it does."""
    found = {}
    for layer in hook_sources(policy):
        for event in HOOK_EVENTS:
            for number, group in enumerate(layer.table["hooks"].get(event, ())):
                for index, hook in enumerate(group.get("hooks", ())):
                    settings = sorted(item for item in hook.items() if item[0] != "statusMessage")
                    place = layer.locate("hooks", event, number, "hooks", index, "command")
                    found[event, repr((group.get("matcher", ""), settings))] = place
    return found
