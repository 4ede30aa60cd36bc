"""Expand each page and its embeds into ordinary Markdown, and list the pages in menus."""
