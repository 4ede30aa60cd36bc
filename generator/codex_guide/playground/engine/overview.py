"""What a setup comes to: the table of actions, the findings and the effective policy."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from codex_guide.advice.changes import change
from codex_guide.advice.dead_keys import dead_keys
from codex_guide.advice.effective import Fact, effective_policy
from codex_guide.advice.records import Finding
from codex_guide.model.fields import record_data
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.explanation import badge
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.sheet import SETUP_LETTERS, Question
from codex_guide.text import answers
from codex_guide.text.nodes import Content, Element, Node, el
from codex_guide.text.wording import Wording


class Row(NamedTuple):
    question: Question
    action: Action
    # One for each setup.
    verdicts: list[Verdict]


def table_view(t: Wording, rows: list[Row], caption: str) -> list[Node]:
    style, hint = "table.pg-table", t("playground.table-hint")
    results: list[Content] = [t("playground.result")]
    if len(rows[0].verdicts) > 1:
        counts = Counter(change(*row.verdicts) for row in rows)
        style += ".pg-table--compare"
        hint = t("playground.tally", looser=counts["looser"], tighter=counts["tighter"])
        results = [*SETUP_LETTERS, t("playground.change")]
    headings = [el("th", text, scope="col") for text in (t("playground.action"), *results)]
    lines = [el("tr", _cells(t, row)) for row in rows]
    table = el(style, el("thead", el("tr", headings)), el("tbody", lines))
    return [el("h2", t(caption)), el("p.pg-note", hint), table]


def _cells(t: Wording, row: Row) -> Iterator[Element]:
    question = json.dumps(record_data(row.question, whole=False))
    button = el("button", t.action(row.action), type="button", data_question=question)
    yield el("th", button, scope="row")
    for letter, verdict in zip(SETUP_LETTERS, row.verdicts, strict=False):
        yield el("td", badge(t, verdict), data_letter=letter)
    if len(row.verdicts) > 1:
        kind = change(*row.verdicts)
        key = "verdict.unknown" if kind == "unknown" else f"site.change.{kind}"
        yield el(f"td.pg-change.pg-change--{kind}", t(key))


def findings_view(pen: Pen, findings: list[Finding]) -> list[Node]:
    heading = el("h2", pen.t("playground.findings", count=len(findings)))
    return [heading, pen.show(answers.cards(pen.t, findings))] if findings else []


def policy_view(pen: Pen, policies: list[Policy | None], active: int) -> Iterator[Node]:
    t, policy = pen.t, policies[active]
    if policy is None:
        return
    if len(policies) > 1 and all(policies):
        yield el("h2", t("playground.differences"))
        yield _differences(pen, [effective_policy(one) for one in policies if one])
    heading = "playground.policy-of" if len(policies) > 1 else "explain.policy"
    yield el("h2", t(heading, letter=SETUP_LETTERS[active]))
    yield pen.show(answers.settings(t, effective_policy(policy)))
    if dead := dead_keys(policy):
        yield el("h3", t("explain.dead-keys"))
        yield pen.show(answers.struck(t, dead))


def _differences(pen: Pen, facts: list[list[Fact]]) -> Element:
    """The table shows only its own actions. This shows the rest, such as one more writable root."""
    values = [dict.fromkeys((fact.name, fact.value.text) for fact in own) for own in facts]
    named: dict[str, list[Content]] = {}
    for letter, own, other in zip(SETUP_LETTERS, values, reversed(values), strict=True):
        for name, text in (value for value in own if value not in other):
            named.setdefault(name, []).append([el("b.pg-letter", letter), el("code", text)])
    if not named:
        return el("p", pen.t("playground.no-differences"))
    return pen.definitions((pen.t(f"policy.{name}"), shown) for name, shown in named.items())
