"""Compare two answers to the same action. Pure, so the browser uses it too."""

from typing import Protocol


class Answer(Protocol):
    """A verdict of the model, or a record of the lab."""

    @property
    def outcome(self) -> str: ...

    @property
    def sandboxed(self) -> bool | None: ...

    @property
    def works(self) -> bool | None: ...

    @property
    def reviewer(self) -> str | None: ...


def change(before: Answer | None, after: Answer | None) -> str:
    """`looser`, `tighter`, `unchanged`, `unknown`, or whether Codex `starts` or `stops`."""
    if before is None or after is None or "unknown" in (before.outcome, after.outcome):
        return "unknown"
    if (before.outcome == "invalid") != (after.outcome == "invalid"):
        return "starts" if before.outcome == "invalid" else "stops"
    old, new = _freedom(before), _freedom(after)
    if old == new:
        return "unchanged"
    return "looser" if new > old else "tighter"


def _freedom(answer: Answer) -> int:
    """How little stands in the action's way."""
    if answer.outcome == "allow" and answer.works is not False:
        return 4 if answer.sandboxed is False else 3
    if answer.outcome == "ask":
        return 2 if answer.reviewer == "auto_review" else 1
    return 0
