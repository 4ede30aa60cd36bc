"""Try the settings that a verdict offers for what a command lacks."""

from collections.abc import Callable, Sequence

from codex_guide.advice.actions import Explanation
from codex_guide.advice.fixes.trial import Trial, after_edits
from codex_guide.advice.suggest.baseline import baseline_of
from codex_guide.model.edit import Edit
from codex_guide.model.verdict import Location, Reason, Verdict, because
from codex_guide.workspace.workspace import Startup

# One fix can bring the next lack into view: first the mode, then the network, then a cache.
_MAX_ROUNDS = 6
# Any host is a route for a secret, and a listening port takes the whole network. The fixes say so.
_STATED = {"secret-and-route": "fix.", "open-sockets": "fix.listen"}

Explainer = Callable[[Startup], Explanation]


def with_tried_settings(
    explanation: Explanation, startup: Startup, again: Explainer
) -> Explanation:
    """Keep the fixes if they work together, and add any that must follow. Otherwise say so.

    `again` explains the same action in another workspace.
    """
    verdict = explanation.verdict
    if startup.policy is None:
        return explanation
    file = baseline_of(startup.policy, startup.workspace).layer.file
    fixes = _fixes_that_work(verdict, startup, file, again)
    steps = [reason for reason in verdict.reasons if not reason.edit]
    if fixes is None:
        steps = [reason for reason in steps if not reason.code.startswith("fix.")]
        can_ask = not startup.policy.approvals.refusal("sandbox_approval")
        leaves = can_ask and not startup.policy.sandbox.filesystem.denials
        steps.append(because("fix.ask") if leaves else because("fix.own-terminal"))
    else:
        steps += fixes
    return explanation._replace(verdict=verdict._replace(reasons=tuple(steps)))


def _fixes_that_work(
    verdict: Verdict, startup: Startup, file: str, again: Explainer
) -> list[Reason] | None:
    fixes: list[Reason] = []
    folders: list[str] = []
    edit, after, machine = Edit({}), startup, startup.machine
    for _ in range(_MAX_ROUNDS):
        # Two fixes may set one list, so each round takes only the first.
        fix = next((reason for reason in verdict.reasons if reason.edit), None)
        if fix is None or fix.edit is None:
            break
        fixes = [each for each in fixes if not _is_replaced(each, fix.edit)]
        fixes.append(fix._replace(location=Location(file)))
        edit = edit.then(fix.edit)
        named = (
            r.params["path"] for r in verdict.reasons if r.code in ("fix.folder", "fix.create")
        )
        folders += (machine.path(path, machine.cwd) for path in named)
        changed = after_edits(startup, {file: edit}, folders)
        if changed is None:
            return None
        after = changed
        verdict = again(after).verdict
    else:
        return None
    trial = Trial(startup)
    if (
        after.policy is None
        or verdict.outcome != "allow"
        or verdict.works is False
        or trial.breaks(after)
    ):
        return None
    new = {finding.code for finding in trial.new_findings(after)}
    if not all(_is_stated(code, fixes) for code in new):
        return None
    return [*fixes, because("fix.opens-route")] if "secret-and-route" in new else fixes


def _is_replaced(earlier: Reason, later: Edit) -> bool:
    return earlier.edit is not None and earlier.edit.settings.keys() <= later.settings.keys()


def _is_stated(code: str, fixes: Sequence[Reason]) -> bool:
    return code in _STATED and any(fix.code.startswith(_STATED[code]) for fix in fixes)
