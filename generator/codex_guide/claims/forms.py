"""A table's form on macOS and on Windows: the same cells, on the reader's machine."""

from codex_guide.claims.entries import TomlEntry
from codex_guide.claims.platforms import scenario_on
from codex_guide.claims.records import EXPECTATIONS, Claim, ClaimRow, Heading, Table
from codex_guide.model.scenario import Action, parse_action

CELL_KEYS = ("expect", "sandboxed", "works", "prints")
_ACTION_KEYS = ("action", "command", "label")


def per_cell(entry: TomlEntry, count: int) -> list[TomlEntry]:
    if isinstance(entry.value, list):
        if len(entry.value) == count:
            return entry.elements()
    # Every cell has its own expectation; the optional keys may speak for a whole row.
    elif count == 1 or entry.key != "expect":
        return [entry] * count
    raise entry.error(f"`{entry.key}` needs a list of {count}, one for each column")


def expecting(
    claim: Claim, expect: TomlEntry, sandboxed: TomlEntry, works: TomlEntry, prints: TomlEntry
) -> Claim:
    outcome = expect.one_of(EXPECTATIONS)

    def of_a_run(entry: TomlEntry) -> bool | None:
        if entry.value in (None, "-"):
            return None
        if (outcome, claim.scenario.action.op) != ("allow", "run"):
            raise entry.error(f'`{entry.key}` is for an allowed `run`; skip other cells with "-"')
        return entry.need(bool)

    return claim._replace(
        expect=outcome,
        sandboxed=of_a_run(sandboxed),
        works=of_a_run(works),
        prints=prints.otherwise(""),
        location=expect.location,
        is_inherited=False,
    )


def form_on(platform: str, table: Table, entry: TomlEntry, row_entries: list[TomlEntry]) -> Table:
    columns = list(table.columns)
    if "actions" in entry.value:
        written = [_own(column, platform) for column in entry.at("actions").elements()]
        for own in written:
            own.only(*_ACTION_KEYS)
        columns = [_heading(*pair) for pair in zip(columns, written, strict=True)]
    rows = (
        _row(platform, row, row_entry, columns)
        for row, row_entry in zip(table.rows, row_entries, strict=True)
    )
    return table._replace(columns=tuple(columns), rows=tuple(rows))


def _own(entry: TomlEntry, platform: str) -> TomlEntry:
    """Return what a row or a column says of the platform."""
    own = entry.at(platform)
    return own._replace(value=own.otherwise(dict[str, object]()))


def _heading(heading: Heading, own: TomlEntry) -> Heading:
    if own.at("label").value:
        heading = heading._replace(label=own.at("label").need(str))
    if "action" in own.value:
        action = own.at("action").check(parse_action, own.at("action").need(dict))
        return heading._replace(action=action, code="")
    if "command" not in own.value:
        return heading
    if heading.action is None or heading.action.op != "run":
        raise own.at("command").error("`command` replaces that of a `run`; give an `action`")
    action = heading.action._replace(command=own.at("command").need(str))
    return heading._replace(action=action, code="")


def _row(platform: str, row: ClaimRow, entry: TomlEntry, columns: list[Heading]) -> ClaimRow:
    """Return a row's form on a platform. It has no claims if it does not apply there."""
    if row.is_fixed:
        if platform in entry.value:
            raise entry.at(platform).error("this row names its `platform` or `release` already")
        return row
    if entry.value.get(platform) is False:
        return row._replace(claims=())
    own = _own(entry, platform)
    own.only(*CELL_KEYS, *(_ACTION_KEYS if row.heading.action else ()))
    heading = _heading(row.heading, own)
    actions = [heading.action or column.action for column in columns or [heading]]
    moved = [_moved(platform, *pair) for pair in zip(row.claims, actions, strict=True)]
    claims = [claim for claim in moved if claim]
    if len(claims) < len(moved):
        if own.value:
            raise own.error("this row has a path or a variable that the platform lacks")
        return row._replace(claims=())
    if own.value.keys() & CELL_KEYS:
        cells = zip(claims, *(per_cell(own.at(key), len(claims)) for key in CELL_KEYS), strict=True)
        claims = [cell[0] if cell[1].value == "-" else expecting(*cell) for cell in cells]
    return row._replace(heading=heading, claims=tuple(claims))


def _moved(platform: str, claim: Claim, action: Action | None) -> Claim | None:
    assert action
    if action == claim.scenario.action:
        scenario = scenario_on(platform, claim.scenario)
    else:
        # The row has written this action for the platform, so it needs no respelling.
        moved = scenario_on(platform, claim.scenario._replace(action=Action(action.op)))
        scenario = moved and moved._replace(action=action)
    if scenario is None:
        return None
    # Messages differ between platforms, so `prints` is not inherited.
    return claim._replace(
        id=f"{claim.id}/{platform}", scenario=scenario, prints="", is_inherited=True
    )
