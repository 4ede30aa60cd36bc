"""Compare a setup with what its link holds. Both are run, so any key that matters is caught."""

import shlex
from typing import NamedTuple

from codex_guide.advice.actions import EVERYDAY_ACTIONS, explain_action, from_working_folder
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.check.check import find_all
from codex_guide.advice.effective import effective_policy
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.scenarios import action_of, explain, start_form
from codex_guide.playground.engine.sheet import Question, SetupForm
from codex_guide.workspace.examples import own_examples
from codex_guide.workspace.workspace import Startup

# This caps the rules tried, and also the paths and hosts. The worker has ten seconds for a request.
_MAX_TRIED = 30


class LinkComparison(NamedTuple):
    tried: int
    # Each action's verdict here, and in the link.
    changed: dict[Action, tuple[Verdict, Verdict]]
    is_same: bool


def compare(
    own: SetupForm, shared: SetupForm, question: Question, shared_question: Question
) -> LinkComparison:
    """Tries the question, the everyday actions, and an action for each rule, path and host."""
    here, there = start_form(own), start_form(shared)
    verdicts = {}
    if action := action_of(question):
        asked = explain(own, here, question, action)
        asked_there = explain(shared, there, shared_question, action)
        verdicts[asked.action] = (asked.verdict, asked_there.verdict)
    actions = list(EVERYDAY_ACTIONS)
    for ours, theirs in zip(_own_actions(here), _own_actions(there), strict=True):
        # What only one side names is the likeliest to differ.
        in_both = set(ours) & set(theirs)
        likeliest = sorted(dict.fromkeys(ours + theirs), key=lambda action: action in in_both)
        actions += likeliest[:_MAX_TRIED]
    for action in actions:
        if action not in verdicts:
            verdicts[action] = (_verdict(here, action), _verdict(there, action))
    changed = {action: (a, b) for action, (a, b) in verdicts.items() if a.word != b.word}
    is_same = not changed and _facts(here) == _facts(there) and _codes(here) == _codes(there)
    return LinkComparison(len(verdicts), changed, is_same)


def _own_actions(startup: Startup) -> tuple[list[Action], list[Action]]:
    """Return an action for each rule, and one for each folder and host."""
    policy = startup.policy
    if policy is None:
        return [], []
    patterns = (rule.pattern for rule in policy.rules.prefix_rules)
    commands = [Action("run", command=shlex.join(w[0] for w in each)) for each in patterns]
    return commands, own_examples(policy, _MAX_TRIED)


def _codes(startup: Startup) -> list[str]:
    """Return the kind of each finding and each way out that the page lists."""
    ways = audit(startup).ways
    return sorted([*(each.code for each in find_all(startup)), *(each.code for each in ways)])


def _verdict(startup: Startup, action: Action) -> Verdict:
    return explain_action(from_working_folder(startup), action).verdict


def _facts(startup: Startup) -> set[tuple[str, str]]:
    facts = effective_policy(startup.policy) if startup.policy else []
    return {(fact.name, fact.value.text) for fact in facts}
