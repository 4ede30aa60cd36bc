"""Turn pages, claims and catalogs into a site.

MkDocs calls `plugin.py`, which calls `build.py`. That reads the guide (`markdown/`, `guide.py`),
checks it (`checks/`), expands it (`pages/`, `tables/`), and writes what is published beside the
pages (`search/`, `exports.py`). Material then draws the pages in `theme/`.
"""
