"""Read the manifests of projects: `package.json`, `pyproject.toml`, `Cargo.toml` and others."""

import json
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.syntax.wildcards import has_glob
from codex_guide.model.verdict import InvalidError, UnknownError

Table = dict[str, Any]

# This keeps a pattern such as `**` from searching a whole disk.
_MAX_FOLDERS = 2000


@lru_cache(maxsize=64)
def parsed(name: str, text: str | None) -> Table:
    """Return a JSON or TOML file's tables. Raises `UnknownError` if it is malformed."""
    if not text:
        return {}
    try:
        if name.endswith(".json"):
            return table_at(json.loads(text.removeprefix("\ufeff")))
        return parse_toml(text, name)
    except (ValueError, RecursionError, InvalidError):
        raise UnknownError("works.not-known") from None


def table_at(value: object, *keys: str) -> Table:
    """Return the table below the keys, or an empty one if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def texts_in(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def member_folders(machine: Machine, top: str, patterns: Iterable[str], manifest: str) -> list[str]:
    """Return the folders of a workspace's members. A pattern that starts with `!` excludes."""
    members: list[str] = []
    for pattern in patterns:
        matches = _matching_folders(machine, top, pattern.removeprefix("!"))
        if pattern.startswith("!"):
            members = [folder for folder in members if folder not in matches]
        else:
            members += (each for each in matches if machine.disk.kind(child(each, manifest)))
    return list(dict.fromkeys(members))


def _matching_folders(machine: Machine, top: str, pattern: str) -> list[str]:
    if "{" in pattern:
        raise UnknownError("works.not-known")
    folders = [top]
    for part in filter(None, pattern.split("/")):
        if part == "**":
            # The loop also visits the folders that it appends.
            for folder in folders:
                folders += _subfolders(machine, folder, "*")
                _require_few(folders)
        elif has_glob(part):
            folders = [below for each in folders for below in _subfolders(machine, each, part)]
        else:
            folders = [machine.path(part, folder) for folder in folders]
        _require_few(folders)
    return folders


def _subfolders(machine: Machine, folder: str, pattern: str) -> Iterator[str]:
    if machine.disk.kind(folder) != "folder":
        return
    for name in sorted(machine.disk.subfolders(folder)):
        if fnmatchcase(name, pattern) and not name.startswith(".") and name != "node_modules":
            yield child(folder, name)


def _require_few(folders: list[str]) -> None:
    if len(folders) > _MAX_FOLDERS:
        raise UnknownError("works.not-known")
