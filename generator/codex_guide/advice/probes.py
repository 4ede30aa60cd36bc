"""Actions that try what a policy itself names: its rules, paths and hosts."""

import re
import shlex

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action


def named_commands(policy: Policy) -> list[Action]:
    patterns = (rule.pattern for rule in policy.rules.prefix_rules)
    return [Action("run", command=shlex.join(w[0] for w in pattern)) for pattern in patterns]


def named_files(policy: Policy) -> list[Action]:
    """A read and a write of each."""
    filesystem = policy.sandbox.filesystem
    actions = []
    for entry in (*filesystem.entries.values(), *filesystem.globs):
        if entry.origin not in ("root", "minimal", "protected"):
            path = portable(policy.machine, example_of(entry.path))
            actions += [Action("read", path), Action("write", path)]
    return actions


def named_hosts(policy: Policy) -> list[Action]:
    rules = policy.proxy.rules if policy.proxy else ()
    return [Action("connect", host=example_of(rule.pattern)) for rule in rules]


def own_probes(policy: Policy, limit: int) -> list[Action]:
    """What tells most about each of the reader's own folders and hosts, up to `limit` of each."""
    filesystem, machine = policy.sandbox.filesystem, policy.machine
    entries = (*filesystem.entries.values(), *filesystem.globs)
    files = []
    for entry in [e for e in entries if e.origin in ("listed", "in-workspace", "managed")][:limit]:
        path = example_of(entry.path)
        is_folder = machine.disk.kind(path) == "folder" or (
            entry.access == "write" and not machine.disk.kind(path)
        )
        shown = portable(machine, f"{path}/x" if is_folder else path)
        files.append(
            Action("read" if entry.access == "deny" else "write", shown.removeprefix("./"))
        )
    # A pattern that is no plain name may hold a login.
    hosts = (action for action in named_hosts(policy) if re.fullmatch(r"[\w.-]+", action.host))
    return files + list(hosts)[:limit]


def example_of(pattern: str) -> str:
    return re.sub(r"\*+", "x", pattern.replace("/**/", "/"))


def portable(machine: Machine, path: str) -> str:
    """From the working folder or the home folder, so that it names the same place elsewhere."""
    for folder, short in ((machine.cwd, "."), (machine.home, "~")):
        if folder != "/" and is_within(path, folder):
            return short + path.removeprefix(folder)
    return machine.show(path)
