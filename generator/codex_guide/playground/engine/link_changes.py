"""Compare a setup with what its link holds. Both are run, so any key that matters is caught."""

from typing import NamedTuple

from codex_guide.advice.actions import EVERYDAY_ACTIONS, explain_action
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.check import find_all
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.probes import named_commands, named_files, named_hosts
from codex_guide.advice.survey import Survey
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
    for named_by in (named_commands, named_files, named_hosts):
        ours = named_by(here.policy) if here.policy else []
        theirs = named_by(there.policy) if there.policy else []
        # What only one side names is the likeliest to differ.
        in_both = set(ours) & set(theirs)
        likeliest = sorted(dict.fromkeys(ours + theirs), key=lambda action: action in in_both)
        actions += likeliest[:_MAX_TRIED]
    for action in actions:
        if action not in verdicts:
            verdicts[action] = (_verdict(here, action), _verdict(there, action))
    changed = {action: (a, b) for action, (a, b) in verdicts.items() if a.word != b.word}
    is_same = not changed and _facts(here) == _facts(there) and _codes(here) == _codes(there)
    return Comparison(len(verdicts), changed, is_same)


def _codes(survey: Survey) -> list[str]:
    """Return the kind of each finding and each way out that the page lists."""
    ways = audit(survey, sees_disk=False).ways
    return sorted([*(each.code for each in find_all(survey)), *(each.code for each in ways)])


def _verdict(survey: Survey, action: Action) -> Verdict:
    return explain_action(ready_for([action], survey), action).verdict


def _facts(survey: Survey) -> set[tuple[str, str]]:
    facts = effective_policy(survey.policy) if survey.policy else []
    return {(fact.name, fact.value.text) for fact in facts}
