"""What a config says before it is changed, and which file to change."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_guide.advice.editing import rule_extents
from codex_guide.model.config.layers import Layer, dig
from codex_guide.model.host.paths import child, parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.profiles import BUILT_INS
from codex_guide.model.policy.rules import Rule
from codex_guide.model.policy.sandbox import Sandbox
from codex_guide.model.release.schema import PROXY, WORKSPACE_TABLE
from codex_guide.workspace.workspace import Workspace

RULES_FILE = "rules/needs.rules"
_SANDBOX_SETTINGS = (
    *(("sandbox_mode",), ("default_permissions",), ("permissions",)),
    *((WORKSPACE_TABLE,), PROXY),
)


class Baseline(NamedTuple):
    policy: Policy
    # The config file to change. It may not exist yet.
    layer: Layer

    @property
    def path(self) -> str:
        return self.policy.machine.path(self.layer.file, "/")

    @property
    def rules_path(self) -> str:
        """The file for new rules. It is not `default.rules`, which Codex itself rewrites."""
        return child(self.layer.folder, RULES_FILE)

    def removable_rules(self) -> Iterator[tuple[str, Rule]]:
        """Yield each `allow` rule that may be deleted, with its file's path.

        Those are the reader's own, and the project's if its config is the one to change.
        """
        machine = self.policy.machine
        folders = (child(machine.codex_home, "rules"), child(self.layer.folder, "rules"))
        for rule in self.policy.rules.prefix_rules:
            if rule.decision == "allow" and rule.location:
                path = machine.path(rule.location.file, "/")
                if parent(path) in folders and rule.location.line in rule_extents(
                    machine.read(path) or ""
                ):
                    yield path, rule

    def get(self, *path: str) -> Any:
        return self.policy.stack.config.get(*path)

    @property
    def _requested_sandbox(self) -> Sandbox:
        """The sandbox that the config asks for, even if the requirements put another in force."""
        return self.policy.sandbox.replaces or self.policy.sandbox

    @property
    def own_profile(self) -> str | None:
        """The name of the selected permission profile, unless it is a built-in one."""
        sandbox = self._requested_sandbox
        name = str(sandbox.choice.value)
        return name if sandbox.is_profile and name not in BUILT_INS else None

    @property
    def is_by_profile(self) -> bool:
        return self._requested_sandbox.is_profile

    @property
    def has_choice(self) -> bool:
        """Whether a profile or `sandbox_mode` chooses the sandbox, and not trust alone."""
        return self.is_by_profile or self.get("sandbox_mode") is not None

    @property
    def is_chosen_by_its_file(self) -> bool:
        """Whether the file to change already chooses the sandbox."""
        return bool(self.layer.table.keys() & {"sandbox_mode", "default_permissions"})

    @property
    def chooses_everywhere(self) -> bool:
        """Whether a sandbox is chosen wherever the file to change is read."""
        config = self.policy.stack.config
        choosers = config.setters("default_permissions") + config.setters("sandbox_mode")
        return self.layer.kind == "project" or any(each.kind != "project" for each in choosers)

    @property
    def mode(self) -> str:
        """The sandbox mode that the files ask for, even if Codex falls back on another."""
        wanted = self._requested_sandbox
        if wanted.is_profile:
            return BUILT_INS.get(wanted.choice.value, wanted.mode)
        by_trust = "workspace-write" if self.policy.stack.trust.value else "read-only"
        return self.get("sandbox_mode") or by_trust


def baseline_of(policy: Policy, workspace: Workspace, user_only: bool = False) -> Baseline:
    """Return the policy together with the config file to change.

    That is the last file with a sandbox setting, since it would override any other, or else the
    user's config. In a shared workspace it is always the project's config.
    """
    machine, layers = policy.machine, policy.stack.config.layers
    kinds = ("user", "profile") if user_only else ("user", "profile", "project")
    own = [layer for layer in layers if layer.kind in kinds]
    kind, folder = "user", machine.codex_home
    if workspace.is_shared:
        kind, folder = "project", child(machine.project, ".codex")
    else:
        for layer in reversed(own):
            if any(dig(layer.table, key) is not None for key in _SANDBOX_SETTINGS):
                return Baseline(policy, layer)
    absent = Layer(kind, machine.show(child(folder, "config.toml")), folder, {})
    return Baseline(policy, next((layer for layer in own if layer.file == absent.file), absent))
