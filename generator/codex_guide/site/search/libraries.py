"""The libraries that search runs on, fetched with npm as Pyodide is, and served from the site."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from codex_guide.playground.runtime import NoRuntimeError, fetch_from_npm

FOLDER = "assets/guide/search-libraries"
PINS = Path(__file__).parent / "node"
# The published name, and the place in `node_modules`.
FILES = {
    "minisearch.js": "minisearch/dist/es/index.js",
    "minisearch-LICENSE.txt": "minisearch/LICENSE.txt",
    "stemmer.js": "stemmer/index.js",
    "stemmer-LICENSE.txt": "stemmer/license",
}


class Libraries(NamedTuple):
    # By path from the site's root.
    files: dict[str, bytes]
    # Why they are missing, or empty.
    problem: str = ""


# A failure is remembered too, or `mkdocs serve` would wait for npm at every reload.
@cache
def search_libraries(cache_folder: Path) -> Libraries:
    try:
        folder = fetch_from_npm(cache_folder / "search", "libraries", PINS, FILES)
        return Libraries({f"{FOLDER}/{name}": (folder / name).read_bytes() for name in FILES})
    except (NoRuntimeError, OSError) as error:
        # By an empty module, the search box tells such a build from a lost connection.
        empty = {f"{FOLDER}/{name}": b"" for name in FILES if name.endswith(".js")}
        return Libraries(empty, f"search cannot answer, because its libraries are missing: {error}")
