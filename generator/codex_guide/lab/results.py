"""What running a scenario gives."""

from typing import NamedTuple


class Observation(NamedTuple):
    """What the real Codex did."""

    outcome: str
    # Set when a `run` is allowed.
    sandboxed: bool | None = None
    # Set when the outcome is `ask`.
    reviewer: str | None = None
    message: str = ""


class Unsupported(NamedTuple):
    """The lab cannot run this scenario, and trying again will not help."""

    reason: str


class HarnessFailure(NamedTuple):
    """The lab itself failed on this scenario. It says nothing about Codex."""

    error: str


Result = Observation | Unsupported | HarnessFailure


class LabError(Exception):
    """The lab cannot run at all. The message says why, and what to do."""
