"""The wording of pages: it has dates, lists and headings too, and outlives a missing message."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache

from babel.dates import format_date
from babel.lists import format_list

from codex_guide.claims.records import Heading
from codex_guide.report.wording import PLATFORM_NAMES, Phrase, Span, Wording, code

# Stands in for a message that no catalog has, so that a draft still renders. The gate looks for it.
# U+FDD0 is reserved for a program's own use, so no real text holds it.
MISSING = re.compile("\ufdd0([^\ufdd0]+)\ufdd0")
_format_date = lru_cache(maxsize=1024)(format_date)


class Phrases(Wording):
    def __init__(self, language: str, messages: Mapping[str, str]) -> None:
        super().__init__(language, messages)
        self._locale = language.replace("-", "_")
        self._known: dict[tuple[object, ...], Phrase] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the messages alone. The filled-in ones change while it is sent."""
        return Phrases, (self.language, self.messages)

    def fill(self, key: str, params: Mapping[str, object]) -> Phrase:
        request = (key, *params.items())
        if request not in self._known:
            try:
                self._known[request] = super().fill(key, params)
            except (LookupError, ValueError, AttributeError):
                self._known[request] = Phrase([Span(f"\ufdd0{key}\ufdd0", False)])
        return self._known[request]

    def heading(self, heading: Heading) -> Phrase:
        if heading.label:
            return self(f"label.{heading.label}")
        if heading.action is None:
            return code(heading.code or heading.setup)
        if not heading.code:
            return self.action(heading.action)
        is_shortened = heading.action.command.startswith(f"{heading.code} ")
        return code(f"{heading.code} …" if is_shortened else heading.code)

    def date(self, day: date) -> str:
        return _format_date(day, "long", self._locale)

    def platforms(self, names: Iterable[str]) -> str:
        return " / ".join(PLATFORM_NAMES[name] for name in names)

    def list(self, words: Iterable[str]) -> str:
        return format_list(list(words), locale=self._locale)
