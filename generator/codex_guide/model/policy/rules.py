"""Prefix rules."""

from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.model.verdict import Location

# Weakest first. The strictest matching rule wins, whatever its length or place
# (execpolicy/src/policy.rs).
DECISIONS = ("allow", "prompt", "forbidden")


class Rule(NamedTuple):
    # For each word, its alternatives.
    pattern: tuple[tuple[str, ...], ...]
    decision: str
    location: Location | None
    # Its `match` examples, as shell text.
    examples: tuple[str, ...] = ()
    # `canonical_matching`: the case of ASCII letters makes no difference.
    ignores_case: bool = False
    # A managed `prompt-user` rule, which automatic review may not answer.
    is_for_the_user: bool = False

    def __str__(self) -> str:
        return " ".join("|".join(options) for options in self.pattern)


def strictest(rules: Iterable[Rule]) -> Rule | None:
    return max(rules, key=_strictness, default=None)


def _strictness(rule: Rule) -> tuple[int, bool, int]:
    return DECISIONS.index(rule.decision), rule.is_for_the_user, len(rule.pattern)
