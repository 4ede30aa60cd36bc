"""The blocks that an answer is made of. They hold its words, and leave layout to a renderer."""

from collections.abc import Sequence
from typing import NamedTuple

from codex_guide.model.verdict import Location
from codex_guide.text.wording import Phrase

Cell = Phrase | Location | str | None


class Line(NamedTuple):
    text: Phrase
    # The setting that it is about, and the page of the guide that explains it.
    place: Location | None = None
    page: str = ""


class Steps(NamedTuple):
    """Numbered. The last one decides."""

    title: Phrase
    lines: list[Line]


class Note(NamedTuple):
    text: Phrase


class Excerpt(NamedTuple):
    """A script, with the part that is at fault."""

    before: str
    culprit: str
    after: str
    why: Line


class Grid(NamedTuple):
    title: Phrase
    rows: Sequence[Sequence[Cell]]


Block = Steps | Note | Excerpt | Grid
