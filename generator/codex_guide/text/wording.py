"""Put parameters into one language's messages. Pure, so the browser uses it too."""

from collections.abc import Mapping
from typing import NamedTuple

LANGUAGES = ("zh-TW", "zh-CN", "en")


class Span(NamedTuple):
    """A run of plain text. Whoever shows it escapes it."""

    text: str
    is_code: bool


class Wording(NamedTuple):
    """Messages by key. In a message, `{name}` is a parameter and backticks mark code."""

    language: str
    messages: Mapping[str, str]

    def text(self, key: str, /, **params: object) -> str:
        return self.messages[key].format_map(params)

    def spans(self, key: str, /, **params: object) -> list[Span]:
        # Split before filling in, so that a backtick in a reader's text stays text.
        parts = enumerate(self.messages[key].split("`"))
        return [Span(part.format_map(params), index % 2 == 1) for index, part in parts if part]
