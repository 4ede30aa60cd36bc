"""Rules about commands and about hosts."""

from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.model.disclosure import shown_pattern
from codex_guide.model.verdict import Location, Reason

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


class DomainRule(NamedTuple):
    pattern: str
    # `allow`, `deny` or `review`.
    decision: str
    location: Location | None

    @property
    def shown(self) -> str:
        return shown_pattern(self.pattern)


class RuleSet(NamedTuple):
    prefix_rules: list[Rule]
    network_rules: list[DomainRule]
    # Program name → the only paths that its rules cover.
    executables: dict[str, list[str]]
    # The mistake that made Codex drop every rules file.
    error: Reason | None = None
    # The broad allow rules that Codex deletes at its first start.
    deleted: tuple[Location, ...] = ()


def strictest(rules: Iterable[Rule]) -> Rule | None:
    return max(rules, key=_strictness, default=None)


def _strictness(rule: Rule) -> tuple[int, bool, int]:
    return DECISIONS.index(rule.decision), rule.is_for_the_user, len(rule.pattern)
