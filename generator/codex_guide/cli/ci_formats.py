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
    if form == "sarif":
        terminal.json(_sarif(results))
    else:
        for result in results:
            print(_annotation(result))


def _file(location: Location | None) -> Path | None:
    """From the working folder, if it is below. A flag is no file."""
    if location is None or not os.path.lexists(location.file):
        return None
    path = Path(location.file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _annotation(result: Result) -> str:
    properties = {"title": f"{result.title} [{result.code}]"}
    if result.location and (file := _file(result.location)):
        properties |= {"file": file.as_posix(), "line": str(result.location.line or 1)}
    listed = ",".join(f"{k}={escape(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    command = "notice" if result.severity == "note" else result.severity
    text = "\n".join(map(escape, result.lines))
    return f"::{command} {listed}::{text.translate(_IN_TEXT)}"


def _sarif(results: Sequence[Result]) -> dict[str, Any]:
    titles = {result.code: result.title for result in results}
    rules = [{"id": code, "shortDescription": {"text": title}} for code, title in titles.items()]
    run = {
        "tool": {"driver": {"name": "codex-guide", "rules": rules}},
        "results": [_sarif_result(result) for result in results],
    }
    return {"version": "2.1.0", "runs": [run]}


def _sarif_result(result: Result) -> dict[str, Any]:
    # Only this format needs the import.
    from urllib.parse import quote

    data: dict[str, Any] = {
        "ruleId": result.code,
        "level": result.severity,
        "message": {"text": "\n".join(result.lines)},
    }
    if result.location and (file := _file(result.location)):
        uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="replace")
        place = {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": result.location.line or 1},
        }
        data["locations"] = [{"physicalLocation": place}]
    return data
