"""Clear away saved rules: drop the useless ones, and swap others for sandbox settings."""

import shlex
from collections.abc import Sequence

from codex_guide.advice.audit.saved_rules import SavedRule, saved_rules
from codex_guide.advice.needs.need import Need, NeedsError, need_on
from codex_guide.advice.suggest.baseline import Baseline
from codex_guide.advice.suggest.changes import Change
from codex_guide.advice.suggest.search import Search
from codex_guide.workspace.workspace import Startup


def pruning(
    needs: Sequence[Need], startup: Startup, baseline: Baseline
) -> tuple[list[Change], list[Need]]:
    """Return the rules to drop, and a need for each command that must then work in the sandbox.

    A rule stays if its command cannot be shown to work there, beside the reader's own `needs`.
    """
    removable = {rule.location for _, rule in baseline.removable_rules()}
    rows = [row for row in saved_rules(startup) if row.location in removable]
    dead = [row for row in rows if row.kind in ("dead", "covered") or row.only_reads]
    useless = {row.location for row in dead}
    replaceable = (r for r in rows if r.kind == "replaceable" and r.location not in useless)
    swaps = [need for row in replaceable if (need := _need_of(row, startup))]
    while True:
        places = [*(row.location for row in dead), *(need.location for need in swaps)]
        dropped = [Change("dropped", str(place)) for place in places]
        search, every = Search(startup.workspace, baseline, dropped), [*needs, *swaps]
        attempt = search.attempt(every)
        unproved = {need.location for need in search.unproved(every, attempt.changes)}
        served = [need for need in swaps if need.location not in unproved]
        if len(served) < len(swaps):
            swaps = served
        elif attempt.failures and swaps:
            # One of the reader's own needs fails, and no swap may be the cause of that.
            swaps = []
        else:
            return dropped, swaps


def _need_of(rule: SavedRule, startup: Startup) -> Need | None:
    """Return None for a command that no need may hold, such as one with a control character."""
    action = {"op": "run", "command": shlex.join(rule.words)}
    row = {"action": action, "expect": "allow", "sandboxed": True, "works": True}
    assert rule.location
    try:
        return need_on(startup.machine.platform, row, rule.location)
    except NeedsError:
        return None
