"""Findings that a needs file accepts. An acceptance covers just one finding."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from codex_guide.advice.finding import Finding
from codex_guide.model.host.paths import is_within
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import pattern_matches
from codex_guide.model.verdict import Location


class Acceptance(NamedTuple):
    code: str
    subject: str
    reason: str
    location: Location


class Accepted(NamedTuple):
    way: Finding
    by: Acceptance


def sort_out(
    ways: Iterable[Finding], acceptances_for: Callable[[Finding], Sequence[Acceptance]]
) -> tuple[list[Finding], list[Accepted]]:
    """Return the findings that stand, and those that are accepted."""
    standing, accepted = [], {}
    for way in ways:
        unused = (each for each in acceptances_for(way) if each not in accepted)
        if acceptance := next((each for each in unused if _covers(each, way)), None):
            accepted[acceptance] = way
        else:
            standing.append(way)
    return standing, [Accepted(way, acceptance) for acceptance, way in accepted.items()]


def can_be_accepted(way: Finding) -> bool:
    """Without a subject, an acceptance of `not-checked` would cover whatever comes next."""
    return bool(way.subject) or way.code != "not-checked"


def _covers(acceptance: Acceptance, way: Finding) -> bool:
    is_named = (acceptance.code, acceptance.subject) == (way.code, way.subject)
    return is_named and can_be_accepted(way)


def is_example_of(way: Finding, action: Action) -> bool:
    """Return whether a newly allowed action only shows what this finding says."""
    if way.code.startswith("writable-") or (way.code == "not-checked" and action.path):
        return action.op == "write" and is_within(action.path.removeprefix("./"), way.subject)
    if way.code == "secret-and-route":
        hosts = way.subject.split(", ")
        return action.op == "connect" and any(pattern_matches(each, action.host) for each in hosts)
    if action.op == "run":
        return action.command.removesuffix(" …") == way.subject.removesuffix(" …")
    return False
