"""The one gate between a reader's own text and a link."""

import json
from collections.abc import Callable, Collection
from typing import NamedTuple

# `Consent.admits`, for one file or field.
Admits = Callable[[str, bool], bool]


class OwnText(NamedTuple):
    """Text that enters a link whole if the reader ticks it, and otherwise not at all."""

    # The letter of its setup; empty for the question.
    setup: str
    # The file that it is in, or else the form's name for its field.
    file: str
    field: str
    text: str

    @property
    def key(self) -> str:
        """What the page sends for a tick. It holds the text, so it can fit no other line."""
        return json.dumps(self)


class Consent:
    """Decides on the lines of one setup, and notes what the preview has to say about it."""

    def __init__(self, setup: str, ticked: Collection[str]) -> None:
        self._setup = setup
        self._ticked = ticked
        # Each line that needs a tick, and whether it has one.
        self.lines: dict[OwnText, bool] = {}
        # Keys, flags and variables that no tick lets in.
        self.never_shared: list[str] = []
        self.unreadable: list[str] = []

    def admits(self, text: str, is_known: bool, *, file: str = "", field: str = "") -> bool:
        if is_known:
            return True
        line = OwnText(self._setup, file, field, text)
        self.lines[line] = line.key in self._ticked
        return self.lines[line]

    @property
    def has_withheld(self) -> bool:
        return bool(self.unreadable) or not all(self.lines.values())
