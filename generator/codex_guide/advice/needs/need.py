"""A need: an action, and what must become of it. It is written as a row of a table of claims."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from codex_guide.model import fields
from codex_guide.model.disclosure import holds_secret, shown_key
from codex_guide.model.message import Message, message
from codex_guide.model.scenario import Scenario, parse_scenario
from codex_guide.model.syntax.toml_file import Table, texts_in
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import Location

EXPECTATIONS = ("allow", "ask", "deny")
# Each is judged again for every line that `suggest` tries.
MAX_NEEDS = 500
_SCENARIO_KEYS = ("action", "cwd", "files", "hosts", "env", "args", "client", "answer", "platform")
_ROW_KEYS = ("expect", "sandboxed", "works", "reviewer", "label", "code")
_OTHER_PLATFORMS = ("macos", "windows")
# Controls, and marks that hide or reorder text. With one, a written line is not what it seems.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
)


class Need(NamedTuple):
    # The action, and what it adds to the reader's machine.
    scenario: Scenario
    expect: str
    sandboxed: bool | None
    works: bool | None
    # It expects a prompt, and automatic review will not do.
    is_for_a_person: bool
    label: str
    # For a recipe's need, `file` is the recipe's name.
    location: Location
    # As it was written.
    row: Table
    # A recipe asks for it only where the user's own config can change.
    is_for_other_projects: bool = False


class NeedsError(Exception):
    def __init__(self, location: Location, cause: Message) -> None:
        super().__init__(", ".join([cause.key, *cause.params.values()]))
        self.location, self.cause = location, cause


def needs_of_row(platform: str, row: object, place: Location) -> list[Need]:
    """Return the row's need, if it is for that platform. A mistake for any platform is raised."""
    forms = {"linux": need_on("linux", row, place)}
    for name in _OTHER_PLATFORMS:
        # A platform that the row does not name has no mistakes of its own.
        if (isinstance(row, dict) and name in row) or name == platform:
            forms[name] = need_on(name, row, place)
    need = forms[platform]
    return [need] if need else []


def need_on(platform: str, row: object, place: Location) -> Need | None:
    """None if the row is not for that platform."""
    try:
        written = fields.need("needs", row, dict)
        refuse_other_keys(written, (*_SCENARIO_KEYS, *_ROW_KEYS, *_OTHER_PLATFORMS), place)
        own = written.get(platform, {})
        need = _need(_with_own(written, own or {}, platform, place), place)
    except fields.FieldError as error:
        raise NeedsError(place, message("needs.error.field", detail=error)) from None
    if own is False or written.get("platform", platform) != platform:
        return None
    return need._replace(row=written)


def refuse_other_keys(table: Mapping[str, Any], known: Iterable[str], place: Location) -> None:
    """A misspelt key would silently change what is asked."""
    for key in sorted(table.keys() - set(known)):
        cause = message("needs.error.key", key=shown_key(key), known=", ".join(known))
        raise NeedsError(place, cause)


def refuse_unseen_text(row: Table, place: Location) -> None:
    if _UNSEEN.search("".join(texts_in(row))):
        raise NeedsError(place, message("needs.error.unseen"))


def _with_own(row: Table, own: object, platform: str, place: Location) -> Table:
    """The row with what it says of one platform."""
    table = fields.need(platform, own, dict)
    refuse_other_keys(table, ("action", "command", *_ROW_KEYS), place)
    if "expect" in table:
        # As in a claim, the finer points belong to one expectation.
        row = {key: value for key, value in row.items() if key not in ("sandboxed", "works")}
    row = row | table
    if "command" in table:
        row["action"] = fields.need("action", row.get("action"), dict) | {"command": row["command"]}
    return row


def _need(row: Table, place: Location) -> Need:
    scenario = parse_scenario({key: row[key] for key in _SCENARIO_KEYS if key in row})
    fields.choose("answer", scenario.answer, ("decline", "accept"))
    expect = fields.choose("expect", row.get("expect"), EXPECTATIONS)
    for key in row.keys() & {"sandboxed", "works"}:
        fields.need(key, row[key], bool)
        if (expect, scenario.action.op) != ("allow", "run"):
            raise fields.FieldError(f"`{key}` is for an allowed `run`")
    if holds_secret(scenario.action.command):
        # The command would be printed, in CI too, and written into a rule.
        raise NeedsError(place, message("needs.error.token"))
    refuse_unseen_text(row, place)
    label = fields.need("label", row.get("label", row.get("code", "")), str)
    reviewer = fields.choose("reviewer", row.get("reviewer", "user"), ("user", "any"))
    is_for_a_person = (expect, reviewer) == ("ask", "user")
    sandboxed, works = row.get("sandboxed"), row.get("works")
    return Need(scenario, expect, sandboxed, works, is_for_a_person, label, place, row)


def without_repeats(needs: Iterable[Need]) -> list[Need]:
    unique: dict[str, Need] = {}
    for need in needs:
        unique.setdefault(inline(need.row), need)
    return list(unique.values())


def needs_text(needs: Iterable[Need]) -> str:
    """A needs file. Each run of needs from one source is headed by its name."""
    blocks, source = [], ""
    for need in needs:
        heading = [] if need.location.file == source else [f"# {need.location.file}"]
        source = need.location.file
        keys = [f"{key} = {inline(value)}" for key, value in need.row.items()]
        blocks.append("\n".join([*heading, "[[needs]]", *keys]))
    return "\n\n".join(blocks) + "\n"
