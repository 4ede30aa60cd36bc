"""The one decision of Codex's that depends on time.

Under some approval policies, Codex offers to retry a denied command outside the sandbox, but only
if the command failed within 150 ms (`EARLY_EXIT_GRACE_PERIOD` in `unified_exec/process.rs`). On a
busy machine the offer goes missing, and `ask` would be recorded as `deny`.
"""

import re
from collections.abc import Callable

from codex_guide.lab.inside.job import Report
from codex_guide.lab.jail import JailError
from codex_guide.model.scenario import Scenario

ATTEMPTS = 15
# A command that ends just after the grace period can look as if it ended within it.
CONFIRMATIONS = 2

DENIAL = re.compile(
    r"not permitted|permission denied|read-only file system|ProcessFailed", re.IGNORECASE
)
# The wall time counts from the end of the grace period.
IN_TIME = re.compile(r"Wall time: 0\.000\d seconds")


def may_offer_retry(scenario: Scenario) -> bool:
    """Errs towards yes, which only costs time."""
    settings = "\n".join((*scenario.files.values(), *scenario.args))
    is_granular = re.search(r"sandbox_approval\W*true", settings) is not None
    return is_granular or ("untrusted" in settings and scenario.answer == "accept")


def steady_report(run: Callable[[], Report]) -> Report:
    """Run again until a denial is known to have come in time."""
    timely = 0
    for _ in range(ATTEMPTS):
        report = run()
        output = report.get("output", "")
        has_failed = re.search(r"Process exited with code [1-9]|ProcessFailed", output)
        if not has_failed or not DENIAL.search(output):
            return report
        timely += IN_TIME.search(output) is not None
        if timely == CONFIRMATIONS:
            return report
    raise JailError(
        "the command never failed within 150 ms, which Codex needs in order to offer a retry. "
        "Either it is slow, or this machine is too busy: try `--jobs 1`"
    )
