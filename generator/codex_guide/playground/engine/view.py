"""Everything that the page shows about a sheet."""

import json
from typing import NamedTuple

from codex_guide.advice.actions import EVERYDAY_ACTIONS, Explanation, blind_spots, everyday_verdicts
from codex_guide.advice.check import find_all
from codex_guide.advice.survey import Survey
from codex_guide.playground.engine.explanation import explain, explanation_view, stop_view
from codex_guide.playground.engine.folders import likely_folders
from codex_guide.playground.engine.overview import Row, findings_view, policy_view, table_view
from codex_guide.playground.engine.pen import Mark, Pen
from codex_guide.playground.engine.scenarios import (
    action_of,
    file_places,
    question_of,
    survey_setup,
)
from codex_guide.playground.engine.sheet import Question, Setup, Sheet
from codex_guide.playground.engine.trust import trust_of
from codex_guide.playground.engine.unseen_disk import ready_for
from codex_guide.text.nodes import Node, el
from codex_guide.text.wording import PLATFORM_NAMES, Wording


class View(NamedTuple):
    # The content of each `data-slot` element of the page.
    slots: dict[str, list[Node]]
    # The rest is about the setup that is being edited.
    marks: list[Mark]
    trust: str
    # What the empty folder fields stand for.
    placeholders: dict[str, str]
    # For screen readers.
    announcement: str


def view_of(sheet: Sheet, active: int, t: Wording) -> View:
    surveys = [survey_setup(setup) for setup in sheet.setups]
    setup, survey = sheet.setups[active], surveys[active]
    machine = survey.machine
    pen = Pen(t, file_places(setup, machine))
    findings = find_all(survey)
    announcement = t("playground.updated", count=len(findings))
    explanation: list[Node] = []
    if explanations := explain_all(sheet, surveys, sheet.question):
        explanation = [explanation_view(pen, explanations, active)]
        announcement = t.verdict(explanations[active].verdict)
    elif survey.stop:
        explanation = [stop_view(pen, survey.stop)]
        announcement = t.verdict(survey.stop)
    guide_rows = _guide_rows(sheet, surveys)
    # A table that says "will not start" on every row adds nothing.
    has_answers = any(one.policy for one in surveys)
    is_partial = any(one.partial for one in sheet.setups)
    slots: dict[str, list[Node]] = {
        "partial": [el("p.pg-notice", t("playground.partial"))] if is_partial else [],
        "folders": _folders_view(t, setup, survey),
        "explanation": explanation,
        "findings": findings_view(pen, findings),
        "rows": table_view(t, guide_rows, "playground.guide-rows") if guide_rows else [],
        "table": table_view(t, everyday_rows(surveys), "explain.everyday") if has_answers else [],
        "policy": list(policy_view(pen, [one.policy for one in surveys], active)),
        "limits": _limits_view(t, setup, survey),
    }
    folders = {"home": machine.home, "project": machine.project, "cwd": machine.project}
    placeholders = {name: machine.show(path) for name, path in folders.items()}
    return View(slots, pen.marks, trust_of(survey), placeholders, str(announcement))


def everyday_rows(surveys: list[Survey]) -> list[Row]:
    columns = [dict(everyday_verdicts(ready_for(EVERYDAY_ACTIONS, one))) for one in surveys]
    return [
        Row(question_of(action), action, [column[action] for column in columns])
        for action in EVERYDAY_ACTIONS
        if all(action in column for column in columns)
    ]


def explain_all(sheet: Sheet, surveys: list[Survey], question: Question) -> list[Explanation]:
    """One for each setup; none while the question is incomplete."""
    action = action_of(question)
    pairs = zip(sheet.setups, surveys, strict=True)
    return [explain(setup, survey, question, action) for setup, survey in pairs] if action else []


def _guide_rows(sheet: Sheet, surveys: list[Survey]) -> list[Row]:
    return [
        Row(question, explanations[0].action, [one.verdict for one in explanations])
        for question in sheet.rows
        if (explanations := explain_all(sheet, surveys, question))
    ]


def _folders_view(t: Wording, setup: Setup, survey: Survey) -> list[Node]:
    offers = likely_folders(setup, survey.policy) if survey.policy else []
    if not offers:
        return []
    choices = [(one.project, one) for one in offers]
    choices.append((str(t("playground.another-folder")), offers[0]._replace(project="")))
    buttons = [
        el("button.pg-button", text, type="button", data_folders=json.dumps(folders._asdict()))
        for text, folders in choices
    ]
    question = t("playground.other-folders", project=survey.machine.show(survey.machine.project))
    return [el("div.pg-notice", el("p", question), el("p.pg-buttons", buttons))]


def _limits_view(t: Wording, setup: Setup, survey: Survey) -> list[Node]:
    machine = survey.machine
    assumed = t(
        "playground.assumed",
        platform=PLATFORM_NAMES[setup.platform],
        home=machine.show(machine.home),
        cwd=machine.show(survey.started_on.cwd),
    )
    links = [
        t("playground.symbolic-link", link=link, target=target)
        for link, target in setup.links.items()
    ]
    lines = [assumed, t("playground.assumed-paths"), *links, *map(t.message, blind_spots(survey))]
    return [el("h2", t("explain.scope")), el("ul.pg-limits", [el("li", line) for line in lines])]
