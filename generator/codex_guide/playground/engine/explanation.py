"""Answer one question: the verdict, and the steps that lead to it."""

from codex_guide.advice.actions import Explanation, explain_action, explain_meaning
from codex_guide.advice.records import message
from codex_guide.advice.survey import Survey
from codex_guide.advice.typed_action import meaning_of
from codex_guide.advice.typed_text import WordsError
from codex_guide.model.evaluate import decide
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.scenarios import survey_exactly, typed_action_of
from codex_guide.playground.engine.sheet import SETUP_LETTERS, Question, Setup
from codex_guide.playground.engine.unseen_disk import ready_for
from codex_guide.text import answers
from codex_guide.text.html import cut
from codex_guide.text.nodes import Content, Element, el
from codex_guide.text.wording import Wording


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


def explanation_view(pen: Pen, explanations: list[Explanation], active: int) -> Element:
    """Each setup's verdict, and the steps of the one that is being edited."""
    # The steps name the part of a script that decides. The box is too narrow to list the others.
    t, shown = pen.t, explanations[active]._replace(segments=())
    verdicts = [badge(t, explanation.verdict) for explanation in explanations]
    whose = None
    if len(verdicts) > 1:
        pairs = zip(SETUP_LETTERS, verdicts, strict=True)
        verdicts = [el("span", el("b.pg-letter", letter), verdict) for letter, verdict in pairs]
        whose = el("p", t("playground.steps-of", letter=SETUP_LETTERS[active]))
    asked = el("p.pg-asked", t.action(shown.action._replace(command=cut(shown.action.command))))
    return _box(shown.verdict, verdicts, asked, whose, map(pen.show, answers.explained(t, shown)))


def stop_view(pen: Pen, stop: Verdict) -> Element:
    return _box(stop, badge(pen.t, stop), map(pen.show, answers.why(pen.t, stop)))


def badge(t: Wording, verdict: Verdict) -> Element:
    style = f"span.verdict.verdict--{verdict.outcome}"
    return el(style, t.verdict(verdict), data_summary=verdict.summary)


def _box(verdict: Verdict, badges: Content, *rest: Content) -> Element:
    style = f"div.pg-explanation.pg-explanation--{verdict.outcome}"
    return el(style, el("p.pg-verdicts", badges), rest)
