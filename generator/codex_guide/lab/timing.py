"""The one decision of Codex's that depends on time.

Under some approval policies, Codex offers to retry a denied command outside the sandbox, but only
if the command failed within 150 ms (`EARLY_EXIT_GRACE_PERIOD` in `unified_exec/process.rs`). On a
busy machine the offer goes missing, and `ask` would be recorded as `deny`.
"""

import re
import time
from collections.abc import Callable

from codex_guide.lab.inside.job import JobReport
from codex_guide.lab.jail import JailError
from codex_guide.model.scenario import Scenario

GRACE_PERIOD = 0.15
# The lab can time only the whole tool call. One that took a little longer than the grace period
# was probably in time, which is believed after several agree.
NEARLY_IN_TIME = 0.25
CONFIRMATIONS = 5
ATTEMPTS = 30
# Seconds more to wait after each attempt.
BACK_OFF = 0.02

FAILURE = re.compile(r"Process exited with code [1-9]|ProcessFailed")
DENIAL = re.compile(r"(?i)not permitted|permission denied|read-only file system|was blocked")


def may_have_missed_retry(scenario: Scenario, report: JobReport) -> bool:
    """Return whether Codex may have been too slow to offer a retry. A wrong yes only costs time."""
    settings = "\n".join((*scenario.setup.files.values(), *scenario.setup.args))
    offers_retry = re.search(r"sandbox_approval\W*true", settings) or (
        "untrusted" in settings and report.get("prompts")
    )
    output = report.get("output", "")
    was_denied = FAILURE.search(output) and DENIAL.search(output)
    return bool(offers_retry and was_denied and report["seconds"] > GRACE_PERIOD)


def timely_report(scenario: Scenario, run: Callable[[], JobReport]) -> JobReport:
    """Run again until the retry is offered, or the denial is known to have come in time."""
    confirmations = 0
    for attempt in range(ATTEMPTS):
        report = run()
        if report.get("seconds", 0) < NEARLY_IN_TIME:
            confirmations += 1
        if confirmations == CONFIRMATIONS or not may_have_missed_retry(scenario, report):
            return report
        time.sleep(attempt * BACK_OFF)
    raise JailError(
        "the command never failed within 150 ms, which Codex needs in order to offer a retry. "
        "Either it is slow, or this machine is too busy"
    )
