"""Answer one question: the verdict, and the steps that lead to it."""

from codex_guide.advice.actions import Explanation, explain_action, explain_meaning
from codex_guide.advice.records import message, reason_message
from codex_guide.advice.survey import Survey
from codex_guide.advice.typed_action import meaning_of
from codex_guide.advice.typed_text import WordsError
from codex_guide.model.evaluate import decide
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.nodes import Element, el, from_spans
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.scenarios import survey_exactly, typed_action_of
from codex_guide.playground.engine.sheet import Question, Setup
from codex_guide.playground.engine.unseen_disk import ready_for
from codex_guide.text.action_words import action_spans
from codex_guide.text.topics import page_for

SETUP_LETTERS = "AB"
MAX_STEPS = 60
# Characters shown on each side of what stops a script from being split.
_CONTEXT = 80


def explain(setup: Setup, survey: Survey, question: Question, action: Action) -> Explanation:
    """`survey` is that of the setup, which the caller needs for other answers too."""
    if not question.exact:
        return _explain_words(survey, question, action)
    survey = survey_exactly(setup, action, question.resolves)
    explanation = explain_action(survey, action)
    if survey.policy is None:
        return explanation
    says_only_start = action.op == "run" and not (action.writes or action.connects)
    return explanation._replace(
        action=action,
        verdict=decide(survey.policy, action, question.accepts),
        assumptions=(message("assume.starts"),) if says_only_start else (),
    )


def _explain_words(survey: Survey, question: Question, shown: Action) -> Explanation:
    """Each setup reads the words for itself, since it has its own folders and platform."""
    try:
        meaning = meaning_of(typed_action_of(question) or shown, survey)
    except WordsError as error:
        return Explanation(shown, Verdict("unknown", ()), assumptions=(error.message,))
    survey = ready_for([meaning.action], survey)
    return explain_meaning(survey, meaning, question.accepts, question.resolves or "public")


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
        _obstacle(t, shown),
        steps_view(t, shown.verdict) if shown.verdict.reasons else None,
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
        el("span", t.message(message(f"obstacle.{kind}")), " ", t.link(page_for("rule"))),
    )


def _shortened(action: Action) -> Action:
    return action._replace(command=_cut(action.command))


def _cut(text: str) -> str:
    return text[:_CONTEXT] + "…" * (len(text) > _CONTEXT)
