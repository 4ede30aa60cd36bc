"""What running a scenario gives."""

from typing import Any, NamedTuple


class Observation(NamedTuple):
    """What the real Codex did."""

    outcome: str
    # Set when a `run` is allowed.
    sandboxed: bool | None = None
    # Set when the outcome is `ask`.
    reviewer: str | None = None
    message: str = ""
    # Whether an allowed `run` exits with 0. None if it fails without Codex too.
    works: bool | None = None


class Unsupported(NamedTuple):
    """The lab cannot run this scenario, and trying again will not help."""

    reason: str


class HarnessFailure(NamedTuple):
    """The lab itself failed on this scenario. It says nothing about Codex."""

    error: str


Result = Observation | Unsupported | HarnessFailure


class Loaded(NamedTuple):
    """What Codex made of one file, without starting a turn."""

    error: str | None
    # The effective config, with every key that Codex has in each of its tables.
    config: dict[str, Any]


class LabError(Exception):
    """The lab cannot run at all. The message says why, and what to do."""
