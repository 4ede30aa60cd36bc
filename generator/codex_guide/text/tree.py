"""The blocks that an answer is made of. They hold its words, and leave layout to a renderer."""

from collections.abc import Sequence
from typing import NamedTuple

from codex_guide.advice.effective import Fact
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


class Card(NamedTuple):
    """Something that is wrong, and how to put it right."""

    code: str
    severity: str
    severity_name: Phrase
    title: Line
    cause: Phrase
    fix: Phrase


class Cards(NamedTuple):
    cards: list[Card]


class Settings(NamedTuple):
    """Each setting's name, and its values."""

    entries: list[tuple[Phrase, list[Fact]]]


class Struck(NamedTuple):
    """Keys that have no effect, and why."""

    entries: list[tuple[str, Line]]


Block = Steps | Note | Excerpt | Grid | Cards | Settings | Struck
