"""How `test` and `suggest` print the result of a need."""

from collections.abc import Sequence
from typing import Any

from codex_guide.advice.actions import blind_spots
from codex_guide.advice.needs.judge import Result
from codex_guide.advice.records import Message, message, place_data
from codex_guide.cli.needs_input import Asked
from codex_guide.cli.terminal import Terminal
from codex_guide.model.host.paths import parent
from codex_guide.text import needs as words


def with_real_places(result: Result, asked: Asked) -> Result:
    return result.with_verdict(result.verdict.placed(asked.workspace.located))


def heading(terminal: Terminal, result: Result) -> str:
    """It starts as a compiler's message does, so that editors can jump to it."""
    t = terminal.t
    status, need = t(f"needs.status.{result.status}"), words.described(t, result.need)
    return f"{terminal.text(result.need.location)}: [{status}] {need.backticked}"


def print_results(terminal: Terminal, results: Sequence[Result]) -> None:
    """A need that is plainly met is only counted."""
    t = terminal.t
    for result in results:
        if result.status != "met":
            terminal.heading(heading(terminal, result))
            terminal.line(words.mismatch(t, result), indent=2)
            print_reasons(terminal, result)
        elif result.caveat:
            terminal.heading(heading(terminal, result))
            terminal.line(t(f"needs.caveat.{result.caveat}"), indent=2)


def print_reasons(terminal: Terminal, result: Result) -> None:
    for block in words.reasons(terminal.t, result):
        terminal.show(block, has_title=False)


def notes_on(asked: Asked, results: Sequence[Result]) -> list[Message]:
    startup = results[0].startup if results else asked.workspace.start()
    skipped = startup.policy.stack.skipped_folders if startup.policy else []
    untrusted = (
        startup.machine.show(parent(folder)) for folder in skipped if _has_settings(asked, folder)
    )
    return [
        *asked.notes,
        *(message("needs.untrusted", folder=folder) for folder in untrusted),
        *blind_spots(startup),
    ]


def _has_settings(asked: Asked, folder: str) -> bool:
    return bool({"config.toml", "rules"} & set(asked.workspace.machine.disk.names(folder)))


def result_data(terminal: Terminal, result: Result) -> dict[str, Any]:
    need, verdict = result.need, result.verdict
    return {
        **place_data(need.location),
        "need": words.described(terminal.t, need).backticked,
        "expect": need.expect,
        "status": result.status,
        "caveat": result.caveat or None,
        **verdict.data(),
        "reasons": terminal.reasons_data(verdict.reasons),
    }
