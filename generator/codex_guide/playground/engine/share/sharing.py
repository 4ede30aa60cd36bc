"""Make a share link, and the preview of what it holds and leaves out."""

from collections.abc import Collection, Iterator

from codex_guide.model.scenario import Action
from codex_guide.playground.engine.scenarios import action_of, question_of, start_form
from codex_guide.playground.engine.share import links
from codex_guide.playground.engine.share.allow_list import Rewriter
from codex_guide.playground.engine.share.consent import Consent, OwnText
from codex_guide.playground.engine.share.link_changes import LinkComparison, compare
from codex_guide.playground.engine.sheet import SETUP_LETTERS, Question, Sheet
from codex_guide.report.html import and_more
from codex_guide.report.nodes import Content, Element, Node, el, nodes
from codex_guide.report.wording import PLATFORM_NAMES, Wording

_MAX_NAMED = 20
_MAX_CHANGES = 3


def share(sheet: Sheet, ticked: Collection[str], t: Wording) -> tuple[str, list[Node]]:
    """The link's fragment and its preview. `ticked` has the `key` of each line that is let in."""
    consents = [Consent(letter, ticked) for letter in SETUP_LETTERS[: len(sheet.setups)]]
    rewritten = [
        Rewriter(start_form(setup).started_on, consent).setup(setup)
        for setup, consent in zip(sheet.setups, consents, strict=True)
    ]
    has_withheld = any(consent.has_withheld for consent in consents)
    # A claim's question is exact only for the claim's own setup.
    question = sheet.question._replace(exact=sheet.question.exact and not has_withheld)
    setups, comparisons = [], []
    for own, shared, consent in zip(sheet.setups, rewritten, consents, strict=True):
        comparison = compare(own, shared, sheet.question, question)
        comparisons.append(comparison)
        is_partial = own.partial or consent.has_withheld or not comparison.is_same
        setups.append(shared._replace(partial=is_partial))
    asking = Consent("", ticked)
    fragment = links.encode(Sheet(tuple(setups), _admitted_question(t, question, asking)))

    lines = {line: is_in for one in (*consents, asking) for line, is_in in one.lines.items()}
    unreadable = [name for consent in consents for name in consent.unreadable]
    # Read back, so that the preview is of what the link's reader will get.
    contents = _contents(t, links.decode(fragment))
    title = "pg-contents-title"
    preview: Content = [
        _checklist(t, lines, is_comparison=len(setups) > 1),
        (el("p.pg-notice", t("playground.share.unreadable", name=name)) for name in unreadable),
        _effect(t, comparisons, has_withheld),
        el("h3", t("playground.share.contents"), id=title),
        el("div.pg-contents", contents, tabindex=0, role="group", aria_labelledby=title),
        _never_shared(t, consents),
    ]
    return fragment, nodes(preview)


def _admitted_question(t: Wording, question: Question, consent: Consent) -> Question:
    """Return the question for the link, or an empty one unless the reader has ticked it."""
    # It is made from the action, so that no text comes along from a field that is now hidden.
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


def _checklist(t: Wording, lines: dict[OwnText, bool], is_comparison: bool) -> list[Node]:
    if not lines:
        return []
    groups: dict[OwnText, list[Element]] = {}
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


def _effect(t: Wording, comparisons: list[LinkComparison], has_withheld: bool) -> Element:
    """Say whether the link gives the same answers as the reader's setup."""
    # It says "same" only if nothing was held back: a line can matter to an action not tried.
    changes = []
    for letter, comparison in zip(SETUP_LETTERS, comparisons, strict=False):
        whose = el("b.pg-letter", letter) if len(comparisons) > 1 else None
        for action, (here, there) in comparison.changed.items():
            change = t("playground.share.change", here=t.verdict(here), there=t.verdict(there))
            changes.append(el("li", whose, t.action(action), el("span", change)))
    if changes:
        rest = and_more(t, changes, "li", _MAX_CHANGES)
        listed = el("ul.pg-changes", changes[:_MAX_CHANGES], rest)
        return el("div.pg-notice", el("p", t("playground.share.differs")), listed)
    tried = sum(comparison.tried for comparison in comparisons)
    if has_withheld or not all(comparison.is_same for comparison in comparisons):
        return el("p.pg-notice", t("playground.share.may-differ", count=tried))
    return el("p.pg-same", t("playground.share.same", count=tried))


def _never_shared(t: Wording, consents: list[Consent]) -> Element | None:
    names = list(dict.fromkeys(name for consent in consents for name in consent.never_shared))
    if not names:
        return None
    listed = [el("code", name) for name in names[:_MAX_NAMED]]
    rest = and_more(t, names, "span", _MAX_NAMED)
    return el("p.pg-left-out", t("playground.share.left-out"), listed, rest)


def _contents(t: Wording, sheet: Sheet) -> Iterator[Element]:
    for letter, setup in zip(SETUP_LETTERS, sheet.setups, strict=False):
        if len(sheet.setups) > 1:
            yield el("h3", t("playground.setup", letter=letter))
        for name, text in setup.files.items():
            yield el("p", el("code", name))
            if text:
                yield el("pre", text.rstrip())
        yield from _fields(t, command=setup.command, home=setup.home, project=setup.project)
        yield from _fields(t, cwd=setup.cwd, platform=PLATFORM_NAMES[setup.platform])
        for link, target in setup.links.items():
            yield el("p", t("playground.symbolic-link", link=link, target=target))
    if action := action_of(sheet.question):
        yield from _question_contents(t, action)


def _question_contents(t: Wording, action: Action) -> Iterator[Element]:
    yield el("p", t.action(action))
    yield from _fields(t, writes=" ".join(action.writes), connects=" ".join(action.connects))


def _fields(t: Wording, **texts: str) -> Iterator[Element]:
    for name, text in texts.items():
        if text:
            yield el("p", t(f"playground.field.{name}"), " ", el("code", text))
