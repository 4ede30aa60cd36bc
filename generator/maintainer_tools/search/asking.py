"""Put queries to a built site's own search code, under Node."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


def ask(site: Path, queries: Sequence[tuple[str, str]]) -> list[list[str]]:
    """For each language and query, the addresses of its results, from the site's root."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(site / "assets/guide", Path(scratch, "guide")))
        # Without this, Node takes a `.js` file for a CommonJS script.
        (folder / "package.json").write_text('{"type": "module"}', encoding="utf-8")
        script = shutil.copy(Path(__file__).with_name("ask.mjs"), folder)
        printed = subprocess.check_output(["node", script], input=json.dumps(queries).encode())
    answers: list[list[str]] = json.loads(printed)
    return answers
