"""An answer's blocks as markup, for pages and the playground. `answers.css` has the styles."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sized

from codex_guide.model.verdict import Location
from codex_guide.text import tree
from codex_guide.text.nodes import Element, el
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

    def _excerpt(self, excerpt: tree.Excerpt) -> Element:
        before, culprit, after, why = excerpt
        if len(before) > _CONTEXT:
            before = "…" + before[-_CONTEXT:]
        script = el("code", before, el("mark", cut(culprit)), cut(after))
        more = self.link(why.page, self.t("playground.read-more"))
        return el("p.pg-obstacle", script, el("span", why.text, " ", more))

    def _row(self, cells: Iterable[tree.Cell]) -> Element:
        return el("tr", (el("td", self.place(c) if isinstance(c, Location) else c) for c in cells))
