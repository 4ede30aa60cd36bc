"""Make a scenario smaller, for as long as it still shows the same thing."""

import re
from collections.abc import Callable, Iterator

from codex_guide.model.scenario import Scenario


def shrink(scenario: Scenario, still_fails: Callable[[Scenario], bool]) -> Scenario:
    """No single removal is left to make in the result."""
    while smaller := next(filter(still_fails, _smaller(scenario)), None):
        scenario = smaller
    return scenario


def _smaller(scenario: Scenario) -> Iterator[Scenario]:
    """The larger steps come first."""
    for field in ("files", "links", "env", "hosts"):
        mapping = getattr(scenario, field)
        for name in mapping:
            rest = {key: value for key, value in mapping.items() if key != name}
            yield scenario._replace(**{field: rest})  # type: ignore[arg-type]
    args = scenario.args
    starts = [at for at, word in enumerate(args) if word.startswith("-")]
    for start, end in zip(starts, [*starts[1:], len(args)], strict=False):
        yield scenario._replace(args=args[:start] + args[end:])
    for field in ("git", "cwd", "client", "answer"):
        if getattr(scenario, field) != Scenario._field_defaults[field]:
            yield scenario._replace(**{field: Scenario._field_defaults[field]})
    if scenario.action.escalate:
        yield scenario._replace(action=scenario.action._replace(escalate=False))
    for path, text in scenario.files.items():
        for shorter in _shorter_texts(text):
            yield scenario._replace(files={**scenario.files, path: shorter})


def _shorter_texts(text: str) -> Iterator[str]:
    table = r"^\[.*\n(?:(?!\[).*\n)*"
    statement = r"^(?!\[[\w.\"]).+\n(?:[ )].*\n)*"
    inline_entry = r'(?<=[{,] )[^ =,{}]+ = (?:"[^"]*"|\w+), |, [^ =,{}]+ = (?:"[^"]*"|\w+)(?= })'
    inline_table = r"[^ =,{}]+ = \{[^{}]*\}, |, [^ =,{}]+ = \{[^{}]*\}(?= \})"
    for pattern in (table, statement, inline_table, inline_entry):
        for part in re.finditer(pattern, text, re.MULTILINE):
            yield text[: part.start()] + text[part.end() :]
