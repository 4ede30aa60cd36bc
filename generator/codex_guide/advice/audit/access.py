"""What a sandboxed command can read and write, as the policy model says."""

from functools import cache, partial

from codex_guide.advice.audit.folder_tree import folder_tree
from codex_guide.advice.audit.ways import step
from codex_guide.model.decide.confinement import Confinement
from codex_guide.model.decide.effects import sandbox_view
from codex_guide.model.message import Message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.verdict import UnknownError
from codex_guide.workspace.examples import portable
from codex_guide.workspace.unseen import with_listed_folders


class AgentAccess:
    def __init__(self, policy: Policy) -> None:
        self.policy, self.machine = policy, policy.machine
        self.tree = cache(partial(folder_tree, policy.machine))
        self._filesystem = policy.sandbox.filesystem
        # Without a sandbox on Windows, each command asks first, and patches keep to the policy.
        is_idle = policy.lacks_windows_sandbox or policy.sandbox.is_off
        self._view = (
            None if is_idle else sandbox_view(with_listed_folders(policy), Confinement.SANDBOX)
        )

    def path(self, text: str) -> str:
        return self.machine.path(text, self.machine.cwd)

    def shown(self, path: str) -> str:
        return portable(self.machine, path).removeprefix("./")

    def writing(self, path: str) -> Message | None:
        """Return the step that says that the agent can write the path, or None if it cannot."""
        real = self.machine.disk.real(path)
        entry = self._filesystem.entry_for(real)
        is_open, place = bool(entry and entry.access == "write"), entry and entry.location
        # What Windows' sandbox enforces is not always known, so there the policy itself counts.
        if self._view and self.machine.platform != "windows":
            effect = self._view.write(real)
            is_open, place = effect.succeeds, effect.reason.location
        if not is_open:
            return None
        return step(
            "can-write", place or self.policy.sandbox.choice.location, path=self.shown(path)
        )

    def can_read(self, path: str) -> bool | None:
        """Return whether the agent can read what the path leads to, or None if that is unknown."""
        try:
            return self._view is None or self._view.read(self.machine.disk.real(path)).succeeds
        except UnknownError:
            return None
