"""The guide's recipes. A recipe is a list of needs, so any of them add up."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from codex_guide.advice.needs.need import Need, NeedsError, need_on, without_repeats
from codex_guide.model import read_data
from codex_guide.model.disclosure import shown_name
from codex_guide.model.message import message
from codex_guide.model.secret_files import ENV_NAMES, SECRET_FILES, SECRET_FOLDERS
from codex_guide.model.syntax.toml_file import Table
from codex_guide.model.verdict import Location
from codex_guide.workspace.typed.hosts import bare_host
from codex_guide.workspace.typed.text import trimmed, unquoted

_HOSTS = ("host", "private-host")
_OTHER_PROJECT = "../other-project"
_PATHS = ("folder", "hide")
# It goes into a command and a file that is committed: no login, query or shell syntax.
_ADDRESS = (
    r"(?a)(?:sparse\+)?https?://[\w.-]+(?::\d+)?(?:/[\w./~+-]*)?"
    r"|(?:ssh://git@[\w.-]+(?::\d+)?/|git@[\w.-]+:)[\w./~+-]+"
)


@cache
def _recipes() -> dict[str, list[Table]]:
    return {**read_data("advice/needs/recipes.toml"), "secrets": list(_secret_rows())}


def _secret_rows() -> Iterator[Table]:
    def hidden(path: str, **more: str) -> Table:
        return {"action": {"op": "read", "path": path}, **more, "expect": "deny"}

    yield from (hidden(f"{folder}/**") for folder in SECRET_FOLDERS)
    yield from map(hidden, SECRET_FILES)
    yield from (hidden(f"**/{name}") for name in ENV_NAMES)
    # They stay hidden when Codex starts in a subfolder, or in a worktree or another project.
    yield from (hidden(name, cwd="src") for name in ENV_NAMES)
    yield from (hidden(f"{_OTHER_PROJECT}/**/{name}", cwd=_OTHER_PROJECT) for name in ENV_NAMES)


def recipe_forms() -> list[str]:
    """Each name, with `=` after it for the form that takes a value."""
    return list(_recipes())


def from_the_top(choice: str, subfolder: str) -> str:
    """Return a choice that was typed in a subfolder, with its path from the top of the project."""
    name, _, typed = choice.partition("=")
    path = unquoted(trimmed(typed))
    is_relative = name in _PATHS and path and not re.match(r"[~/\\$%]|\w:", path)
    return f"{name}={subfolder}/{path}" if is_relative and subfolder != "." else choice


def recipe_needs(choices: Iterable[str], platform: str, is_shared: bool = False) -> list[Need]:
    """Each choice is `NAME` or `NAME=VALUE`.

    A project's own config cannot name the folder that it lies in. So with `is_shared`, the needs
    that start Codex elsewhere are left out.
    """
    needs = []
    for choice in choices:
        name, equals, typed = choice.partition("=")
        place = Location(shown_name(name))
        if name + equals not in _recipes():
            raise NeedsError(place, message("needs.error.recipe", known=", ".join(_recipes())))
        value = _value(name, typed, place) if equals else ""
        needs += [
            need_on(platform, _filled(row, value), place) for row in _recipes()[name + equals]
        ]
    asked = (need for need in needs if need and not (is_shared and need.scenario.setup.cwd))
    return without_repeats(
        need._replace(is_for_other_projects=need.scenario.setup.cwd == _OTHER_PROJECT)
        for need in asked
    )


def _value(name: str, typed: str, place: Location) -> str:
    value = unquoted(trimmed(typed))
    if not value:
        raise NeedsError(place, message("usage.empty"))
    if name in _HOSTS:
        return value if re.fullmatch(r"\*\*?\.[\w.-]+", value) else bare_host(value)
    if name in _PATHS:
        # A hidden name that ends in a slash is a folder, with all that is in it.
        is_folder = name == "hide" and value.endswith(("/", "\\"))
        return value.rstrip("/\\") + ("/**" if is_folder else "")
    if not re.fullmatch(_ADDRESS, value):
        raise NeedsError(place, message("needs.error.address"))
    return value


def _filled(written: Any, value: str) -> Any:
    if isinstance(written, dict):
        return {_filled(key, value): _filled(item, value) for key, item in written.items()}
    return written.replace("{value}", value) if isinstance(written, str) else written
