"""Answer one question: the verdict, and the steps that lead to it."""

from codex_guide.action_words import action_spans
from codex_guide.advice.actions import Explanation, explain_action
from codex_guide.advice.records import message, reason_message
from codex_guide.model.evaluate import decide
from codex_guide.model.scenario import Action
from codex_guide.model.topics import page_for
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.nodes import Element, el, from_spans
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.scenarios import survey_setup
from codex_guide.playground.engine.sheet import Question, Setup

SETUP_LETTERS = "AB"
MAX_STEPS = 60
# Characters shown on each side of what stops a script from being split.
_CONTEXT = 80


def explain(setup: Setup, question: Question, action: Action) -> Explanation:
    survey = survey_setup(setup, action, question.resolves)
    policy = survey.policy
    if policy and question.exact:
        verdict = decide(policy, action, question.accepts)
        plain = Explanation(action, verdict)
        if action.op != "run":
            return plain
        shown = explain_action(survey, action)
        notes = () if action.writes or action.connects else (message("assume.starts"),)
        return plain._replace(script=shown.script, obstacle=shown.obstacle, assumptions=notes)
    if policy:
        # As in the table of everyday actions, paths start where Codex does.
        machine = policy.machine._replace(project=policy.machine.cwd)
        survey = survey._replace(policy=policy._replace(machine=machine))
    return explain_action(survey, action, question.accepts, question.resolves or "public")


def explanation_view(t: Pen, explanations: list[Explanation], active: int) -> Element:
    """Each setup's verdict, and the steps of the one that is being edited."""
    shown = explanations[active]
    verdicts = [t.verdict(explanation.verdict) for explanation in explanations]
    if len(verdicts) > 1:
        pairs = zip(SETUP_LETTERS, verdicts, strict=True)
        verdicts = [el("span", el("b.pg-letter", letter), verdict) for letter, verdict in pairs]
    return el(
        f"div.pg-explanation.pg-explanation--{shown.verdict.outcome}",
        el("p.pg-verdicts", verdicts),
        el("p.pg-asked", from_spans(action_spans(_shortened(shown.action), t.wording))),
        el("p", t("steps-of", letter=SETUP_LETTERS[active])) if len(verdicts) > 1 else None,
        steps_view(t, shown.verdict),
        _obstacle(t, shown),
        [el("p.pg-note", t.message(assumption)) for assumption in shown.assumptions],
    )


def steps_view(t: Pen, verdict: Verdict) -> Element:
    """The last step decides. If it rests on a default, the last setting before it does."""
    reasons = verdict.reasons[-MAX_STEPS:]
    deciding = next((reason for reason in reversed(reasons) if reason.location), None)
    steps = [
        el(
            "li",
            t.message(reason_message(reason)),
            " ",
            t.place(reason.location, "decides" if reason is deciding else "step"),
        )
        for reason in reasons
    ]
    first = len(verdict.reasons) - len(reasons) + 1
    page = t.link(page_for(reasons[-1].code), "read-why") if reasons else None
    return el("div", el("ol.pg-steps", steps, start=first), el("p", page))


def _obstacle(t: Pen, explanation: Explanation) -> Element | None:
    if explanation.obstacle is None:
        return None
    script, (kind, start, end) = explanation.script, explanation.obstacle
    before = "…" * (start > _CONTEXT) + script[:start][-_CONTEXT:]
    culprit = el("mark", _cut(script[start:end]))
    return el(
        "p.pg-obstacle",
        el("code", before, culprit, _cut(script[end:])),
        el("span", t.message(message(f"obstacle.{kind}"))),
    )


def _shortened(action: Action) -> Action:
    return action._replace(command=_cut(action.command))


def _cut(text: str) -> str:
    return text[:_CONTEXT] + "…" * (len(text) > _CONTEXT)
