"""Answers, findings and settings as markup. Each place is a button that goes to its line."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import NamedTuple

from codex_guide.advice.actions import Explanation
from codex_guide.advice.audit.audit import Audit
from codex_guide.advice.audit.ways import Way
from codex_guide.advice.dead_keys import DeadKey, dead_keys
from codex_guide.advice.effective import Fact, effective_policy
from codex_guide.advice.records import Finding
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.policy.policy import Policy
from codex_guide.model.release.options import ALIASES, OPTIONS
from codex_guide.model.verdict import Location, Verdict
from codex_guide.playground.engine.nodes import Content, Element, Node, el
from codex_guide.playground.engine.sheet import SETUP_LETTERS
from codex_guide.text import answers, tree
from codex_guide.text.wording import SHOWN_LENGTH, Phrase, Wording, shortened

MAX_STEPS = 60
# Of any other list. The markup says how many more there are.
MAX_SHOWN = 30


class Mark(NamedTuple):
    """A line to colour in the editor."""

    file: str
    line: int
    kind: str


class Pen:
    def __init__(self, t: Wording, places: Mapping[str, str]) -> None:
        """`places` gives the form's name for each file that a `Location` can name."""
        self.t = t
        self.marks: list[Mark] = []
        self._places = places

    def link(self, page: str, text: Phrase) -> Element:
        """In a new tab, since the reader's text is kept nowhere else."""
        file, hash_sign, anchor = page.partition("#")
        address = f"../{file.removesuffix('.md')}/{hash_sign}{anchor}"
        return el("a.pg-more", text, href=address, target="_blank")

    def place(self, location: Location | None, mark: str = "") -> Element | None:
        """`mark` says what the line is to the answer: `decides`, `step`, `dead` or a severity."""
        if location is None:
            return None
        name = self._places.get(location.file)
        if name is None:
            return el("code.pg-place", str(location))
        if mark and location.line:
            self.marks.append(Mark(name, location.line, mark))
        text = str(location._replace(file=name.removeprefix("~/.codex/")))
        return el("button.pg-place", text, type="button", data_file=name, data_line=location.line)

    def show(self, block: tree.Block) -> Element | None:
        match block:
            case tree.Steps(_, lines):
                return self._steps(lines)
            case tree.Note(text):
                return el("p.pg-note", text)
            case tree.Excerpt(before, culprit, after, why):
                if len(before) > SHOWN_LENGTH:
                    before = "…" + before[-SHOWN_LENGTH:]
                script = el("code", before, el("mark", shortened(culprit)), shortened(after))
                more = self.link(why.page, self.t("playground.read-more"))
                return el("p.pg-obstacle", script, el("span", why.text, " ", more))
        # The box is too narrow for a grid. The steps name the part of a script that decides.
        return None

    def _steps(self, lines: list[tree.Line]) -> Element:
        """The last step decides. If it rests on a default, the last setting before it does."""
        shown = lines[-MAX_STEPS:]
        deciding = next((line for line in reversed(shown) if line.place), None)
        items = []
        for line in shown:
            mark = "decides" if line is deciding else "step"
            items.append(el("li", line.text, " ", self.place(line.place, mark)))
        more = self.link(shown[-1].page, self.t("playground.read-why"))
        return el("div", el("ol.pg-steps", items, start=len(lines) - len(shown) + 1), el("p", more))

    def explanation(self, explanations: list[Explanation], active: int) -> Element:
        """Each setup's verdict, and the steps of the one that is being edited."""
        t, shown = self.t, explanations[active]
        badges = [badge(t, explanation.verdict) for explanation in explanations]
        whose = None
        if len(badges) > 1:
            pairs = zip(SETUP_LETTERS, badges, strict=True)
            badges = [el("span", el("b.pg-letter", letter), one) for letter, one in pairs]
            whose = el("p", t("playground.steps-of", letter=SETUP_LETTERS[active]))
        asked = t.action(shown.action._replace(command=shortened(shown.action.command)))
        blocks = map(self.show, answers.explained(t, shown))
        return _box(shown.verdict, badges, el("p.pg-asked", asked), whose, blocks)

    def stop(self, verdict: Verdict) -> Element:
        return _box(verdict, badge(self.t, verdict), map(self.show, answers.why(self.t, verdict)))

    def findings(self, findings: list[Finding]) -> Iterator[Node]:
        if findings:
            yield el("h2", self.t("playground.findings", count=len(findings)))
            items = map(self._finding, findings[:MAX_SHOWN])
            yield el("ul.pg-findings", items, and_more(self.t, findings))

    def ways(self, found: Audit) -> Iterator[Node]:
        t = self.t
        yield el("h2", t("audit.title"))
        for folder in found.assumed_trust:
            yield el("p.pg-note", t("audit.if-trusted", folder=folder))
        items = map(self._way, found.ways[:MAX_SHOWN])
        yield el("ul.pg-findings", items, and_more(t, found.ways))
        limits = t("audit.limits", release=CODEX_RELEASE)
        yield el("p.pg-note", answers.audit_summary(t, found.ways), " ", limits)

    def _way(self, found: Way) -> Element:
        t = self.t
        lines = answers.chain(t, found)
        more = self.link(found.page, t("playground.read-more"))
        return el(
            "li.pg-finding.pg-finding--warning",
            el("p", el("b", t.message(found.title))),
            el("ol.pg-chain", [el("li", line.text, " ", self.place(line.place)) for line in lines]),
            el("p", el("b", t("findings.fix")), " ", t.message(found.fix), " ", more),
            data_way=found.code,
        )

    def policy(self, policies: list[Policy | None], active: int) -> Iterator[Node]:
        t, policy = self.t, policies[active]
        if policy is None:
            return
        if len(policies) > 1 and all(policies):
            yield el("h2", t("playground.differences"))
            yield self._differences([effective_policy(one) for one in policies if one])
        heading = "playground.policy-of" if len(policies) > 1 else "explain.policy"
        yield el("h2", t(heading, letter=SETUP_LETTERS[active]))
        yield self._settings((fact.name, self._fact(fact)) for fact in effective_policy(policy))
        if dead := dead_keys(policy):
            yield el("h3", t("explain.dead-keys"))
            yield el("ul.pg-dead", map(self._dead_key, dead[:MAX_SHOWN]), and_more(t, dead))

    def _finding(self, finding: Finding) -> Element:
        t, severity = self.t, finding.severity
        title = [
            el("span.pg-severity", t(f"severity.{severity}")),
            el("b", t.message(finding.title)),
        ]
        more = self.link(finding.page, t("playground.read-more"))
        return el(
            f"li.pg-finding.pg-finding--{severity}",
            el("p", title, " ", self.place(finding.location, severity)),
            el("p", t.message(finding.cause)),
            el("p", el("b", t("findings.fix")), " ", t.message(finding.fix), " ", more),
            self._way_to_flags(finding),
            data_code=finding.code,
        )

    def _way_to_flags(self, finding: Finding) -> Element | None:
        """A fix may be a flag of Codex's, whose field is folded away."""
        spans = self.t.message(finding.fix).spans
        names_flag = any(is_code and _is_flag(text) for text, is_code in spans)
        is_at_flag = finding.location and finding.location.file.startswith("-")
        if not (names_flag or is_at_flag):
            return None
        label = self.t("playground.command.edit")
        return el("p", el("button.pg-button", label, type="button", data_edit_command=True))

    def _differences(self, facts: list[list[Fact]]) -> Element:
        """What the table of actions may not show, such as one more writable root."""
        values = [dict.fromkeys((fact.name, fact.value.text) for fact in own) for own in facts]
        unshared = [
            (name, el("dd", el("b.pg-letter", letter), el("code", text)))
            for letter, own, other in zip(SETUP_LETTERS, values, reversed(values), strict=True)
            for name, text in own
            if (name, text) not in other
        ]
        return (
            self._settings(unshared) if unshared else el("p", self.t("playground.no-differences"))
        )

    def _settings(self, values: Iterable[tuple[str, Element]]) -> Element:
        groups = [
            el("div", el("dt", name), own[:MAX_SHOWN], and_more(self.t, own, "dd"))
            for name, own in answers.by_setting(self.t, values)
        ]
        return el("dl.pg-policy", groups)

    def _fact(self, fact: Fact) -> Element:
        source = self.place(fact.value.location) or el("span.pg-place", self.t("policy.default"))
        why = self.t("playground.overridden")
        losers = [el("small", _struck(text, why, self.place(at))) for text, at in fact.overrode]
        return el("dd", el("code", fact.value.text), " ", source, losers)

    def _dead_key(self, dead: DeadKey) -> Element:
        place = self.place(dead.location, "dead")
        return el("li", _struck(dead.key, self.t.message(dead.why), place))


def badge(t: Wording, verdict: Verdict) -> Element:
    style = f"span.verdict.verdict--{verdict.tone}"
    return el(style, t.verdict(verdict), data_summary=verdict.word)


def and_more(t: Wording, items: Sized, tag: str = "li", limit: int = MAX_SHOWN) -> Element | None:
    """What ends a list of which only `limit` items are shown."""
    rest = len(items) - limit
    return el(tag, t("playground.and-more", count=rest)) if rest > 0 else None


def _is_flag(code: str) -> bool:
    name = code.partition(" ")[0]
    return ALIASES.get(name, name) in OPTIONS


def _box(verdict: Verdict, badges: Content, *rest: Content) -> Element:
    style = f"div.pg-explanation.pg-explanation--{verdict.tone}"
    return el(style, el("p.pg-verdicts", badges), rest)


def _struck(text: str, why: Phrase, place: Element | None) -> Content:
    return [el("s", el("code", text)), " ", why, " ", place]
