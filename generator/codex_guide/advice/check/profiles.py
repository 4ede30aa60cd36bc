"""Permission profiles that nothing selects."""

from collections.abc import Iterator, Sequence
from typing import Any

from codex_guide.advice.check.causes import declare, found
from codex_guide.advice.finding import Finding
from codex_guide.model.config.layers import Layer, dig
from codex_guide.model.config.loader import read_layer
from codex_guide.model.disclosure import shown_key
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.profiles import profile_definitions
from codex_guide.model.verdict import NoVerdictError

declare("warning", {"unselected-profile": "permission-profiles.md"})
declare("note", {"idle-profile": "permission-profiles.md"})


def check_selection(policy: Policy, layers: Sequence[Layer]) -> Iterator[Finding]:
    """Report unused profiles. Where none at all is in effect, `ignored-profile` says so instead."""
    if not policy.sandbox.is_profile:
        return
    definitions = profile_definitions(policy.stack.config, policy.requirements)
    profiles = definitions.get("permissions", default={})
    if profiles.keys() <= set(policy.sandbox.profile.names):
        return
    selected = _selected(policy, [*layers, *_config_profiles(policy.machine)], profiles)
    for name in profiles:
        if name in selected:
            continue
        words = {"name": shown_key(name), "used": policy.sandbox.choice.value}
        place = definitions.locate("permissions", name)
        code = "unselected-profile" if _has_denial(profiles[name]) else "idle-profile"
        yield found(code, place, **words)


def _config_profiles(machine: Machine) -> Iterator[Layer]:
    """The files that `--profile` could load."""
    for name in machine.disk.names(machine.codex_home):
        if name.endswith(".config.toml"):
            try:
                yield from read_layer(machine, "profile", child(machine.codex_home, name))
            except NoVerdictError:
                continue  # A file that does not load selects nothing.


def _selected(policy: Policy, layers: list[Layer], profiles: dict[str, Any]) -> set[str]:
    """The profiles that some file names, and those that they extend."""
    allowed = policy.requirements.get("allowed_permission_profiles", default={})
    pending = [name for name in allowed if allowed[name]]
    pending += [layer.table.get("default_permissions") for layer in layers]
    selected = set()
    while pending:
        name = pending.pop()
        if isinstance(name, str) and name not in selected:
            selected.add(name)
            pending.append(dig(profiles, (name, "extends")))
            pending += [dig(layer.table, ("permissions", name, "extends")) for layer in layers]
    return selected


def _has_denial(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_denial, value.values()))
    return value in ("deny", "none")
