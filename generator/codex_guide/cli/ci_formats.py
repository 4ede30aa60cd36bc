"""Findings as CI systems take them: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codex_guide.cli.terminal import Terminal, escape
from codex_guide.model.verdict import Location

FORMATS = ("sarif", "github")
_IN_TEXT = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


class Result(NamedTuple):
    code: str
    # `error`, `warning` or `note`.
    severity: str
    location: Location | None
    title: str
    lines: list[str]


def print_results(terminal: Terminal, form: str, results: Sequence[Result]) -> None:
    top = next((f for f in (Path.cwd(), *Path.cwd().parents) if (f / ".git").exists()), None)
    if form == "sarif":
        terminal.json(_sarif([_anchored(result, top) for result in results], top))
    else:
        for result in results:
            print(_annotation(result, top))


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


def _anchored(result: Result, top: Path | None) -> Result:
    """GitHub refuses a SARIF file unless each result has a place in the repository."""
    file = _file(result.location, top)
    if file and not (top and file.is_absolute()):
        return result
    settings = [(top or Path.cwd()) / ".codex" / name for name in ("config.toml", "needs.toml")]
    anchor = next(filter(Path.exists, settings), settings[0])
    elsewhere = [f"({result.location})"] if result.location else []
    return result._replace(location=Location(str(anchor)), lines=[*result.lines, *elsewhere])


def _annotation(result: Result, top: Path | None) -> str:
    properties = {"title": f"{result.title} [{result.code}]"}
    if result.location and (file := _file(result.location, top)):
        properties |= {"file": file.as_posix(), "line": str(result.location.line or 1)}
    listed = ",".join(f"{k}={escape(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    command = "notice" if result.severity == "note" else result.severity
    text = "\n".join(map(escape, result.lines))
    return f"::{command} {listed}::{text.translate(_IN_TEXT)}"


def _sarif(results: Sequence[Result], top: Path | None) -> dict[str, Any]:
    titles = {result.code: result.title for result in results}
    rules = [{"id": code, "shortDescription": {"text": title}} for code, title in titles.items()]
    run = {
        "tool": {"driver": {"name": "codex-guide", "rules": rules}},
        "results": [_sarif_result(result, top) for result in results],
    }
    return {"version": "2.1.0", "runs": [run]}


def _sarif_result(result: Result, top: Path | None) -> dict[str, Any]:
    # Only this format needs the import.
    from urllib.parse import quote

    file = _file(result.location, top)
    assert file and result.location
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="replace")
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": result.location.line or 1}}
    return {
        "ruleId": result.code,
        "level": result.severity,
        "message": {"text": "\n".join(result.lines)},
        "locations": [{"physicalLocation": place}],
    }
