"""Compare a setup with what its link holds. Both are run, so any key that matters is caught."""

import re
import shlex
from typing import NamedTuple

from codex_guide.advice.actions import EVERYDAY_ACTIONS, explain_action
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.survey import Survey
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.scenarios import action_of, explain, survey_setup
from codex_guide.playground.engine.sheet import Question, Setup
from codex_guide.playground.engine.unseen_disk import ready_for

# Of rules, of paths and of hosts. The worker has ten seconds for a request.
_MAX_TRIED = 30


class Comparison(NamedTuple):
    tried: int
    # Each action's verdict here, and in the link.
    changed: dict[Action, tuple[Verdict, Verdict]]
    is_same: bool


def compare(own: Setup, shared: Setup, question: Question, shared_question: Question) -> Comparison:
    """Tries the question, the everyday actions, and an action for each rule, path and host."""
    here, there = survey_setup(own), survey_setup(shared)
    verdicts = {}
    if action := action_of(question):
        asked = explain(own, here, question, action)
        asked_there = explain(shared, there, shared_question, action)
        verdicts[asked.action] = (asked.verdict, asked_there.verdict)
    actions = list(EVERYDAY_ACTIONS)
    for named_by in (_commands, _file_actions, _connections):
        ours = named_by(here.policy) if here.policy else []
        theirs = named_by(there.policy) if there.policy else []
        # What only one side names is the likeliest to differ.
        in_both = set(ours) & set(theirs)
        likeliest = sorted(dict.fromkeys(ours + theirs), key=lambda action: action in in_both)
        actions += likeliest[:_MAX_TRIED]
    for action in actions:
        if action not in verdicts:
            verdicts[action] = (_verdict(here, action), _verdict(there, action))
    changed = {action: (a, b) for action, (a, b) in verdicts.items() if a.summary != b.summary}
    return Comparison(len(verdicts), changed, not changed and _facts(here) == _facts(there))


def _verdict(survey: Survey, action: Action) -> Verdict:
    return explain_action(ready_for([action], survey), action).verdict


def _facts(survey: Survey) -> set[tuple[str, str]]:
    facts = effective_policy(survey.policy) if survey.policy else []
    return {(fact.name, fact.value.text) for fact in facts}


def _commands(policy: Policy) -> list[Action]:
    patterns = (rule.pattern for rule in policy.rules.prefix_rules)
    return [Action("run", command=shlex.join(w[0] for w in pattern)) for pattern in patterns]


def _file_actions(policy: Policy) -> list[Action]:
    filesystem = policy.sandbox.filesystem
    actions = []
    for entry in (*filesystem.entries.values(), *filesystem.globs):
        if entry.origin not in ("root", "minimal", "protected"):
            path = _portable(policy.machine, _example(entry.path.replace("/**/", "/")))
            actions += [Action("read", path), Action("write", path)]
    return actions


def _connections(policy: Policy) -> list[Action]:
    rules = policy.proxy.rules if policy.proxy else ()
    return [Action("connect", host=_example(rule.pattern)) for rule in rules]


def _example(pattern: str) -> str:
    return re.sub(r"\*+", "x", pattern)


def _portable(machine: Machine, path: str) -> str:
    """So that it names the same place if the link leaves the reader's folders out."""
    for folder, short in ((machine.cwd, "."), (machine.home, "~")):
        if folder != "/" and is_within(path, folder):
            return short + path.removeprefix(folder)
    return machine.show(path)
