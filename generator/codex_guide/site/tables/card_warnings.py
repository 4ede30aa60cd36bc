"""The warnings of `check` on a claim's setup. Codex's own steps never mention what it ignores."""

from codex_guide.advice.check.check import check_setup
from codex_guide.advice.finding import Finding
from codex_guide.claims.gate import Checked
from codex_guide.model.message import reason_message
from codex_guide.model.scenario import Setup
from codex_guide.site.memo import Memo

# Many tables share a setup.
_CHECKED_SETUPS = Memo()


def warnings_for(checked: Checked, on_linux: Checked | None) -> list[Finding]:
    """Return the setup's warnings that the verdict's reasons do not give already.

    `on_linux` is the claim of which this is another platform's form.
    """
    verdict = checked.verdict
    if verdict is None or verdict.outcome == "invalid":
        return []
    # Checking takes time, and the traps that tables show are all written for Linux first.
    if on_linux and not _warnings_about(on_linux.claim.scenario.setup):
        return []
    said = [reason_message(reason) for reason in verdict.reasons]
    found = _warnings_about(checked.claim.scenario.setup)
    return [finding for finding in found if finding.cause not in said]


def _warnings_about(setup: Setup) -> list[Finding]:
    # Many claims differ only in what happens once Codex has started.
    setup = setup._replace(before="")
    findings = _CHECKED_SETUPS.call(repr(setup), check_setup, setup)
    return [finding for finding in findings if finding.severity == "warning"]
