"""Turn pages, claims and catalogs into a site. Only `plugin.py` knows MkDocs."""
