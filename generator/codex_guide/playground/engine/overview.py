"""What a setup comes to: the table of actions, the findings and the effective policy."""

import json
from collections import Counter
from typing import NamedTuple

from codex_guide.advice.changes import change
from codex_guide.advice.dead_keys import DeadKey, dead_keys
from codex_guide.advice.effective import Fact, effective_policy
from codex_guide.advice.records import Finding, message
from codex_guide.model.fields import record_data
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Verdict
from codex_guide.playground.engine.explanation import SETUP_LETTERS
from codex_guide.playground.engine.nodes import Content, Element, Node, el, from_spans
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.sheet import Question
from codex_guide.text.action_words import action_spans

# Of findings, and of the values of one setting. The page says how many more there are.
MAX_SHOWN = 30


class Row(NamedTuple):
    question: Question
    action: Action
    # One for each setup.
    verdicts: list[Verdict]


def table_view(t: Pen, rows: list[Row], caption: str) -> list[Node]:
    is_comparison = len(rows[0].verdicts) > 1
    changes = [change(row.verdicts[0], row.verdicts[-1]) for row in rows]
    results = [*SETUP_LETTERS, t.plain("change")] if is_comparison else [t.plain("result")]
    headings = [t.plain("action"), *results]
    lines = [
        el("tr", _row_heading(t, row), _cells(t, row), _change(t, kind) if is_comparison else None)
        for row, kind in zip(rows, changes, strict=True)
    ]
    table = el(
        "table.pg-table.pg-table--compare" if is_comparison else "table.pg-table",
        el("thead", el("tr", [el("th", heading, scope="col") for heading in headings])),
        el("tbody", lines),
    )
    counts = Counter(changes)
    tally = t("tally", looser=counts["looser"], tighter=counts["tighter"]) if is_comparison else []
    return [el("h2", t(caption)), el("p.pg-note", tally or t("table-hint")), table]


def _row_heading(t: Pen, row: Row) -> Element:
    words = from_spans(action_spans(row.action, t.wording))
    question = json.dumps(record_data(row.question, whole=False))
    return el("th", el("button", words, type="button", data_question=question), scope="row")


def _cells(t: Pen, row: Row) -> list[Element]:
    pairs = zip(SETUP_LETTERS, row.verdicts, strict=False)
    return [el("td", t.verdict(verdict), data_letter=letter) for letter, verdict in pairs]


def _change(t: Pen, kind: str) -> Element:
    key = "verdict.unknown" if kind == "unknown" else f"site.change.{kind}"
    return el(f"td.pg-change.pg-change--{kind}", t.wording.text(key))


def findings_view(t: Pen, findings: list[Finding]) -> list[Node]:
    if not findings:
        return []
    items = [_finding(t, finding) for finding in findings[:MAX_SHOWN]]
    heading = el("h2", t("findings", count=len(findings)))
    return [heading, el("ul.pg-findings", items, _rest(t, len(findings), "li"))]


def _finding(t: Pen, finding: Finding) -> Element:
    severity = el("span.pg-severity", t.wording.text(f"severity.{finding.severity}"))
    place = t.place(finding.location, finding.severity)
    return el(
        f"li.pg-finding.pg-finding--{finding.severity}",
        el("p", severity, el("b", t.message(finding.title)), " ", place),
        el("p", t.message(finding.cause)),
        el("p", el("b", t("fix")), " ", t.message(finding.fix), " ", t.link(finding.page)),
        data_code=finding.code,
    )


def policy_view(t: Pen, policies: list[Policy | None], active: int) -> list[Node]:
    policy = policies[active]
    if policy is None:
        return []
    facts = effective_policy(policy)
    heading = t("policy") if len(policies) == 1 else t("policy-of", letter=SETUP_LETTERS[active])
    nodes: list[Node] = []
    if len(policies) > 1 and all(policies):
        nodes += _differences(t, [effective_policy(one) for one in policies if one])
    entries = [(name, [_value(t, fact) for fact in own]) for name, own in _by_name(facts).items()]
    nodes += [el("h2", heading), _definitions(t, entries)]
    if dead := dead_keys(policy):
        items = [_dead_key(t, key) for key in dead[:MAX_SHOWN]]
        nodes += [el("h3", t("dead")), el("ul.pg-dead", items, _rest(t, len(dead), "li"))]
    return nodes


def _dead_key(t: Pen, dead: DeadKey) -> Element:
    place = t.place(dead.location, "dead")
    return el("li", el("s", el("code", dead.key)), " ", t.message(dead.why), " ", place)


def _differences(t: Pen, facts: list[list[Fact]]) -> list[Node]:
    """The table shows only its own actions. This shows the rest, such as one more writable root."""
    values = [dict.fromkeys((fact.name, fact.value.text) for fact in own) for own in facts]
    entries: dict[str, list[Content]] = {}
    for letter, own, other in zip(SETUP_LETTERS, values, values[::-1], strict=True):
        for name, text in (value for value in own if value not in other):
            entries.setdefault(name, []).append([el("b.pg-letter", letter), el("code", text)])
    body = _definitions(t, list(entries.items())) if entries else el("p", t("no-differences"))
    return [el("h2", t("differences")), body]


def _by_name(facts: list[Fact]) -> dict[str, list[Fact]]:
    named: dict[str, list[Fact]] = {}
    for fact in facts:
        named.setdefault(fact.name, []).append(fact)
    return named


def _value(t: Pen, fact: Fact) -> Content:
    source = t.place(fact.value.location) or el("span.pg-place", t("default"))
    overridden = [
        el("small", el("s", el("code", old.text)), " ", t("overridden"), " ", t.place(old.location))
        for old in fact.overrode
    ]
    return [el("code", fact.value.text), " ", source, *overridden]


def _definitions(t: Pen, entries: list[tuple[str, list[Content]]]) -> Element:
    groups = [
        el(
            "div",
            el("dt", t.message(message(f"policy.{name}"))),
            [el("dd", value) for value in values[:MAX_SHOWN]],
            _rest(t, len(values), "dd"),
        )
        for name, values in entries
    ]
    return el("dl.pg-policy", groups)


def _rest(t: Pen, count: int, tag: str) -> Element | None:
    return el(tag, t("and-more", count=count - MAX_SHOWN)) if count > MAX_SHOWN else None
