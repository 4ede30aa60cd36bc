"""Markup as data. The page builds it with DOM calls, so a reader's text can only be text."""

from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.text.wording import Span


class Element(NamedTuple):
    """As JSON: `[tag, attributes, children]`."""

    tag: str
    attributes: dict[str, str]
    children: list["Node"]


Node = Element | str
Content = Node | Iterable[Node | None] | None


def el(name: str, /, *content: Content, **attributes: str | int | bool | None) -> Element:
    """`name` is a tag and its classes, as in `p.note`. An underscore in an attribute is a dash."""
    tag, *classes = name.split(".")
    written = {"class": " ".join(classes)} if classes else {}
    for key, value in attributes.items():
        if value is not None and value is not False:
            written[key.rstrip("_").replace("_", "-")] = "" if value is True else str(value)
    children: list[Node] = []
    for item in content:
        if isinstance(item, Element | str):
            children.append(item)
        elif item is not None:
            children += filter(None, item)
    return Element(tag, written, children)


def from_spans(spans: Iterable[Span]) -> list[Node]:
    return [el("code", span.text) if span.is_code else span.text for span in spans]
