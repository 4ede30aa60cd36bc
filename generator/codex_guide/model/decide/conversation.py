"""What an action leaves behind for later ones: files, and approvals that Codex remembers."""

from typing import NamedTuple

from codex_guide.model.decide.segments import find_segments
from codex_guide.model.decide.shell_patches import patch_in_command
from codex_guide.model.decide.trace import NO_APPROVALS, EarlierApprovals
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.filesystem import PathEntry
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rules import Rule
from codex_guide.model.scenario import PATCH_OPS, Action
from codex_guide.model.verdict import Location, Reason, UnknownError, Verdict, because


class Memory(NamedTuple):
    # Paths that now exist. What they hold is not known.
    written: tuple[str, ...] = ()
    # From "don't ask again".
    rules: tuple[Rule, ...] = ()
    approvals: EarlierApprovals = NO_APPROVALS
    reasons: tuple[Reason, ...] = ()

    def applied_to(self, policy: Policy) -> Policy:
        if not (self.rules or self.approvals.granted):
            return policy
        rules = policy.rules._replace(prefix_rules=[*policy.rules.prefix_rules, *self.rules])
        granted = [PathEntry(path, "write") for path in self.approvals.granted]
        opened = policy.sandbox.filesystem.with_entries(granted)
        return policy._replace(rules=rules, sandbox=policy.sandbox._replace(filesystem=opened))


def remember(
    memory: Memory, policy: Policy, action: Action, verdict: Verdict, answer: str
) -> Memory:
    """Return what Codex remembers after an action that happened. `answer` is the scenario's."""
    paths = _changed_paths(policy, action)
    if any(map(_takes_a_name_away, _changes(policy, action))):
        raise UnknownError("unmodelled.first")
    if any(_holds_settings(policy, path) for path in paths):
        raise UnknownError("unmodelled.first")
    is_bare_run = action.op == "run" and not (paths or action.connects)
    if is_bare_run and verdict.sandboxed and verdict.works is False:
        # It fails, and what it has done by then is not known.
        raise UnknownError("unmodelled.first")
    machine = policy.machine
    wrote = [because("first.wrote", path=machine.show(path)) for path in paths]
    new = [machine.show(path) for path in paths if not machine.disk.kind(path)]
    memory = memory._replace(written=(*memory.written, *new), reasons=(*memory.reasons, *wrote))
    return _with_approval(memory, policy, action, answer) if _was_approved(verdict) else memory


def _with_approval(memory: Memory, policy: Policy, action: Action, answer: str) -> Memory:
    machine, earlier = policy.machine, memory.approvals
    if action.op == "request" and answer != "always":
        path = machine.path(action.path, machine.project)
        reasons = (*memory.reasons, because("first.granted", path=machine.show(path)))
        approvals = earlier._replace(granted=(*earlier.granted, path))
        return memory._replace(approvals=approvals, reasons=reasons)
    by_user = policy.approvals.reviewer.value == "user"
    is_patch = _changes(policy, action)[0].via == "patch"
    if answer == "always" and by_user and not is_patch:
        rule = _saved_rule(policy, action)
        saved = because("first.saved-rule", pattern=str(rule))
        return memory._replace(rules=(*memory.rules, rule), reasons=(*memory.reasons, saved))
    if answer == "session" and by_user and is_patch:
        reasons = (*memory.reasons, because("first.session"))
        patchable = (*earlier.patchable, *_changed_paths(policy, action))
        return memory._replace(approvals=earlier._replace(patchable=patchable), reasons=reasons)
    if answer in ("always", "session") or action.hosts:
        raise UnknownError("unmodelled.first")
    return memory._replace(reasons=(*memory.reasons, because("first.once")))


def _was_approved(verdict: Verdict) -> bool:
    return because("approval.accepted") in verdict.reasons


def _changes(policy: Policy, action: Action) -> list[Action]:
    """Return the parts of a patch that was sent as a command, or else the action itself."""
    return patch_in_command(policy.machine, action.command) or [action]


def _takes_a_name_away(change: Action) -> bool:
    # A patch's update is kept as a rename onto itself.
    return change.op in ("delete", "rename") and change.to != change.path


def _changed_paths(policy: Policy, action: Action) -> list[str]:
    named: list[str] = []
    for change in _changes(policy, action):
        named += (change.path, change.to) if change.op in PATCH_OPS else change.writes
    paths = (policy.machine.path(text, policy.machine.project) for text in named if text)
    return list(dict.fromkeys(paths))


def _holds_settings(policy: Policy, path: str) -> bool:
    machine = policy.machine
    real = machine.disk.real(path)
    in_own_folder = any(is_within(real, own) for own in (machine.codex_home, machine.system_folder))
    return in_own_folder or "/.codex/" in f"{path}/{real}/"


def _saved_rule(policy: Policy, action: Action) -> Rule:
    """Return the rule that an approval saves.

    With no shorter prefix from the agent, it is the whole command (core/src/exec_policy.rs).
    """
    if action.op != "run" or not action.escalate:
        raise UnknownError("unmodelled.first")
    found = find_segments(policy, action)
    segment, *others = found.segments
    if found.obstacle or others or segment.rule or segment.danger:
        raise UnknownError("unmodelled.first")
    file = policy.machine.show(child(policy.machine.codex_home, "rules/default.rules"))
    return Rule(tuple((word,) for word in segment.words), "allow", Location(file))
