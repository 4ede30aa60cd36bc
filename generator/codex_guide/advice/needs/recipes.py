"""The guide's recipes. A recipe is a list of needs, so any of them add up."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from codex_guide.advice.needs.need import Need, NeedsError, need_on, without_repeats
from codex_guide.model import read_data
from codex_guide.model.disclosure import shown_name
from codex_guide.model.message import message
from codex_guide.model.syntax.toml_file import Table
from codex_guide.model.verdict import Location
from codex_guide.workspace.typed.hosts import bare_host
from codex_guide.workspace.typed.text import trimmed, unquoted

_HOSTS = ("host", "private-host")
_PATHS = ("folder", "hide")
# It goes into a command and a file that is committed: no login, query or shell syntax.
_ADDRESS = (
    r"(?a)(?:sparse\+)?https?://[\w.-]+(?::\d+)?(?:/[\w./~+-]*)?"
    r"|(?:ssh://git@[\w.-]+(?::\d+)?/|git@[\w.-]+:)[\w./~+-]+"
)


@cache
def _recipes() -> dict[str, list[Table]]:
    return read_data("advice/needs/recipes.toml")


def recipe_forms() -> list[str]:
    """Each name, with `=` after it for the form that takes a value."""
    return list(_recipes())


def recipe_needs(
    choices: Iterable[str], platform: str, is_shared: bool = False, subfolder: str = ""
) -> list[Need]:
    """Each choice is `NAME` or `NAME=VALUE`. A relative path there starts in `subfolder`.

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
        if subfolder and name in _PATHS and not re.match(r"[~/\\$%]|\w:", value):
            value = f"{subfolder}/{value}"
        needs += [
            need_on(platform, _filled(row, value), place) for row in _recipes()[name + equals]
        ]
    return without_repeats(n for n in needs if n and not (is_shared and n.scenario.setup.cwd))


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
