"""The small pieces that every part of an answer is written with."""

from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.advice.records import Message
from codex_guide.model.verdict import Location, Verdict
from codex_guide.playground.engine.nodes import Element, Node, el, from_spans
from codex_guide.text.wording import Wording


class Mark(NamedTuple):
    """A line to colour in the editor. `kind` is `decides`, `step`, `dead` or a severity."""

    file: str
    line: int
    kind: str


def plain(wording: Wording, key: str, /, **params: object) -> str:
    """A message for a place that cannot show code as code."""
    return "".join(span.text for span in wording.spans(key, **params))


class Pen:
    def __init__(self, wording: Wording, places: Mapping[str, str] | None = None) -> None:
        """`places` gives the form's name for each file that a `Location` can name."""
        self.wording = wording
        self.marks: list[Mark] = []
        self._places = places or {}

    def __call__(self, key: str, /, **params: object) -> list[Node]:
        """One of the playground's own messages."""
        return from_spans(self.wording.spans(f"playground.{key}", **params))

    def plain(self, key: str, /, **params: object) -> str:
        return plain(self.wording, f"playground.{key}", **params)

    def message(self, message: Message) -> list[Node]:
        return from_spans(self.wording.spans(message.key, **message.params))

    def verdict(self, verdict: Verdict) -> Element:
        word = self.wording.text(f"verdict.{verdict.summary}")
        return el(f"span.verdict.verdict--{verdict.outcome}", word, data_summary=verdict.summary)

    def link(self, page: str, key: str = "read-more") -> Element:
        """To a page of the guide, in a new tab, since the reader's text is kept nowhere else."""
        file, hash_sign, anchor = page.partition("#")
        address = f"../{file.removesuffix('.md')}/{hash_sign}{anchor}"
        return el("a.pg-more", self(key), href=address, target="_blank")

    def place(self, location: Location | None, mark: str = "") -> Element | None:
        """A button that goes to the line, which is also marked in the editor if `mark` is given."""
        if location is None:
            return None
        name = self._places.get(location.file)
        if name is None:
            return el("code.pg-place", str(location))
        if mark and location.line:
            self.marks.append(Mark(name, location.line, mark))
        text = str(location._replace(file=name.removeprefix("~/.codex/")))
        return el("button.pg-place", text, type="button", data_file=name, data_line=location.line)
