"""Make a share link, and the preview of what it holds."""

from typing import NamedTuple

from codex_guide.action_words import action_spans
from codex_guide.model.scenario import Action
from codex_guide.playground.engine import links
from codex_guide.playground.engine.allow_list import Rewriter
from codex_guide.playground.engine.explanation import SETUP_LETTERS
from codex_guide.playground.engine.nodes import Element, Node, el, from_spans
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.scenarios import action_of, question_of, survey_setup
from codex_guide.playground.engine.sheet import Question, Setup, Sheet
from codex_guide.playground.engine.view import PLATFORM_NAMES, everyday_rows, explain_all
from codex_guide.wording import Wording

_MAX_NAMED = 20


class Share(NamedTuple):
    fragment: str
    preview: list[Node]


def share(sheet: Sheet, with_question: bool, wording: Wording) -> Share:
    """A typed command can hold anything, so the question goes in only when the reader says so."""
    t = Pen(wording)
    rewriters = []
    for survey in map(survey_setup, sheet.setups):
        rewriters.append(Rewriter(survey.policy.machine if survey.policy else survey.machine))
    setups = tuple(r.setup(setup) for r, setup in zip(rewriters, sheet.setups, strict=True))
    question = _masked(sheet.question, rewriters[0]) if with_question else Question()
    fragment = links.encode(Sheet(setups, question))
    # The preview and the comparison are of what the link's reader will get.
    shared = links.decode(fragment)

    warnings = [t("share.unreadable", name=name) for r in rewriters for name in r.unreadable]
    if any(rewriter.has_masked for rewriter in rewriters):
        warnings.append(t("share.masked"))
    if _summaries(sheet, sheet.question) != _summaries(shared, sheet.question):
        warnings.append(t("share.differs"))
    preview: list[Node] = [el("p.pg-notice", warning) for warning in warnings]
    if not warnings:
        preview.append(el("p.pg-same", t("share.same")))
    preview.append(_contents(t, shared))
    if names := list(dict.fromkeys(name for r in rewriters for name in r.left_out)):
        listed = [el("code", name) for name in names[:_MAX_NAMED]]
        rest = t("and-more", count=len(names) - _MAX_NAMED) if names[_MAX_NAMED:] else None
        preview.append(el("p.pg-left-out", t("share.left-out"), listed, rest))
    return Share(fragment, preview)


def _masked(question: Question, rewriter: Rewriter) -> Question:
    """Made from the action, so that no text comes along from a field that is now hidden."""
    action = action_of(question)
    if action is None:
        return Question()
    bare = question_of(action)
    return question._replace(
        target=rewriter.text(bare.target),
        to=rewriter.text(bare.to),
        writes=rewriter.text(bare.writes),
        connects=rewriter.text(bare.connects),
    )


def _summaries(sheet: Sheet, question: Question) -> list[str]:
    surveys = [survey_setup(setup) for setup in sheet.setups]
    verdicts = [verdict for row in everyday_rows(surveys) for verdict in row.verdicts]
    verdicts += [explanation.verdict for explanation in explain_all(sheet, surveys, question)]
    return [verdict.summary for verdict in verdicts]


def _contents(t: Pen, sheet: Sheet) -> Element:
    parts: list[Node] = []
    for letter, setup in zip(SETUP_LETTERS, sheet.setups, strict=False):
        if len(sheet.setups) > 1:
            parts.append(el("h3", t("setup", letter=letter)))
        parts += _setup_contents(t, setup)
    if action := action_of(sheet.question):
        parts += _question_contents(t, action)
    return el("div.pg-contents", parts, tabindex=0, role="group", aria_label=t.plain("share.title"))


def _setup_contents(t: Pen, setup: Setup) -> list[Node]:
    parts: list[Node] = []
    for name, text in setup.files.items():
        parts += [el("p", el("code", name)), el("pre", text.rstrip())][: 2 if text else 1]
    fields = {name: getattr(setup, name) for name in ("command", "home", "project", "cwd")}
    for name, value in (fields | {"platform": PLATFORM_NAMES[setup.platform]}).items():
        if value:
            parts.append(el("p", t(f"field.{name}"), " ", el("code", value)))
    pairs = setup.links.items()
    return parts + [el("p", t("symbolic-link", link=link, target=to)) for link, to in pairs]


def _question_contents(t: Pen, action: Action) -> list[Element]:
    needs = {"writes": action.writes, "connects": action.connects}
    return [el("p", from_spans(action_spans(action, t.wording)))] + [
        el("p", t(f"field.{name}"), " ", el("code", " ".join(texts)))
        for name, texts in needs.items()
        if texts
    ]
