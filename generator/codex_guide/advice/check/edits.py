"""Give a finding the edit that its fix describes, where that takes no judgment.

An edit holds the reader's own values, which may be tokens. It is tried, and never printed.
"""

from collections.abc import Mapping, Sequence

from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.config.layers import Layer
from codex_guide.model.disclosure import HIDDEN, shown_path
from codex_guide.model.edit import Edit
from codex_guide.model.policy.rules import Rule
from codex_guide.model.syntax.toml_lines import KeyPath
from codex_guide.model.syntax.toml_text import inline


def setting(finding: Finding, layer: Layer, values: Mapping[KeyPath, object]) -> Finding:
    """Return the finding with an edit that sets these keys. A value of None deletes its key."""
    settings = {tuple(map(str, path)): value for path, value in values.items()}
    is_in_a_list = any(isinstance(key, int) for path in values for key in path)
    # A finding never holds a key that may be a token.
    names_a_token = any(HIDDEN in shown_path(path) for path in settings)
    if layer.kind == "flags" or is_in_a_list or names_a_token:
        return finding
    return finding._replace(edits={**finding.edits, layer.file: Edit(settings)})


def deleting(finding: Finding, layer: Layer, path: KeyPath) -> Finding:
    return setting(finding, layer, {path: None})


def deleting_rule(finding: Finding, rule: Rule) -> Finding:
    return _replacing_statement(finding, rule, "")


def with_pattern(finding: Finding, rule: Rule, pattern: Sequence[Sequence[str]]) -> Finding:
    words = [options[0] if len(options) == 1 else list(options) for options in pattern]
    statement = f"prefix_rule(pattern = {inline(words)}, decision = {inline(rule.decision)})"
    return _replacing_statement(finding, rule, statement)


def _replacing_statement(finding: Finding, rule: Rule, statement: str) -> Finding:
    """A rule of the requirements is TOML, and gets no edit."""
    if not (rule.location and file_of(rule.location).endswith(".rules")):
        return finding
    file, line = rule.location
    return finding._replace(edits={file: Edit({}, replaced={line: statement})})
