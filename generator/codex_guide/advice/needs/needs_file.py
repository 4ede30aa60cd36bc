"""The file that holds a team's policy: its recipes, platforms, needs and accepted findings."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from codex_guide.advice.audit.accepting import Acceptance
from codex_guide.advice.audit.ways import WAY_KINDS
from codex_guide.advice.needs.need import (
    MAX_NEEDS,
    Need,
    NeedsError,
    needs_of_row,
    refuse_other_keys,
    refuse_unseen_text,
)
from codex_guide.advice.needs.recipes import recipe_needs
from codex_guide.model import fields
from codex_guide.model.disclosure import shown_key
from codex_guide.model.message import message, reason_message
from codex_guide.model.scenario import PLATFORMS
from codex_guide.model.syntax.toml_file import Table, parse_toml
from codex_guide.model.syntax.toml_lines import key_lines
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import Location, NoVerdictError

NEEDS_FILE = ".codex/needs.toml"
_KEYS = ("recipes", "platforms", "needs", "accept")


class NeedsFile(NamedTuple):
    # Each recipe and each row of a need comes with its place.
    recipes: Sequence[tuple[str, Location]] = ()
    rows: Sequence[tuple[object, Location]] = ()
    platforms: Sequence[str] = ()
    acceptances: Sequence[Acceptance] = ()

    def needs_on(self, platform: str, is_shared: bool = False) -> list[Need]:
        """Raises `NeedsError` for a mistake in any need, whatever its platform."""
        needs = []
        for choice, place in self.recipes:
            try:
                own = recipe_needs([choice], platform, is_shared)
            except NeedsError as error:
                raise NeedsError(place, error.cause) from None
            needs += [need._replace(label=need.location.file, location=place) for need in own]
        for row, place in self.rows:
            needs += needs_of_row(platform, row, place)
        return needs


def read_needs_file(text: str, file: str) -> NeedsFile:
    """Raises `NeedsError` for a mistake."""
    try:
        table = parse_toml(text, file)
    except NoVerdictError as error:
        place = error.reason.location or Location(file)
        raise NeedsError(place, reason_message(error.reason)) from None
    lines = key_lines(text)
    for key in table.keys() - set(_KEYS):
        cause = message("needs.error.outside", key=shown_key(key))
        raise NeedsError(Location(file, lines[(key,)]), cause)

    def items(key: str) -> list[tuple[Any, Location]]:
        listed = table.get(key, [])
        if not isinstance(listed, list):
            raise NeedsError(Location(file, lines[(key,)]), message("needs.error.list", key=key))
        places = (lines.get((key, index), lines[(key,)]) for index in range(len(listed)))
        return [(item, Location(file, line)) for item, line in zip(listed, places, strict=True)]

    recipes, platforms, rows, accepted = map(items, _KEYS)
    if not (recipes or rows or accepted):
        raise NeedsError(Location(file), message("needs.error.none"))
    if len(rows) + len(recipes) > MAX_NEEDS:
        raise NeedsError(Location(file), message("needs.error.many", limit=MAX_NEEDS))
    for name, place in platforms:
        if name not in PLATFORMS:
            raise NeedsError(place, message("needs.error.platform", known=", ".join(PLATFORMS)))
    return NeedsFile(
        [(str(choice), place) for choice, place in recipes],
        rows,
        list(dict.fromkeys(name for name, _ in platforms)),
        [_acceptance(row, place) for row, place in accepted],
    )


def parse_needs(text: str, file: str, platform: str) -> list[Need]:
    return read_needs_file(text, file).needs_on(platform)


def _acceptance(row: Table, place: Location) -> Acceptance:
    try:
        refuse_other_keys(fields.need("accept", row, dict), ("code", "subject", "reason"), place)
        code = fields.choose("code", row.get("code"), tuple(WAY_KINDS))
        subject = fields.need("subject", row.get("subject", ""), str)
        reason = fields.need("reason", row.get("reason", ""), str)
    except fields.FieldError as error:
        raise NeedsError(place, message("needs.error.field", detail=error)) from None
    refuse_unseen_text(row, place)
    if not reason.strip():
        raise NeedsError(place, message("needs.error.reason"))
    return Acceptance(code, subject, " ".join(reason.split()), place)


def acceptance_lines(acceptances: Iterable[Acceptance]) -> list[str]:
    lines = []
    for code, subject, reason, _ in acceptances:
        values = {"code": code, "subject": subject, "reason": reason}
        lines += ["", "[[accept]]", *(f"{key} = {inline(text)}" for key, text in values.items())]
    return lines
