"""The audit that a reader gets: each fix is tried, and each saved rule is judged."""

from codex_guide.advice.audit.audit import Audit, audit, in_order
from codex_guide.advice.finding import Finding
from codex_guide.workspace.workspace import Startup


def advised_audit(startup: Startup) -> Audit:
    """Return the audit with each fix tried, and a row for each `allow` rule."""
    return audit(startup, _advised)


def _advised(ways: list[Finding], startup: Startup) -> Audit:
    policy = startup.policy
    assert policy
    if not (ways or policy.rules.prefix_rules):
        return Audit([])
    # Imported late: loading the deciders and `check` takes as long as the audit itself.
    from codex_guide.advice.audit.saved_rules import saved_rules
    from codex_guide.advice.fixes.closing import with_edits
    from codex_guide.advice.fixes.trial import with_tried_fixes

    tried = with_tried_fixes(with_edits(in_order(ways), policy, startup.workspace), startup)
    return Audit(tried, rules=saved_rules(startup))
