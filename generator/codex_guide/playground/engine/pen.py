"""An answer's blocks in the playground, where a place is a button that goes to its line."""

from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.model.verdict import Location
from codex_guide.text.html import HtmlRenderer
from codex_guide.text.nodes import Element, el
from codex_guide.text.tree import Line
from codex_guide.text.wording import Phrase, Wording

MAX_STEPS = 60


class Mark(NamedTuple):
    """A line to colour in the editor."""

    file: str
    line: int
    kind: str


class Pen(HtmlRenderer):
    def __init__(self, t: Wording, places: Mapping[str, str]) -> None:
        """`places` gives the form's name for each file that a `Location` can name."""
        super().__init__(t)
        self.marks: list[Mark] = []
        self._places = places

    def link(self, page: str, text: Phrase) -> Element:
        """In a new tab, since the reader's text is kept nowhere else."""
        file, hash_sign, anchor = page.partition("#")
        address = f"../{file.removesuffix('.md')}/{hash_sign}{anchor}"
        return el("a.pg-more", text, href=address, target="_blank")

    def place(self, location: Location | None, mark: str = "") -> Element | None:
        if location is None:
            return None
        name = self._places.get(location.file)
        if name is None:
            return el("code.pg-place", str(location))
        if mark and location.line:
            self.marks.append(Mark(name, location.line, mark))
        text = str(location._replace(file=name.removeprefix("~/.codex/")))
        return el("button.pg-place", text, type="button", data_file=name, data_line=location.line)

    def steps(self, lines: list[Line]) -> Element:
        """The last step decides. If it rests on a default, the last setting before it does."""
        shown = lines[-MAX_STEPS:]
        deciding = next((line for line in reversed(shown) if line.place), None)
        items = [
            el(
                "li",
                line.text,
                " ",
                self.place(line.place, "decides" if line is deciding else "step"),
            )
            for line in shown
        ]
        more = self.link(shown[-1].page, self.t("playground.read-why"))
        return el("div", el("ol.pg-steps", items, start=len(lines) - len(shown) + 1), el("p", more))
