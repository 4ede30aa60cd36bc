"""Markup as data. The playground builds it with DOM calls, so a reader's text can only be text."""

from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.report.wording import Phrase, escape


class Element(NamedTuple):
    """As JSON: `[tag, attributes, children]`."""

    tag: str
    attributes: dict[str, str]
    children: list["Node"]


Node = Element | str
Content = Node | Phrase | Iterable["Content"] | None


def el(name: str, /, *content: Content, **attributes: str | int | bool) -> Element:
    """`name` is a tag and its classes, as in `p.note`. An underscore in an attribute is a dash."""
    tag, *classes = name.split(".")
    written = {"class": " ".join(classes)} if classes else {}
    for key, value in attributes.items():
        if value is not False:
            written[key.replace("_", "-")] = "" if value is True else str(value)
    return Element(tag, written, nodes(content))


def nodes(content: Content) -> list[Node]:
    """Flattened, and without what is None."""
    if isinstance(content, Element | str):
        return [content]
    if isinstance(content, Phrase):
        return [Element("code", {}, [text]) if is_code else text for text, is_code in content.spans]
    return [node for item in content or () for node in nodes(item)]


def to_html(node: Node) -> str:
    if isinstance(node, str):
        return escape(node)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    return f"<{node.tag}{attributes}>{''.join(map(to_html, node.children))}</{node.tag}>"
