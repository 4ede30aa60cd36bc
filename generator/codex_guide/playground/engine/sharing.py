"""Make a share link, and the preview of what it holds and leaves out."""

from collections.abc import Collection
from typing import NamedTuple

from codex_guide.model.scenario import Action
from codex_guide.playground.engine import links
from codex_guide.playground.engine.allow_list import Rewriter
from codex_guide.playground.engine.consent import Consent, Line
from codex_guide.playground.engine.link_changes import Comparison, Trial, compare
from codex_guide.playground.engine.scenarios import action_of, question_of, survey_setup
from codex_guide.playground.engine.sheet import SETUP_LETTERS, Question, Setup, Sheet
from codex_guide.text.html import and_more
from codex_guide.text.nodes import Content, Element, Node, el, nodes
from codex_guide.text.wording import PLATFORM_NAMES, Wording

_MAX_NAMED = 20
_MAX_CHANGES = 3


class Share(NamedTuple):
    fragment: str
    preview: list[Node]


def share(sheet: Sheet, ticked: Collection[str], t: Wording) -> Share:
    """`ticked` has the `key` of each line of their own that the reader lets in."""
    consents = [Consent(letter, ticked) for letter in SETUP_LETTERS[: len(sheet.setups)]]
    setups = [
        Rewriter(survey_setup(setup).started_on, consent).setup(setup)
        for setup, consent in zip(sheet.setups, consents, strict=True)
    ]
    has_withheld = any(consent.has_withheld for consent in consents)
    # A claim's question is exact only for the claim's own setup.
    question = sheet.question._replace(exact=sheet.question.exact and not has_withheld)
    comparisons = []
    for index, own in enumerate(sheet.setups):
        comparison = compare(own, setups[index], sheet.question, question)
        comparisons.append(comparison)
        if own.partial or consents[index].has_withheld or not _is_same(comparison):
            setups[index] = setups[index]._replace(partial=True)
    asking = Consent("", ticked)
    fragment = links.encode(Sheet(tuple(setups), _admitted_question(t, question, asking)))

    lines = {line: is_in for one in (*consents, asking) for line, is_in in one.lines.items()}
    preview: Content = [
        _checklist(t, lines, is_comparison=len(setups) > 1),
        *(
            el("p.pg-notice", t("playground.share.unreadable", name=n))
            for c in consents
            for n in c.unreadable
        ),
        _effect(t, comparisons, has_withheld),
        el("h3", t("playground.share.contents"), id="pg-contents-title"),
        # Read back, so that the preview is of what the link's reader will get.
        _contents(t, links.decode(fragment)),
        _never_shared(t, consents),
    ]
    return Share(fragment, nodes(preview))


def _is_same(comparison: Comparison) -> bool:
    return comparison.has_same_policy and not comparison.changed


def _admitted_question(t: Wording, question: Question, consent: Consent) -> Question:
    """Made from the action, so that no text comes along from a field that is now hidden."""
    action = action_of(question)
    if action is None:
        return Question()
    text = "\n".join(map(_text_of, _question_contents(t, action)))
    if not consent.admits(text, is_known=False, field="question"):
        return Question()
    bare = question_of(action)
    return question._replace(
        target=bare.target, to=bare.to, writes=bare.writes, connects=bare.connects
    )


def _text_of(node: Node) -> str:
    return node if isinstance(node, str) else "".join(map(_text_of, node.children))


def _checklist(t: Wording, lines: dict[Line, bool], is_comparison: bool) -> list[Node]:
    if not lines:
        return []
    groups: dict[Line, list[Element]] = {}
    for line, is_in in lines.items():
        box = el("input", type="checkbox", value=line.key, checked=is_in, autocomplete="off")
        state = el("small", t("playground.share.line-in" if is_in else "playground.share.line-out"))
        row = el("label.pg-check", box, el("code", line.text), state)
        groups.setdefault(line._replace(text=""), []).append(row)
    fieldsets = []
    for place, rows in groups.items():
        letter = el("b.pg-letter", place.setup) if is_comparison and place.setup else None
        legend = el("legend", letter, place.file or t(f"playground.field.{place.field}"))
        fieldsets.append(el("fieldset", legend, rows))
    left_out = list(lines.values()).count(False)
    return [
        el("h3", t("playground.share.own-lines", count=left_out, total=len(lines))),
        el("p.pg-note", t("playground.share.own-lines.hint")),
        el("div.pg-checklist", fieldsets),
    ]


def _effect(t: Wording, comparisons: list[Comparison], has_withheld: bool) -> Element:
    """Green only if nothing was held back: a line can matter to an action that was not tried."""
    changes = [
        _change(t, trial, letter if len(comparisons) > 1 else "")
        for letter, comparison in zip(SETUP_LETTERS, comparisons, strict=False)
        for trial in comparison.changed
    ]
    tried = sum(comparison.tried for comparison in comparisons)
    if changes:
        listed = el(
            "ul.pg-changes", changes[:_MAX_CHANGES], and_more(t, changes, "li", _MAX_CHANGES)
        )
        return el("div.pg-notice", el("p", t("playground.share.differs")), listed)
    if has_withheld or not all(map(_is_same, comparisons)):
        return el("p.pg-notice", t("playground.share.may-differ", count=tried))
    return el("p.pg-same", t("playground.share.same", count=tried))


def _change(t: Wording, trial: Trial, letter: str) -> Element:
    here, there = t.verdict(trial.here), t.verdict(trial.in_link)
    return el(
        "li",
        el("b.pg-letter", letter) if letter else None,
        t.action(trial.action),
        el("span", t("playground.share.change", here=here, there=there)),
    )


def _never_shared(t: Wording, consents: list[Consent]) -> Element | None:
    names = list(dict.fromkeys(name for consent in consents for name in consent.never_shared))
    if not names:
        return None
    listed = [el("code", name) for name in names[:_MAX_NAMED]]
    rest = and_more(t, names, "span", _MAX_NAMED)
    return el("p.pg-left-out", t("playground.share.left-out"), listed, rest)


def _contents(t: Wording, sheet: Sheet) -> Element:
    parts: list[Node] = []
    for letter, setup in zip(SETUP_LETTERS, sheet.setups, strict=False):
        if len(sheet.setups) > 1:
            parts.append(el("h3", t("playground.setup", letter=letter)))
        parts += _setup_contents(t, setup)
    if action := action_of(sheet.question):
        parts += _question_contents(t, action)
    return el(
        "div.pg-contents", parts, tabindex=0, role="group", aria_labelledby="pg-contents-title"
    )


def _setup_contents(t: Wording, setup: Setup) -> list[Node]:
    parts: list[Node] = []
    for name, text in setup.files.items():
        parts.append(el("p", el("code", name)))
        if text:
            parts.append(el("pre", text.rstrip()))
    fields = {name: getattr(setup, name) for name in ("command", "home", "project", "cwd")}
    for name, value in (fields | {"platform": PLATFORM_NAMES[setup.platform]}).items():
        if value:
            parts.append(el("p", t(f"playground.field.{name}"), " ", el("code", value)))
    pairs = setup.links.items()
    return parts + [
        el("p", t("playground.symbolic-link", link=link, target=to)) for link, to in pairs
    ]


def _question_contents(t: Wording, action: Action) -> list[Element]:
    needs = {"writes": action.writes, "connects": action.connects}
    return [el("p", t.action(action))] + [
        el("p", t(f"playground.field.{name}"), " ", el("code", " ".join(texts)))
        for name, texts in needs.items()
        if texts
    ]
