"""The approval policy: which prompts can be shown, and who answers them.

Follows core/src/config/mod.rs, and exec/src/lib.rs for `codex exec`.
"""

from typing import NamedTuple

from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.config.loader import Stack
from codex_guide.model.policy.requirements import canonical, within_limits
from codex_guide.model.release.options import BYPASS
from codex_guide.model.verdict import Location, Reason, because


class Approvals(NamedTuple):
    # `on-request`, `never`, the internal `untrusted`, or the granular table.
    policy: Setting
    reviewer: Setting
    # Why the policy is not the one that was asked for.
    notes: tuple[Reason, ...]
    # `codex exec` has nobody to ask, and turns down whatever would reach the user.
    unattended: bool

    @property
    def name(self) -> str:
        return _name(self.policy)

    def refusal(self, category: str | None) -> Reason | None:
        """Return why a granular category's prompt (`sandbox_approval`, `rules`) cannot be shown."""
        if self.name == "never":
            return because("approval.never", self.policy.location)
        if self.name == "granular" and category and not self.policy.value["granular"][category]:
            return because("approval.granular-off", self.policy.location, category=category)
        return None


def resolve_approvals(stack: Stack, requirements: Layers, flags: Flags) -> Approvals:
    reviewer = _configured(stack.config, "approvals_reviewer") or Setting("user")
    reviewer = within_limits(requirements, "allowed_approvals_reviewers", reviewer)
    notes = []
    unattended = flags.client == "exec"
    if flags.has(BYPASS):
        wanted = Setting("never", Location(BYPASS))
    elif unattended and reviewer.value != "auto_review":
        wanted = Setting("never", Location("exec"))
        notes.append(because("approval.exec"))
    elif chosen := flags.value("--ask-for-approval"):
        wanted = Setting(chosen, Location("--ask-for-approval"))
    elif configured := _configured(stack.config, "approval_policy"):
        wanted = configured
    elif stack.trust.value == "untrusted":
        wanted = stack.trust
    else:
        wanted = Setting("on-request")
    policy = within_limits(requirements, "allowed_approval_policies", wanted)
    if policy is not wanted:
        names = {"wanted": _name(wanted), "used": _name(policy)}
        notes.append(because("requirements.fallback", policy.location, **names))
    if policy.value == "untrusted":
        # Automatic review takes these prompts only where the requirements insist.
        reviewer = within_limits(requirements, "allowed_approvals_reviewers", Setting("user"))
    return Approvals(policy, reviewer, tuple(notes), unattended)


def _configured(config: Layers, key: str) -> Setting | None:
    value, location = config.setting(key)
    return None if value is None else Setting(canonical(value), location)


def _name(policy: Setting) -> str:
    return policy.value if isinstance(policy.value, str) else "granular"
