"""Prefix rules."""

from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.model.verdict import Location

# Weakest first. The strictest matching rule wins, whatever its length or place.
DECISIONS = ("allow", "prompt", "forbidden")


class Rule(NamedTuple):
    # For each word, its alternatives.
    pattern: tuple[tuple[str, ...], ...]
    decision: str
    location: Location | None
    # Its `match` examples, as shell text.
    examples: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join("|".join(options) for options in self.pattern)


def strictest(rules: Iterable[Rule]) -> Rule | None:
    return max(rules, key=lambda r: (DECISIONS.index(r.decision), len(r.pattern)), default=None)
