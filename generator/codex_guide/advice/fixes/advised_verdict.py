"""The verdict that a reader gets: the settings that it offers are tried."""

from collections.abc import Callable

from codex_guide.advice.actions import Explanation, explain_action, from_working_folder
from codex_guide.workspace.typed.action import Meaning
from codex_guide.workspace.workspace import Startup


def explain_meaning(
    startup: Startup, meaning: Meaning, accepts: bool, resolves: str
) -> Explanation:
    """Explain a reader's words. What they were taken to mean is the first assumption."""

    def explained(each: Startup) -> Explanation:
        return explain_action(from_working_folder(each), meaning.action, accepts, resolves)

    explanation = with_tried_fixes(explained(startup), startup, explained)
    return explanation._replace(assumptions=meaning.notes + explanation.assumptions)


def with_tried_fixes(
    explanation: Explanation, startup: Startup, again: Callable[[Startup], Explanation]
) -> Explanation:
    if not any(reason.edit for reason in explanation.verdict.reasons):
        return explanation
    # Imported late: a trial needs all of `check` and `audit`, and most verdicts offer no setting.
    from codex_guide.advice.fixes.unblocking import with_tried_settings

    return with_tried_settings(explanation, startup, again)
