"""How tightly a command is held, and how one of its needs turns out."""

from enum import Enum, auto
from typing import NamedTuple

from codex_guide.model.verdict import Reason


class Confinement(Enum):
    SANDBOX = auto()
    # An approved escalation under a policy that denies reads. The network is not widened.
    DENIALS_ONLY = auto()
    # Outside the sandbox, but still told to use the proxy.
    PROXY_ONLY = auto()
    NONE = auto()

    @property
    def is_sandboxed(self) -> bool:
        return self in (Confinement.SANDBOX, Confinement.DENIALS_ONLY)


class Effect(NamedTuple):
    succeeds: bool
    reason: Reason
    # Codex guesses from a command's output that the sandbox stopped it (sandboxing/src/denial.rs).
    # Only then can it retry.
    looks_denied: bool = False
