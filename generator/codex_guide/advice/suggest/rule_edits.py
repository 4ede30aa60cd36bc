"""Spell changes as edits of rules files."""

import shlex
from collections.abc import Iterator
from functools import lru_cache

from codex_guide.advice.needs.need import MAX_NEEDS
from codex_guide.advice.suggest.baseline import Baseline
from codex_guide.advice.suggest.changes import Changes
from codex_guide.model.disclosure import shown_command
from codex_guide.model.edit import Edit
from codex_guide.model.policy.rules import Rule
from codex_guide.model.syntax.toml_text import inline


def rule_edits(changes: Changes, baseline: Baseline) -> dict[str, Edit]:
    """Return the edit of each rules file that changes, by its path."""
    lines_by_path: dict[str, dict[int, str]] = {}
    for path, rule in _dropped(changes, baseline):
        assert rule.location
        lines_by_path.setdefault(path, {})[rule.location.line] = ""
    edits = {path: Edit({}, replaced=lines) for path, lines in lines_by_path.items()}
    if added := tuple(_added(changes, baseline)):
        edit = edits.get(baseline.rules_path, Edit({}))
        edits[baseline.rules_path] = edit._replace(added=added)
    return edits


def rules_diff(path: str, edit: Edit, baseline: Baseline) -> list[str]:
    """A saved rule may hold a token, so one that goes is shown by its line and its first words."""
    gone = {
        rule.location.line: shown_command([options[0] for options in rule.pattern])
        for its_path, rule in baseline.removable_rules()
        if its_path == path and rule.location and rule.location.line in edit.replaced
    }
    return [
        *(f"-{line}: {command}" for line, command in gone.items()),
        *(f"+{statement}" for statement in edit.added),
    ]


def pinning_line(program: str) -> str:
    """Return the line that keeps a program's rules from covering any file of its name."""
    return f"host_executable(name = {inline(program)}, paths = [])"


def _dropped(changes: Changes, baseline: Baseline) -> Iterator[tuple[str, Rule]]:
    if not (changes.has("dropped") or changes.has("unruled")):
        return
    commands = [shlex.split(command) for command in changes.of("unruled")]
    for path, rule in baseline.removable_rules():
        is_named = str(rule.location) in changes.of("dropped")
        if is_named or any(_starts(rule, words) for words in commands):
            yield path, rule


def _starts(rule: Rule, words: list[str]) -> bool:
    pairs = zip(words, rule.pattern, strict=False)
    return len(rule.pattern) <= len(words) and all(word in options for word, options in pairs)


def _added(changes: Changes, baseline: Baseline) -> Iterator[str]:
    listed = set(baseline.policy.rules.executables)
    for command, decision in changes.of("rule").items():
        program, line = _prefix_rule(command, decision)
        yield line
        is_bare = not set(program) & set("/\\")
        # Otherwise the rule would also let out a program of that name that the agent wrote.
        if decision == "allow" and is_bare and program not in listed:
            listed.add(program)
            yield pinning_line(program)


# The search spells the same rules again for each change that it tries to leave out.
@lru_cache(maxsize=MAX_NEEDS)
def _prefix_rule(command: str, decision: str) -> tuple[str, str]:
    """Return a command's program, and the rule for the command."""
    words = shlex.split(command)
    return words[0], f"prefix_rule(pattern = {inline(words)}, decision = {inline(decision)})"
