"""Scan a page's Markdown, and make Python-Markdown render it as it was scanned."""
