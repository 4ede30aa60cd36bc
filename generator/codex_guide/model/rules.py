"""Prefix rules, and which of them match a command."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from codex_guide.model.paths import PosixSpelling
from codex_guide.model.verdict import Location

# Weakest first. The strictest matching rule wins, whatever its length or place.
DECISIONS = ("allow", "prompt", "forbidden")


class Rule(NamedTuple):
    # For each word, its alternatives.
    pattern: tuple[tuple[str, ...], ...]
    decision: str
    location: Location | None

    def matches(self, words: Sequence[str]) -> bool:
        return len(words) >= len(self.pattern) and all(
            word in options for word, options in zip(words, self.pattern, strict=False)
        )

    def __str__(self) -> str:
        return " ".join("|".join(options) for options in self.pattern)


def matching_rules(
    rules: Iterable[Rule], words: Sequence[str], executables: Mapping[str, Sequence[str]], cwd: str
) -> list[Rule]:
    """Rules for the program as written; failing that, those for its base name."""
    exact = [rule for rule in rules if rule.matches(words)]
    if exact or "/" not in words[0]:
        return exact
    program = PosixSpelling().parse(words[0], cwd)
    name = program.rpartition("/")[2]
    if program not in executables.get(name, [program]):
        return []
    renamed = [name, *words[1:]]
    return [rule for rule in rules if rule.matches(renamed)]


def strictest(rules: Iterable[Rule]) -> Rule | None:
    return max(rules, key=lambda r: (DECISIONS.index(r.decision), len(r.pattern)), default=None)
