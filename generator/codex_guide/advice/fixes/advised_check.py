"""The mistakes that a reader is shown: each fix that has an edit is tried first."""

from codex_guide.advice.check.check import find_all
from codex_guide.advice.finding import Finding
from codex_guide.workspace.workspace import Startup


def advised_check(startup: Startup) -> list[Finding]:
    findings = find_all(startup)
    if not any(finding.edits for finding in findings):
        return findings
    # Imported late: the trial loads the deciders, which a clean check does not need.
    from codex_guide.advice.fixes.trial import with_tried_fixes

    return with_tried_fixes(findings, startup)
