"""Findings that take the whole policy: several settings, often in several files."""

from collections.abc import Iterator

from codex_guide.advice.dead_keys import dead_keys
from codex_guide.advice.records import Finding, found, reason_message
from codex_guide.model import domains
from codex_guide.model.confinement import Confinement
from codex_guide.model.effects import sandbox_view
from codex_guide.model.flags import BYPASS
from codex_guide.model.paths import child
from codex_guide.model.policy import Policy
from codex_guide.model.proxy import DomainRule, Proxy
from codex_guide.model.verdict import Location


def check_policy(policy: Policy) -> Iterator[Finding]:
    yield from (dead.finding for dead in dead_keys(policy) if not dead.is_harmless)
    yield from _overruled(policy)
    yield from _approvals(policy)
    sandbox = policy.sandbox
    if policy.proxy:
        yield from _domains(policy.proxy)
    elif sandbox.network.value and not sandbox.is_off:
        yield found("open-network", sandbox.network.location)
    yield from _sandbox(policy)


def _written_at(policy: Policy, flag: str, *keys: str) -> Location | None:
    """Where the reader made a choice. None if it was left to the default."""
    flags = (Location(name) for name in (BYPASS, flag) if policy.flags.has(name))
    return next(filter(None, (*flags, *map(policy.stack.config.locate, keys))), None)


def _overruled(policy: Policy) -> Iterator[Finding]:
    sandbox_place = _written_at(policy, "--sandbox", "default_permissions", "sandbox_mode")
    approval_place = _written_at(policy, "--ask-for-approval", "approval_policy")
    for notes, place in (
        (policy.sandbox.notes, sandbox_place),
        (policy.approvals.notes, approval_place),
    ):
        for note in notes if place else ():
            if note.code.startswith("requirements."):
                yield Finding("overruled", place, reason_message(note))
            elif note.code == "platform.windows-read-only":
                yield Finding("no-windows-sandbox", place, reason_message(note))


def _approvals(policy: Policy) -> Iterator[Finding]:
    approvals, sandbox = policy.approvals, policy.sandbox
    if approvals.name == "never" and sandbox.is_off:
        yield found("no-safeguards", sandbox.choice.location)
    provider = policy.stack.config.get("model_provider", default="openai")
    is_reviewed = approvals.reviewer.value == "auto_review" and approvals.name != "never"
    if is_reviewed and provider != "openai":
        yield found("reviewer-provider", approvals.reviewer.location)


def _sandbox(policy: Policy) -> Iterator[Finding]:
    filesystem = policy.sandbox.filesystem
    view = sandbox_view(policy, Confinement.SANDBOX)
    if view and (failure := view.start_failure):
        place = failure.location or policy.sandbox.choice.location
        yield Finding("broken-sandbox", place, reason_message(failure))
    for root in filesystem.writable_roots():
        if root.path.endswith("/.git"):
            entries = (filesystem.entry_for(child(root.path, name)) for name in ("hooks", "config"))
            if any(entry and entry.access == "write" for entry in entries):
                yield found("writable-git-hooks", root.location)


def _domains(proxy: Proxy) -> Iterator[Finding]:
    allowed = [rule for rule in proxy.rules if rule.decision == "allow"]
    denied = {_plain(rule.pattern): rule for rule in proxy.rules if rule.decision == "deny"}
    if not allowed and not proxy.asks_about_unlisted:
        yield found("empty-allowlist", proxy.location)
    for rule in proxy.rules:
        name = domains.split_pattern(rule.pattern)[1]
        if name.startswith(".") or not name.isascii():
            yield found("dead-domain", rule.location, "spelling", pattern=_plain(rule.pattern))
        elif name.count(":") == 1 or "]:" in name:
            yield found("domain-port", rule.location, pattern=_plain(rule.pattern))
    for rule in allowed:
        if domains.matches_everything(rule.pattern):
            yield found("open-network", rule.location, "wildcard")
        elif denial := _covering_denial(rule, denied):
            words = {"pattern": _plain(rule.pattern), "other": denial.location}
            yield found("dead-domain", rule.location, **words)


def _plain(pattern: str) -> str:
    scope, name = domains.split_pattern(pattern)
    return scope + domains.normalize_host(name)


def _covering_denial(rule: DomainRule, denied: dict[str, DomainRule]) -> DomainRule | None:
    """Look up the few patterns that could cover this one, rather than try every denial."""
    scope, name = domains.split_pattern(_plain(rule.pattern))
    labels = name.split(".")
    above = (".".join(labels[start:]) for start in range(1, len(labels)))
    wider = [scope + name, f"**.{name}", *(s + domain for domain in above for s in ("*.", "**."))]
    return next((denied[pattern] for pattern in wider if pattern in denied), None)
