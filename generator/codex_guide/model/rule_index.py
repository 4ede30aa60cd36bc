"""Find the rules that cover a pattern, without comparing every rule with every other."""

from collections.abc import Iterable, Mapping, Sequence

from codex_guide.model.paths import PosixSpelling
from codex_guide.model.rules import Rule, strictest


class RuleIndex:
    """A tree with a level for each word of a pattern."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        # Of the rules whose pattern ends here.
        self._strictest: Rule | None = None
        self._branches: dict[frozenset[str], RuleIndex] = {}
        self._branches_with: dict[str, list[frozenset[str]]] = {}
        for rule in rules:
            node = self
            for options in rule.pattern:
                node = node._branch(frozenset(options))
            node._strictest = strictest(filter(None, (node._strictest, rule)))

    def _branch(self, options: frozenset[str]) -> "RuleIndex":
        if options not in self._branches:
            self._branches[options] = RuleIndex()
            for word in options:
                self._branches_with.setdefault(word, []).append(options)
        return self._branches[options]

    def covering(self, pattern: Sequence[Sequence[str]]) -> Rule | None:
        """The strictest rule that matches every command that the pattern matches."""
        nodes = [self]
        rules: list[Rule] = []
        for options in pattern:
            nodes = [branch for node in nodes for branch in node._branches_over(options)]
            rules += [node._strictest for node in nodes if node._strictest]
        return strictest(rules)

    def matching(
        self, words: Sequence[str], executables: Mapping[str, Sequence[str]], cwd: str
    ) -> Rule | None:
        """The strictest rule for the program as written; failing that, for its base name."""
        pattern = [[word] for word in words]
        exact = self.covering(pattern)
        if exact or "/" not in words[0]:
            return exact
        program = PosixSpelling().parse(words[0], cwd)
        name = program.rpartition("/")[2]
        is_covered = program in executables.get(name, [program])
        return self.covering([[name], *pattern[1:]]) if is_covered else None

    def _branches_over(self, options: Sequence[str]) -> list["RuleIndex"]:
        fewest = min((self._branches_with.get(word, []) for word in options), key=len)
        return [self._branches[words] for words in fewest if words.issuperset(options)]
