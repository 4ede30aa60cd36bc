"""The administrator's limits: requirements.toml, and what managed_config.toml implies."""

from typing import Any

from codex_guide.model.layers import Layer, Layers, Setting
from codex_guide.model.loader import read_layer
from codex_guide.model.machine import Machine
from codex_guide.model.paths import child
from codex_guide.model.schema import REQUIREMENTS
from codex_guide.model.verdict import InvalidError, UnknownError

_ALIASES = {"on-failure": "on-request", "guardian_subagent": "auto_review"}
_OPTIONAL_GRANULAR = {"request_permissions": False, "skill_approval": False}


def load_requirements(machine: Machine, config: Layers) -> Layers:
    layers = read_layer(machine, "requirements", child(machine.system_folder, "requirements.toml"))
    layers += [_as_requirements(layer) for layer in config.layers if layer.kind == "managed"]
    requirements = Layers(layers)
    requirements.validate(REQUIREMENTS)
    for key in ("allowed_approval_policies", "allowed_approvals_reviewers"):
        if requirements.get(key) == []:
            raise InvalidError("requirements.empty", requirements.locate(key), key=key)
    modes = requirements.setting("allowed_sandbox_modes", default=["read-only"])
    if "read-only" not in modes.value:
        raise InvalidError("requirements.no-read-only", modes.location)
    if requirements.get("auto_review", "required_on_models"):
        place = requirements.locate("auto_review")
        raise UnknownError("unmodelled.setting", place, key="auto_review.required_on_models")
    return requirements


def canonical(value: Any) -> Any:
    """An approval policy or a reviewer, without its aliases and with its defaults."""
    if isinstance(value, dict):
        return {"granular": _OPTIONAL_GRANULAR | value["granular"]}
    return _ALIASES.get(value, value)


def within_limits(requirements: Layers, key: str, wanted: Setting) -> Setting:
    """The wanted value if the list under `key` has it, or else the list's first entry."""
    allowed = [canonical(value) for value in requirements.get(key, default=())]
    if not allowed or wanted.value in allowed:
        return wanted
    return Setting(allowed[0], requirements.locate(key))


def _as_requirements(managed: Layer) -> Layer:
    table = {}
    if policy := managed.table.get("approval_policy"):
        table["allowed_approval_policies"] = [policy]
    if reviewer := managed.table.get("approvals_reviewer"):
        table["allowed_approvals_reviewers"] = [reviewer, "user"]
    if mode := managed.table.get("sandbox_mode"):
        table["allowed_sandbox_modes"] = ["read-only", mode]
    return managed._replace(table=table)
