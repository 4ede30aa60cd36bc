"""Short ways to write a need, and a machine to hold it to."""

from advice.machines import scenario
from codex_guide.advice.needs.need import need_on
from codex_guide.model.host.machine import machine_for
from codex_guide.model.verdict import Location
from codex_guide.workspace.workspace import Workspace

_TARGETS = {"connect": "host", "run": "command", "variable": "name"}


def need(action, expect, *, escalate=False, **keys):
    """`action` is an `op` and its target; `patch` stands for a write by patch."""
    op, _, target = action.partition(" ")
    written = {"op": "write", "via": "patch"} if op == "patch" else {"op": op}
    if target:
        written[_TARGETS.get(op, "path")] = target
    row = {"action": written | {"escalate": escalate}, "expect": expect, **keys}
    return need_on("linux", row, Location(action))


def machine(config="", **keys):
    return Workspace(machine_for(scenario(config, **keys).setup))
