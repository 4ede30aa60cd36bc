"""Sort `allow` rules, which "don't ask again" saves by the dozen, by what to do with each."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codex_guide.advice.actions import explain_action
from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.commands import ability_under
from codex_guide.advice.check.rules import never_matches
from codex_guide.advice.finding import file_of
from codex_guide.model.decide.works import script_needs
from codex_guide.model.disclosure import holds_password, shown_command
from codex_guide.model.message import Message, message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import Rule
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location, NoVerdictError
from codex_guide.workspace.workspace import Startup

# The most harmful first.
KINDS = ("password", "way-out", "replaceable", "covered", "dead")
# Each of these is judged in the sandbox. Any further rule counts as a way out.
MAX_JUDGED = 500
_GRANTS = {"fix.domain", "fix.network", "fix.folder", "fix.create"}


class SavedRule(NamedTuple):
    kind: str
    location: Location | None
    # Its first spelling, which may hold a token.
    words: tuple[str, ...]
    why: Message

    @property
    def only_reads(self) -> bool:
        """Such a command needs nothing of the sandbox, whatever words follow."""
        return self.why.key == "saved.reads"

    @property
    def shown(self) -> str:
        return shown_command(self.words)


def saved_rules(startup: Startup) -> list[SavedRule]:
    """Return a row for each `allow` rule, the most harmful first."""
    if startup.policy is None:
        return []
    try:
        rows = list(_rows(startup, startup.policy))
    except NoVerdictError:
        # The audit itself then says what was not checked.
        return []
    return sorted(rows, key=lambda row: KINDS.index(row.kind))


def _rows(startup: Startup, policy: Policy) -> Iterator[SavedRule]:
    by_folder: dict[str, list[Rule]] = {}
    for rule in policy.rules.prefix_rules:
        folder = file_of(rule.location).replace("\\", "/").rpartition("/")[0]
        by_folder.setdefault(folder, []).append(rule)
    agent = AgentAccess(policy)
    without_rules = policy._replace(rules=policy.rules._replace(prefix_rules=[]), hooks={})
    in_sandbox = startup._replace(policy=without_rules)
    # Another folder's rules may be one project's, so they make no rule needless everywhere.
    for rules in by_folder.values():
        index = RuleIndex(rules)
        for number, rule in enumerate(rule for rule in rules if rule.decision == "allow"):
            words = tuple(options[0] for options in rule.pattern)
            kind, why = _as_written(rule, words, index) or _as_run(
                rule, words, agent, in_sandbox if number < MAX_JUDGED else None
            )
            yield SavedRule(kind, rule.location, words, why)


def _as_written(rule: Rule, words: Sequence[str], index: RuleIndex) -> tuple[str, Message] | None:
    if holds_password(words):
        return "password", message("saved.password")
    if never_matches(rule):
        return "dead", message("saved.dead")
    strictest = index.covering(rule.pattern)
    if strictest and strictest.decision != "allow":
        return "dead", message("saved.overruled", line=_line(strictest, rule))
    # Of equal rules, the index gives the first.
    other = index.covering(rule.pattern[:-1]) or strictest
    if other and other.location != rule.location:
        return "covered", message("saved.covered", line=_line(other, rule))
    return None


def _line(other: Rule, rule: Rule) -> str:
    """Return where another rule of the same folder is, with its file only if that differs."""
    file, line = other.location or Location("")
    name = file.replace("\\", "/").rpartition("/")[2]
    return str(line) if file == file_of(rule.location) else f"{name}:{line}"


def _as_run(
    rule: Rule, words: Sequence[str], agent: AgentAccess, in_sandbox: Startup | None
) -> tuple[str, Message]:
    ability = ability_under(agent, words)
    # A program's name alone, or a choice of words, stands for more than one command.
    is_one_command = all(len(options) == 1 for options in rule.pattern) and len(words) > 1
    if in_sandbox and (is_one_command or ability.kind == "reads"):
        verdict = explain_action(in_sandbox, Action("run", command=shlex.join(words))).verdict
        fixes = {reason.code for reason in verdict.reasons if reason.code.startswith("fix.")}
        if verdict.sandboxed and verdict.works is not False and ability.kind == "reads":
            return "replaceable", message("saved.reads")
        if verdict.sandboxed and verdict.works:
            return "replaceable", message("saved.needless")
        if verdict.works is False and fixes and fixes <= _GRANTS and _is_servable(words, agent):
            return "replaceable", message("saved.replaceable")
    if agent.policy.sandbox.filesystem.denials and not agent.policy.lacks_windows_sandbox:
        return "way-out", message("saved.way-out.held")
    return "way-out", message(f"saved.way-out.{ability.kind}")


def _is_servable(words: Sequence[str], agent: AgentAccess) -> bool:
    """A verdict names only the first lacks. After them may be unknown code, or `.git`."""
    needs = script_needs(agent.policy, shlex.join(words))
    return words[0] != "git" and all(need.verb not in ("code", "socket", "dial") for need in needs)
