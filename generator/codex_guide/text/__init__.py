"""Every generated word: the catalogs, and how an answer is put into them.

`answers` turns what `advice/` finds into the blocks of `tree`. Three renderers show those blocks:
`cli/terminal.py`, `site/templates/table.html` and `playground/engine/pen.py`.
"""
