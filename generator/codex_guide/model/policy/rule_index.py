"""Find the rules that cover a pattern, without comparing every rule with every other."""

from collections.abc import Iterable, Mapping, Sequence

from codex_guide.model.host.paths import PosixSpelling
from codex_guide.model.policy.rules import Rule, strictest
from codex_guide.model.syntax.domains import ascii_lower

Pattern = Sequence[Sequence[str]]


class RuleIndex:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._as_written, self._in_any_case = _Tree(), _Tree()
        for rule in rules:
            if rule.ignores_case:
                self._in_any_case.add(_lowered(rule.pattern), rule)
            else:
                self._as_written.add(rule.pattern, rule)

    def covering(self, pattern: Pattern) -> Rule | None:
        """Return the strictest rule that matches every command that the pattern matches."""
        rules = self._as_written.covering(pattern)
        if not self._in_any_case.is_empty:
            rules += self._in_any_case.covering(_lowered(pattern))
        return strictest(rules)

    def matching(
        self,
        words: Sequence[str],
        executables: Mapping[str, Sequence[str]],
        cwd: str,
        spelling: PosixSpelling,
    ) -> Rule | None:
        """Return the strictest rule for the program as written; failing that, for its base name.

        Follows `matches_for_command_with_options` in execpolicy/src/policy.rs.
        """
        if self._as_written.is_empty and self._in_any_case.is_empty:
            return None
        pattern = [[word] for word in words]
        if exact := self.covering(pattern):
            return exact
        program = spelling.parse(words[0], cwd)
        name = spelling.program_name(program)
        is_covered = program in executables.get(name, [program])
        return self.covering([[name], *pattern[1:]]) if is_covered else None


def _lowered(pattern: Pattern) -> Pattern:
    return [[ascii_lower(word) for word in options] for options in pattern]


class _Tree:
    """A level for each word of a pattern."""

    def __init__(self) -> None:
        # Of the rules whose pattern ends here.
        self._strictest: Rule | None = None
        self._branches: dict[frozenset[str], _Tree] = {}
        self._branches_with: dict[str, list[frozenset[str]]] = {}

    @property
    def is_empty(self) -> bool:
        return not self._branches

    def add(self, pattern: Pattern, rule: Rule) -> None:
        node = self
        for options in pattern:
            node = node._branch(frozenset(options))
        node._strictest = strictest(filter(None, (node._strictest, rule)))

    def covering(self, pattern: Pattern) -> list[Rule]:
        nodes = [self]
        rules: list[Rule] = []
        for options in pattern:
            nodes = [branch for node in nodes for branch in node._branches_over(options)]
            if not nodes:
                break
            rules += [node._strictest for node in nodes if node._strictest]
        return rules

    def _branch(self, options: frozenset[str]) -> "_Tree":
        if options not in self._branches:
            self._branches[options] = _Tree()
            for word in options:
                self._branches_with.setdefault(word, []).append(options)
        return self._branches[options]

    def _branches_over(self, options: Sequence[str]) -> list["_Tree"]:
        fewest = min((self._branches_with.get(word, []) for word in options), key=len)
        return [self._branches[words] for words in fewest if words.issuperset(options)]
