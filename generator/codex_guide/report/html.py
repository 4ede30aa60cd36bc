"""Lay blocks out as markup for the playground. Each place is a button that goes to its line."""

from collections.abc import Iterable, Mapping, Sized
from typing import NamedTuple

from codex_guide.model.release.options import ALIASES, OPTIONS
from codex_guide.model.verdict import Location, Verdict
from codex_guide.report import tree
from codex_guide.report.nodes import Content, Element, el
from codex_guide.report.wording import SHOWN_LENGTH, Phrase, Wording, shortened

MAX_STEPS = 60
# Of any other list. The markup says how many more there are.
MAX_SHOWN = 30


class Mark(NamedTuple):
    """A line to colour in the editor."""

    file: str
    line: int
    kind: str


class HtmlRenderer:
    def __init__(self, t: Wording, places: Mapping[str, str]) -> None:
        """`places` gives the form's name for each file that a `Location` can name."""
        self.t = t
        self.marks: list[Mark] = []
        self._places = places

    def link(self, page: str, text: Phrase) -> Element:
        """A link opens a new tab, since the reader's text is kept nowhere else."""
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

    def show(self, block: tree.Block) -> Content:
        match block:
            case tree.Paragraph(text):
                return el("p", text)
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
            case tree.Entry():
                return self._way(block) if block.is_way else self._finding(block)
            case tree.Settings(title, groups):
                values = [(name, [*map(self._value, own)]) for name, own in groups]
                return [el("h2", title), settings_list(self.t, values)]
            case tree.DeadKeys(title, keys):
                items = [
                    el("li", _struck(key, why.text, self.place(why.place, "dead")))
                    for key, why in keys[:MAX_SHOWN]
                ]
                return [el("h3", title), el("ul.pg-dead", items, and_more(self.t, keys))]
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

    def _finding(self, entry: tree.Entry) -> Element:
        severity = entry.severity
        title = [el("span.pg-severity", self.t(f"severity.{severity}")), el("b", entry.title)]
        return el(
            f"li.pg-finding.pg-finding--{severity}",
            el("p", title, " ", self.place(entry.place, severity)),
            [el("p", line.text) for line in entry.lines],
            self._fix(entry),
            self._button_to_flags(entry),
            data_code=entry.code,
        )

    def _way(self, entry: tree.Entry) -> Element:
        steps = [el("li", line.text, " ", self.place(line.place)) for line in entry.lines]
        return el(
            "li.pg-finding.pg-finding--warning",
            el("p", el("b", entry.title)),
            el("ol.pg-chain", steps),
            self._fix(entry),
            data_way=entry.code,
        )

    def _fix(self, entry: tree.Entry) -> Element:
        more = self.link(entry.page, self.t("playground.read-more"))
        return el("p", el("b", self.t("findings.fix")), " ", entry.fix, " ", more)

    def _button_to_flags(self, entry: tree.Entry) -> Element | None:
        """A fix may be a flag of Codex's, whose field is folded away."""
        spans = entry.fix.spans if entry.fix else ()
        names_flag = any(is_code and _is_flag(text) for text, is_code in spans)
        is_at_flag = entry.place and entry.place.file.startswith("-")
        if not (names_flag or is_at_flag):
            return None
        label = self.t("playground.command.edit")
        return el("p", el("button.pg-button", label, type="button", data_edit_command=True))

    def _value(self, value: tree.SettingValue) -> Element:
        source = self.place(value.place) or el("span.pg-place", self.t("policy.default"))
        why = self.t("playground.overridden")
        losers = [el("small", _struck(text, why, self.place(at))) for text, at in value.overrode]
        return el("dd", el("code", value.text), " ", source, losers)


def settings_list(t: Wording, groups: Iterable[tuple[Phrase, list[Element]]]) -> Element:
    items = [
        el("div", el("dt", name), values[:MAX_SHOWN], and_more(t, values, "dd"))
        for name, values in groups
    ]
    return el("dl.pg-policy", items)


def badge(t: Wording, verdict: Verdict) -> Element:
    style = f"span.verdict.verdict--{verdict.tone}"
    return el(style, t.verdict(verdict), data_summary=verdict.word)


def and_more(t: Wording, items: Sized, tag: str = "li", limit: int = MAX_SHOWN) -> Element | None:
    """Return what ends a list of which only `limit` items are shown."""
    rest = len(items) - limit
    return el(tag, t("playground.and-more", count=rest)) if rest > 0 else None


def _is_flag(code: str) -> bool:
    name = code.partition(" ")[0]
    return ALIASES.get(name, name) in OPTIONS


def _struck(text: str, why: Phrase, place: Element | None) -> Content:
    return [el("s", el("code", text)), " ", why, " ", place]
