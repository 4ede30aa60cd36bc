"""Compare which values of a key Codex loads with which the model does."""

from collections.abc import Iterator, Sequence

from codex_guide.lab.plan import absolute
from codex_guide.lab.runner import Lab
from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import Action, Scenario
from maintainer_tools.differential.draft import Table, toml_text
from maintainer_tools.differential.keys import ODD_VALUES, SOME_FILE, Key

# Codex loads such a file, and stops only when a session starts.
_AFTER_LOADING = ("requirements.no-login",)


def file_of(file: str, table: Table) -> tuple[str, str]:
    return absolute(file), toml_text(table)


def errors_of(lab: Lab, tables: Sequence[tuple[str, Table]]) -> list[str | None]:
    return [loaded.error for loaded in lab.load_all([file_of(*each) for each in tables])]


def misjudged_values(lab: Lab, keys: Sequence[Key]) -> Iterator[str]:
    trials = [(key, value) for key in keys if key.path for value in (*key.values(), *ODD_VALUES)]
    tables = [(key.file, key.set_to(value)) for key, value in trials]
    errors = errors_of(lab, tables)
    for (key, value), (file, table), error in zip(trials, tables, errors, strict=True):
        files = {file: toml_text(table), SOME_FILE: "x"}
        verdict = evaluate(Scenario(Action("run", command="true"), files=files))
        outcome = verdict.outcome
        if outcome == "unknown" or verdict.reasons[-1].code in _AFTER_LOADING:
            continue
        if (outcome == "invalid") != bool(error):
            yield f"{file}: {key} = {value!r}: the model says {outcome}, and Codex: {error or 'ok'}"
