"""Notice a config that was written for other folders than the ones the answers assume."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_guide.model.policy.policy import Policy
from codex_guide.model.release.schema import PERMISSION_SETTINGS
from codex_guide.playground.engine.sheet import Setup

MAX_OFFERS = 6
_HOME = r"(?:/Users|/home|[A-Za-z]:[\\/][Uu]sers)[\\/](?!(?:Shared|Public)\b)[^\\/*]+|/root(?=/|$)"
_DRIVE = r"[A-Za-z]:[\\/]"


class Folders(NamedTuple):
    """Fields of a setup."""

    platform: str
    home: str
    project: str


def likely_folders(setup: Setup, policy: Policy) -> list[Folders]:
    """One for each project that the config names, until the reader has given a folder."""
    if setup.home or setup.project or setup.cwd:
        return []
    machine, config = policy.machine, policy.stack.config
    texts = [text for key in PERMISSION_SETTINGS for text in _texts(config.get(key))]
    homes = (found[0] for text in texts if (found := re.match(_HOME, text)))
    home = next((home for home in homes if home != machine.show(machine.home)), "")
    projects = [
        path for path in config.get("projects", default={}) if re.match(f"/|{_DRIVE}", path)
    ]
    if home:
        paths = projects or [home + ("\\app" if "\\" in home else "/app")]
    else:
        own_home = machine.show(machine.home)
        is_about_ours = any(path.startswith(own_home) for path in projects)
        paths = [] if is_about_ours else projects
    return [Folders(_platform(home or path), home, path) for path in paths[:MAX_OFFERS]]


def _platform(path: str) -> str:
    if re.match(_DRIVE, path):
        return "windows"
    return "macos" if path.startswith(("/Users/", "/Volumes/")) else "linux"


def _texts(value: Any) -> Iterator[str]:
    """Every key and string in a value."""
    if isinstance(value, str):
        yield value.removeprefix("\\\\?\\")
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(item)
