"""Hooks that have a say in a decision. What such a program answers cannot be known.

A hook runs if an administrator supplies it, or the user has trusted it
(hooks/src/engine/discovery.rs).
"""

import re

from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layers, dig, dotted
from codex_guide.model.config.loader import Stack
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.mistakes import Report
from codex_guide.model.policy.requirements import feature
from codex_guide.model.release.tool_settings import HOOK_EVENTS, HOOK_TYPES
from codex_guide.model.verdict import InvalidError, Location, UnknownError

# Each event, and its name in the keys of `[hooks.state]`.
_DECIDING_EVENTS = {
    "PreToolUse": "pre_tool_use",
    "PermissionRequest": "permission_request",
    "SessionStart": "session_start",
    "UserPromptSubmit": "user_prompt_submit",
    "PreCompact": "pre_compact",
    "PostCompact": "post_compact",
}
# In the lab, hooks for these can end a turn before the agent acts. They cannot allow anything.
TURN_ENDING_EVENTS = ("UserPromptSubmit", "SessionStart", "PreCompact", "PostCompact")
MANAGED_KINDS = ("system", "managed", "requirements")
_PLAIN_MATCHER = r"[\w|^$-]*|\.?\*"


def deciding_hooks(
    machine: Machine, stack: Stack, requirements: Layers, flags: Flags, report: Report
) -> dict[str, Location | None]:
    """Return where a hook is, for each event that can block, rewrite or approve an action."""
    layers = [*stack.config.layers, *requirements.layers]
    if feature(stack.config, requirements, "hooks", "codex_hooks").value is False:
        return {}
    _require_loadable(requirements, report)
    if flags.has("--dangerously-bypass-hook-trust"):
        # Plugins bring hooks too, and the model does not read plugins.
        return dict.fromkeys(_DECIDING_EVENTS, Location("--dangerously-bypass-hook-trust"))
    found: dict[str, Location | None] = {}
    system_file = child(machine.system_folder, "hooks.json")
    system_text = machine.read(system_file) or ""
    states = stack.config.get("hooks", "state", default={})
    managed = [layer for layer in layers if layer.kind in MANAGED_KINDS]
    for event, label in _DECIDING_EVENTS.items():
        for key, state in states.items():
            if f":{label}:" in key and state.get("enabled", True):
                found[event] = stack.config.locate("hooks", "state", key)
        for layer in managed:
            if dig(layer.table, ("hooks", event)):
                found[event] = layer.locate("hooks", event)
        if event in system_text:
            found[event] = Location(machine.show(system_file))
    return found


def check_hook_keys(layers: Layers, report: Report) -> None:
    for path, hook in _hooks(layers):
        for key in HOOK_TYPES[hook["type"]]:
            if not isinstance(hook.get(key), str):
                place = layers.locate(*path)
                report(InvalidError("config.missing-key", place, key=dotted(path), expected=key))


def _hooks(layers: Layers) -> list[tuple[tuple[str | int, ...], dict[str, str]]]:
    return [
        (("hooks", event, group_index, "hooks", index), hook)
        for event, groups in layers.get("hooks", default={}).items()
        if event in HOOK_EVENTS
        for group_index, group in enumerate(groups)
        for index, hook in enumerate(group.get("hooks", ()))
    ]


def _require_loadable(layers: Layers, report: Report) -> None:
    """Codex does not start if it has to skip a required hook. Only plain ones are known to load."""
    for path, hook in _hooks(layers):
        matcher = layers.get(*path[:3], "matcher", default="")
        is_plain = hook["type"] == "command" and str(hook.get("command", "")).strip()
        if not (is_plain and re.fullmatch(_PLAIN_MATCHER, matcher)):
            report(UnknownError("unmodelled.setting", layers.locate(*path), key=dotted(path)))
