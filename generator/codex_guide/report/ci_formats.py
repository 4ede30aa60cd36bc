"""Findings as CI systems take them: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codex_guide.model.verdict import Location
from codex_guide.report.plain import visible
from codex_guide.report.tree import Entry, Line
from codex_guide.report.wording import Wording, code

_IN_TEXT = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def sarif(t: Wording, entries: Sequence[Entry]) -> dict[str, Any]:
    top = _repository_top()
    titles = {entry.code: entry.title.backticked for entry in entries}
    rules = [{"id": code, "shortDescription": {"text": title}} for code, title in titles.items()]
    run = {
        "tool": {"driver": {"name": "codex-guide", "rules": rules}},
        "results": [_sarif_result(t, _anchored(entry, top), top) for entry in entries],
    }
    return {"version": "2.1.0", "runs": [run]}


def annotations(t: Wording, entries: Sequence[Entry]) -> list[str]:
    top = _repository_top()
    return [_annotation(t, entry, top) for entry in entries]


def _repository_top() -> Path | None:
    return next((f for f in (Path.cwd(), *Path.cwd().parents) if (f / ".git").exists()), None)


def _file(location: Location | None, top: Path | None) -> Path | None:
    """Return the path from the top of the repository, if it is in there. A flag is no file."""
    if location is None:
        return None
    path = Path(os.path.abspath(location.file))  # noqa: PTH100
    start = top or Path.cwd()
    if not path.is_relative_to(start):
        return path if os.path.lexists(path) else None
    # A change may have deleted the file that it is about.
    is_a_file = os.path.lexists(path) or ".codex" in path.relative_to(start).parts
    return path.relative_to(start) if is_a_file else None


def _anchored(entry: Entry, top: Path | None) -> Entry:
    """GitHub refuses a SARIF file unless each result has a place in the repository."""
    file = _file(entry.place, top)
    if file and not (top and file.is_absolute()):
        return entry
    settings = [(top or Path.cwd()) / ".codex" / name for name in ("config.toml", "needs.toml")]
    anchor = next(filter(Path.exists, settings), settings[0])
    elsewhere = [Line(code(str(entry.place)))] if entry.place else []
    return entry._replace(place=Location(str(anchor)), lines=[*entry.lines, *elsewhere])


def _sentences(t: Wording, entry: Entry) -> list[str]:
    fix = [t.text("check.fix", fix=entry.fix.backticked)] if entry.fix else []
    return [*(line.text.backticked for line in entry.lines), *fix]


def _annotation(t: Wording, entry: Entry, top: Path | None) -> str:
    properties = {"title": f"{entry.title.backticked} [{entry.code}]"}
    if entry.place and (file := _file(entry.place, top)):
        properties |= {"file": file.as_posix(), "line": str(entry.place.line or 1)}
    listed = ",".join(f"{k}={visible(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    command = "notice" if entry.severity == "note" else entry.severity
    text = "\n".join(map(visible, _sentences(t, entry)))
    return f"::{command} {listed}::{text.translate(_IN_TEXT)}"


def _sarif_result(t: Wording, entry: Entry, top: Path | None) -> dict[str, Any]:
    file = _file(entry.place, top)
    assert file and entry.place
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="replace")
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": entry.place.line or 1}}
    return {
        "ruleId": entry.code,
        "level": entry.severity,
        "message": {"text": "\n".join(_sentences(t, entry))},
        "locations": [{"physicalLocation": place}],
    }
