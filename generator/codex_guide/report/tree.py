"""The blocks that an answer is made of. They hold its words, and leave layout to a renderer."""

from collections.abc import Sequence
from typing import NamedTuple

from codex_guide.model.verdict import Location
from codex_guide.report.wording import Phrase

Cell = Phrase | Location | str | None


class Line(NamedTuple):
    text: Phrase
    # The setting that it is about, and the page of the guide that explains it.
    place: Location | None = None
    page: str = ""


class Paragraph(NamedTuple):
    text: Phrase | str
    indent: int = 0
    # An empty line sets it apart from what is above.
    starts_part: bool = False


class Steps(NamedTuple):
    """Numbered lines, of which the last decides."""

    title: Phrase | None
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


class Entry(NamedTuple):
    """A finding, a way out or a failed need, in words. Every format shows it from these parts."""

    code: str
    severity: str
    place: Location | None
    title: Phrase
    lines: list[Line]
    fix: Phrase | None = None
    page: str = ""
    # The lines are the steps of a way out, and not one cause.
    is_way: bool = False
    subject: str = ""


class SettingValue(NamedTuple):
    text: str
    # None stands for a built-in default.
    place: Location | None
    # The text and the place of each value that lost to this one.
    overrode: Sequence[tuple[str, Location | None]] = ()


class Settings(NamedTuple):
    """The policy in force: the name of each setting, and its values."""

    title: Phrase
    groups: list[tuple[Phrase, list[SettingValue]]]


class DeadKeys(NamedTuple):
    """The keys that have no effect, each with why and where."""

    title: Phrase
    keys: list[tuple[str, Line]]


Block = Paragraph | Steps | Note | Excerpt | Grid | Entry | Settings | DeadKeys


def heading(text: Phrase | str) -> Paragraph:
    return Paragraph(text, starts_part=True)
