"""Where the examples of a comparison leave it open whether something is newly allowed."""

import re
from collections.abc import Iterable, Iterator

from codex_guide.advice.audit.ways import step, unexamined, way
from codex_guide.advice.finding import Finding
from codex_guide.model.disclosure import shown_command
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import split_pattern
from codex_guide.model.syntax.wildcards import glob_matches
from codex_guide.model.verdict import Verdict
from codex_guide.workspace.examples import UNNAMED, command_examples, host_examples

# Both lists start with the strictest. None stands for a command that no rule matches.
_ACCESS = ("deny", "read", "write")
_DECISIONS = ("forbidden", "prompt", None, "allow")


def unanswered(
    before: Policy, after: Policy, tried: Iterable[tuple[Action, Verdict, Verdict]]
) -> Iterator[Finding]:
    """Report the first example that lacks a verdict, and that the change may have opened."""
    for action, old, new in tried:
        unknown = [verdict for verdict in (new, old) if verdict.outcome == "unknown"]
        if unknown and new.outcome != "deny" and _may_be_opened(before, after, action, old, new):
            yield unexamined(unknown[0].cause)
            return


def _may_be_opened(
    before: Policy, after: Policy, action: Action, old: Verdict, new: Verdict
) -> bool:
    """Return whether the change may allow an action that lacks a verdict on either side."""
    # Where enforcement is not known, as on Windows, what each policy grants is compared.
    if action.op == "run" and not action.connects:
        return _steps(old) != _steps(new)
    if old.outcome == "allow":
        return False
    if action.path:
        return _grants(after, action) and not _grants(before, action)
    if not after.sandbox.network.value:
        return False
    return _network(before, action) != _network(after, action)


def _steps(verdict: Verdict) -> list[object]:
    return [(reason.code, reason.params) for reason in verdict.reasons]


def _grants(policy: Policy, action: Action) -> bool:
    filesystem, machine = policy.sandbox.filesystem, policy.machine
    path = machine.path(action.path, machine.cwd)
    entry = filesystem.entry_for(path)
    if entry is None or any(glob_matches(glob.path, path) for glob in filesystem.globs):
        return False
    return entry.access == "write" or entry.access == action.op


def _network(policy: Policy, action: Action) -> object:
    """Return all that decides on a connection or a listening port."""
    proxy = policy.proxy
    if proxy is None:
        return policy.sandbox.network.value
    decisions = [proxy.judge(host, {host: "public"})[0] for host in action.hosts]
    return decisions, proxy.allow_local_binding.value, proxy.mode.value


def unmatched_patterns(before: Policy, after: Policy, opened: list[str]) -> Iterator[Finding]:
    """Report each deny pattern that is gone, unless it matches one of the `opened` paths."""
    # A few examples cannot stand for a whole pattern, so their silence proves nothing.
    old, new = before.sandbox.filesystem, after.sandbox.filesystem
    unlimited = 1 << 30
    is_as_deep = new.scan_depth is None or (old.scan_depth or unlimited) <= new.scan_depth
    kept = {glob.path for glob in new.globs} if is_as_deep else set()
    machine = before.machine
    paths = [machine.path(path, machine.cwd) for path in opened]
    for glob in old.globs:
        if glob.path not in kept and not any(glob_matches(glob.path, path) for path in paths):
            yield way("not-checked", step("pattern-gone", pattern=machine.show(glob.path)))


def shadowed_paths(before: Policy, after: Policy) -> Iterator[Finding]:
    """Report a path that is granted more, though a narrower entry covers its example."""
    old, new = before.sandbox.filesystem, after.sandbox.filesystem
    for path in {**new.entries, **old.entries}:
        earlier, entry = old.entry_for(path), new.entry_for(path)
        old_access = earlier.access if earlier else "deny"
        if entry and _ACCESS.index(entry.access) > _ACCESS.index(old_access):
            yield way("not-checked", step("widened", entry.location, name=after.machine.show(path)))


def shadowed_hosts(before: Policy, after: Policy) -> Iterator[Finding]:
    """Report a pattern that is newly allowed, though a new denial covers its example."""
    if not (before.proxy and after.proxy):
        return
    had = {(rule.pattern, rule.decision) for rule in before.proxy.rules}
    # The examples are judged again, without the new denials that may cover them.
    rules = [
        rule
        for rule in after.proxy.rules
        if (rule.pattern, rule.decision) in had
        or rule.decision == "allow"
        or not _may_aim_at_examples(rule.pattern)
    ]
    if len(rules) == len(after.proxy.rules):
        return
    proxies = (before.proxy, after.proxy._replace(rules=rules))
    for host, kind in host_examples(before, after):
        (old, _), (new, reason) = (proxy.judge(host, {host: kind}) for proxy in proxies)
        if new == "allow" and old != "allow":
            yield way(
                "not-checked", step("widened", reason.location, name=reason.params["pattern"])
            )


def _may_aim_at_examples(pattern: str) -> bool:
    """Return whether a pattern has a wildcard, or a name that the example hosts are made of."""
    _scope, name = split_pattern(pattern)
    return re.search(rf"(?i)[*?]|{UNNAMED}|^example\W*$", name) is not None


def idle_rules(before: Policy, after: Policy) -> Iterator[Finding]:
    """Report a looser rule that changes no verdict today, but may under other flags."""
    indexes = [(each, RuleIndex(each.rules.prefix_rules)) for each in (before, after)]
    for words in command_examples(before, after):
        old, new = (
            index.matching(words, each.rules.executables, each.machine.cwd, each.machine.spelling)
            for each, index in indexes
        )
        if _DECISIONS.index(new and new.decision) > _DECISIONS.index(old and old.decision):
            place = new.location if new else None
            yield way("not-checked", step("widened", place, name=shown_command(words)))


def idle_network_rules(before: Policy, after: Policy) -> Iterator[Finding]:
    """Report a looser `network_rule` while no proxy runs: a user's own config can start one."""
    if after.proxy:
        return
    old = {(rule.pattern, rule.decision): rule for rule in before.rules.network_rules}
    new = {(rule.pattern, rule.decision): rule for rule in after.rules.network_rules}
    added = [new[key] for key in new if key not in old and new[key].decision != "deny"]
    lifted = [old[key] for key in old if key not in new and old[key].decision == "deny"]
    for rule in (*added, *lifted)[:1]:
        yield way("not-checked", step("changed", rule.location, key="network_rule"))
