"""All that `explain` finds out about a workspace."""

from codex_guide.advice.actions import Explanation, blind_spots, everyday_actions, verdicts_on
from codex_guide.advice.check.dead_keys import dead_keys
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.fixes.advised_check import advised_check
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.message import message
from codex_guide.model.release.history import for_release, release_doubts
from codex_guide.workspace.workspace import Startup


class Overview:
    """With an explanation, it answers for that action in place of the everyday ones."""

    def __init__(
        self, startup: Startup, explanation: Explanation | None, release: str = CODEX_RELEASE
    ) -> None:
        policy = startup.policy
        self.folder = startup.machine.show(startup.started_on.cwd)
        # Why there is no policy.
        self.stop = startup.stop
        self.release = release
        self.doubts = release_doubts(release)
        self.explanation = explanation and explanation._replace(
            verdict=for_release(explanation.verdict, release)
        )
        self.facts = effective_policy(policy) if policy else []
        self.dead_keys = dead_keys(policy) if policy else []
        self.everyday = (
            [] if explanation or not policy else verdicts_on(everyday_actions(startup), startup)
        )
        self.findings = advised_check(startup)
        self.scope = blind_spots(startup)
        if self.everyday:
            self.scope.insert(0, message("assume.everyday"))
