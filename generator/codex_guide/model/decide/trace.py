"""Collect the reasons on the way to a verdict, and stop where Codex would ask."""

from copy import copy
from typing import NamedTuple

from codex_guide.model.policy.hooks import TURN_ENDING_EVENTS
from codex_guide.model.policy.policy import Policy
from codex_guide.model.verdict import Reason, Verdict, because

# Neighbouring steps often give the same reason. Further on, as in a retry, it is said again.
_NO_REPEAT_WITHIN = 3


class EarlierApprovals(NamedTuple):
    """What the user has approved for more than one action."""

    # Paths whose patches are approved for the rest of the conversation.
    patchable: tuple[str, ...] = ()
    # Folders that `request_permissions` has opened.
    granted: tuple[str, ...] = ()


NO_APPROVALS = EarlierApprovals()


class Trace:
    def __init__(
        self, policy: Policy, accepts: bool, earlier: EarlierApprovals = NO_APPROVALS
    ) -> None:
        self.policy, self.earlier = policy, earlier
        self.has_asked = False
        self.is_approved = False
        self._accepts = accepts
        self.reasons = [
            because("config.project-skipped", path=policy.machine.show(folder))
            for folder in policy.stack.skipped_folders
        ]
        if policy.flags.has("--ignore-user-config"):
            self.reasons.append(because("flag.ignores-config"))
        if policy.flags.has("--ignore-rules"):
            self.reasons.append(because("flag.ignores-rules"))
        self.reasons += [*policy.sandbox.notes, *policy.approvals.notes]
        if event := next((each for each in TURN_ENDING_EVENTS if each in policy.hooks), None):
            self.reasons.append(because("hook.may-end-turn", policy.hooks[event], event=event))

    def fork(self, policy: Policy) -> "Trace":
        """Return a copy, for a step that may turn out to change nothing."""
        other = copy(self)
        other.policy, other.reasons = policy, list(self.reasons)
        return other

    def add(self, *reasons: Reason) -> None:
        just_said = self.reasons[-_NO_REPEAT_WITHIN:]
        self.reasons += [reason for reason in reasons if reason not in just_said]

    def end(self, summary: str, *reasons: Reason, sandboxed: bool | None = None) -> Verdict:
        self.add(*reasons)
        return Verdict(summary, tuple(self.reasons), sandboxed)

    def ask(self, category: str | None = None, only_the_user: bool = False) -> Verdict | None:
        """Request approval. None means that it was given, and the action goes on."""
        approvals = self.policy.approvals
        if refusal := approvals.refusal(category):
            return self.end("refused", refusal)
        self.has_asked = True
        if approvals.reviewer.value == "auto_review" and not only_the_user:
            summary = "asks-reviewer"
            self.add(because("approval.auto-review", approvals.reviewer.location))
        elif approvals.unattended:
            return self.end("refused", because("approval.nobody"))
        else:
            summary = "asks-user"
            self.add(because("approval.asks", approvals.policy.location, policy=approvals.name))
        if not self._accepts:
            return self.end(summary)
        self.is_approved = True
        self.add(because("approval.accepted"))
        return None

    def succeed(self, sandboxed: bool, is_run: bool = False) -> Verdict:
        where = "sandboxed" if sandboxed else "unsandboxed"
        if self.is_approved:
            summary = f"approved-{where}"
        else:
            summary = f"runs-{where}" if is_run else "allowed"
        return self.end(summary, sandboxed=sandboxed if is_run else None)
