"""An answer's blocks as markup, for pages and the playground. `answers.css` has the styles."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sized

from codex_guide.advice.effective import Fact
from codex_guide.model.verdict import Location
from codex_guide.text import tree
from codex_guide.text.nodes import Content, Element, el
from codex_guide.text.wording import Phrase, Wording

# Of any one list. The markup says how many more there are.
MAX_SHOWN = 30
# Characters shown of a command, and on each side of the part of it that is at fault.
_CONTEXT = 80


def cut(text: str) -> str:
    return text[:_CONTEXT] + "…" if len(text) > _CONTEXT else text


def and_more(t: Wording, items: Sized, tag: str = "li", limit: int = MAX_SHOWN) -> Element | None:
    """What ends a list of which only `limit` items are shown."""
    rest = len(items) - limit
    return el(tag, t("playground.and-more", count=rest)) if rest > 0 else None


class HtmlRenderer(ABC):
    def __init__(self, t: Wording) -> None:
        self.t = t

    @abstractmethod
    def link(self, page: str, text: Phrase) -> Element:
        """To a page of the guide."""

    @abstractmethod
    def place(self, location: Location | None, mark: str = "") -> Element | None:
        """`mark` says what the line is to the answer: `decides`, `step`, `dead` or a severity."""

    @abstractmethod
    def steps(self, lines: list[tree.Line]) -> Element: ...

    def show(self, block: tree.Block) -> Element:
        match block:
            case tree.Steps(_, lines):
                return self.steps(lines)
            case tree.Note(text):
                return el("p.pg-note", text)
            case tree.Excerpt():
                return self._excerpt(block)
            case tree.Grid(title, rows):
                return el("table.pg-table", el("caption", title), map(self._row, rows))
            case tree.Cards(cards):
                items = map(self._card, cards[:MAX_SHOWN])
                return el("ul.pg-findings", items, and_more(self.t, cards))
            case tree.Settings(entries):
                return self.definitions((name, [*map(self._fact, own)]) for name, own in entries)
            case tree.Struck(entries):
                keys = (self._struck(key, why) for key, why in entries[:MAX_SHOWN])
                return el("ul.pg-dead", keys, and_more(self.t, entries))

    def definitions(self, entries: Iterable[tuple[Phrase, list[Content]]]) -> Element:
        groups = []
        for name, values in entries:
            shown = [el("dd", value) for value in values[:MAX_SHOWN]]
            groups.append(el("div", el("dt", name), shown, and_more(self.t, values, "dd")))
        return el("dl.pg-policy", groups)

    def _more(self, line: tree.Line) -> Element:
        return self.link(line.page, self.t("playground.read-more"))

    def _excerpt(self, excerpt: tree.Excerpt) -> Element:
        before, culprit, after, why = excerpt
        if len(before) > _CONTEXT:
            before = "…" + before[-_CONTEXT:]
        script = el("code", before, el("mark", cut(culprit)), cut(after))
        return el("p.pg-obstacle", script, el("span", why.text, " ", self._more(why)))

    def _row(self, cells: Iterable[tree.Cell]) -> Element:
        return el("tr", (el("td", self.place(c) if isinstance(c, Location) else c) for c in cells))

    def _card(self, card: tree.Card) -> Element:
        severity = el("span.pg-severity", card.severity_name)
        place = self.place(card.title.place, card.severity)
        return el(
            f"li.pg-finding.pg-finding--{card.severity}",
            el("p", severity, el("b", card.title.text), " ", place),
            el("p", card.cause),
            el("p", el("b", self.t("findings.fix")), " ", card.fix, " ", self._more(card.title)),
            data_code=card.code,
        )

    def _fact(self, fact: Fact) -> Content:
        source = self.place(fact.value.location) or el("span.pg-place", self.t("policy.default"))
        word = self.t("playground.overridden")
        losers = [
            el("small", self._crossed_out(text, word, place)) for text, place in fact.overrode
        ]
        return [el("code", fact.value.text), " ", source, losers]

    def _struck(self, key: str, why: tree.Line) -> Element:
        return el("li", self._crossed_out(key, why.text, why.place, "dead"))

    def _crossed_out(
        self, text: str, why: Phrase, place: Location | None, mark: str = ""
    ) -> Content:
        return [el("s", el("code", text)), " ", why, " ", self.place(place, mark)]
