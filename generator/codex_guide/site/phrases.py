"""One language's generated words, ready for HTML and for Markdown."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cached_property, lru_cache
from html import escape

from babel.dates import format_date
from babel.lists import format_list
from markupsafe import Markup

from codex_guide.claims.records import Heading
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Reason
from codex_guide.text.action_words import action_spans
from codex_guide.text.wording import Span, Wording

# Stands in for a message that no catalog has, so that a draft still renders. The gate looks for it.
# U+FDD0 is reserved for a program's own use, so no real text holds it.
MISSING = re.compile("\ufdd0([^\ufdd0]+)\ufdd0")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>]")


class Phrase:
    """Text with code in it. A template that prints one gets escaped HTML."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = tuple(spans)

    def __html__(self) -> Markup:
        return self._html

    @cached_property
    def _html(self) -> Markup:
        return Markup(
            "".join(
                f"<code>{escape(span.text)}</code>" if span.is_code else escape(span.text)
                for span in self.spans
            )
        )

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def markdown(self) -> str:
        return "".join(
            code_span(span.text) if span.is_code else _MARKDOWN_SIGNS.sub(r"\\\g<0>", span.text)
            for span in self.spans
        )


def code(text: str) -> Phrase:
    return Phrase([Span(text, True)])


def code_span(text: str) -> str:
    ticks = backticks_around(text, 1)
    padding = " " * ("`" in text)
    return ticks + padding + text.replace("\n", " ") + padding + ticks


def backticks_around(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


class Phrases:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.language = wording.language
        self._locale = wording.language.replace("-", "_")
        self._known: dict[tuple[object, ...], Phrase] = {}

    def __call__(self, key: str, /, **params: object) -> Phrase:
        request = (key, *params.items())
        if request not in self._known:
            try:
                self._known[request] = Phrase(self.wording.spans(key, **params))
            except (LookupError, ValueError, AttributeError):
                self._known[request] = _missing(key)
        return self._known[request]

    def reason(self, reason: Reason) -> Phrase:
        return self(f"reason.{reason.code}", **reason.params)

    def heading(self, heading: Heading) -> Phrase:
        if heading.label:
            return self(f"label.{heading.label}")
        if heading.action is None:
            return code(heading.code or heading.setup)
        if not heading.code:
            return self.action(heading.action)
        is_shortened = heading.action.command.startswith(f"{heading.code} ")
        return code(f"{heading.code} …" if is_shortened else heading.code)

    def action(self, action: Action) -> Phrase:
        try:
            return Phrase(action_spans(action, self.wording))
        except (LookupError, ValueError, AttributeError):
            return _missing(f"action.{action.op}")

    def date(self, day: date) -> str:
        return _format_date(day, self._locale)

    def list(self, words: Iterable[str]) -> str:
        return format_list(list(words), locale=self._locale)


def _missing(key: str) -> Phrase:
    return Phrase([Span(f"\ufdd0{key}\ufdd0", False)])


@lru_cache(maxsize=1024)
def _format_date(day: date, locale: str) -> str:
    return format_date(day, "long", locale)
