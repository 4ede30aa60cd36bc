"""Nodes as HTML text, for the build. The browser has no use for this, or for `html`'s 40 kB."""

from html import escape

from codex_guide.text.nodes import Node


def to_html(node: Node) -> str:
    if isinstance(node, str):
        return escape(node)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    return f"<{node.tag}{attributes}>{''.join(map(to_html, node.children))}</{node.tag}>"
