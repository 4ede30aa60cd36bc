"""Make a scenario smaller, for as long as it still shows the same thing."""

import re
from collections.abc import Callable, Iterator

from codex_guide.model.scenario import Scenario, Setup


def shrink(scenario: Scenario, still_fails: Callable[[Scenario], bool]) -> Scenario:
    """No single removal is left to make in the result."""
    while smaller := next(filter(still_fails, _smaller(scenario)), None):
        scenario = smaller
    return scenario


def _smaller(scenario: Scenario) -> Iterator[Scenario]:
    """The larger steps come first."""
    for field in ("files", "links", "env", "hosts"):
        mapping = getattr(scenario.setup, field)
        for name in mapping:
            rest = {key: value for key, value in mapping.items() if key != name}
            yield scenario.with_setup(**{field: rest})
    args = scenario.setup.args
    starts = [at for at, word in enumerate(args) if word.startswith("-")]
    for start, end in zip(starts, [*starts[1:], len(args)], strict=False):
        yield scenario.with_setup(args=args[:start] + args[end:])
    for field in ("git", "cwd", "client"):
        if getattr(scenario.setup, field) != Setup._field_defaults[field]:
            yield scenario.with_setup(**{field: Setup._field_defaults[field]})
    if scenario.answer != "decline":
        yield scenario._replace(answer="decline")
    if scenario.action.escalate:
        yield scenario._replace(action=scenario.action._replace(escalate=False))
    for path, text in scenario.setup.files.items():
        for shorter in _shorter_texts(text):
            yield scenario.with_setup(files={**scenario.setup.files, path: shorter})


def _shorter_texts(text: str) -> Iterator[str]:
    table = r"^\[.*\n(?:(?!\[).*\n)*"
    statement = r"^(?!\[[\w.\"]).+\n(?:[ )].*\n)*"
    inline_entry = r'(?<=[{,] )[^ =,{}]+ = (?:"[^"]*"|\w+), |, [^ =,{}]+ = (?:"[^"]*"|\w+)(?= })'
    inline_table = r"[^ =,{}]+ = \{[^{}]*\}, |, [^ =,{}]+ = \{[^{}]*\}(?= \})"
    for pattern in (table, statement, inline_table, inline_entry):
        for part in re.finditer(pattern, text, re.MULTILINE):
            yield text[: part.start()] + text[part.end() :]
