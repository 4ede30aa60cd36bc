"""Every generated word: the catalogs, and how an answer is put into them.

`answers` turns what `advice/` finds into the blocks of `tree`. Three renderers show those blocks:
`cli/terminal.py`, `site/page_html.py` and `playground/engine/pen.py`. The last two share `html`.
"""
