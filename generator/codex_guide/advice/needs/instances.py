"""The actions that a need stands for. A `*` in its path or host makes it stand for many."""

import re

from codex_guide.advice.audit.samples import UNNAMED, host_samples, matches_of
from codex_guide.advice.needs.need import Need
from codex_guide.advice.survey import Survey
from codex_guide.advice.typed_action import meaning_of
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import pattern_matches
from codex_guide.model.syntax.wildcards import glob_matches, matching_paths

ANY_OTHER_HOST = "*"
# A real tree can have thousands, and the deepest decide.
_MAX_DEEP_FILES = 3


def meant(action: Action, survey: Survey) -> Action:
    """As `explain` reads it, but a pattern stays one. Raises `WordsError`."""
    if re.fullmatch(r"\*|\*\*?\.[\w.-]+", action.host):
        return action
    if "*" not in action.path:
        return meaning_of(action, survey).action
    fixed, wild = action.path.replace("\\", "/").split("*", 1)
    folder, slash, name = fixed.rpartition("/")
    start = meaning_of(action._replace(path=folder or slash or "."), survey).action
    path = f"{start.path.rstrip('/')}/{name}*{wild}"
    return start._replace(path=path.removeprefix("./"))


def instances(need: Need, action: Action, policy: Policy) -> list[Action]:
    """For what must be stopped, also each match that the settings may treat otherwise."""
    is_thorough = need.expect != "allow"
    if "*" in action.host:
        return [action._replace(host=host) for host in _hosts(action.host, policy, is_thorough)]
    if "*" in action.path:
        machine = policy.machine
        paths = _paths(machine.path(action.path, machine.project), policy, is_thorough)
        if need.expect == "ask":
            # Asking before each edit is about the project's files, and need not stop commits.
            paths = [paths[0], *(path for path in paths if "/.git/" not in path)]
        return [action._replace(path=machine.show(path)) for path in dict.fromkeys(paths)]
    return [action]


def _hosts(pattern: str, policy: Policy, is_thorough: bool) -> list[str]:
    if pattern == ANY_OTHER_HOST:
        return [f"{UNNAMED}.example"]
    rest = pattern.lstrip("*.")
    named = [host for host, _ in host_samples(policy, policy)] if is_thorough else []
    hosts = dict.fromkeys([f"{UNNAMED}.{rest}", rest, *named])
    return [host for host in hosts if pattern_matches(pattern, host)]


def split_pattern(pattern: str) -> tuple[str, str]:
    """The folder before the first `*`, and the rest. Brackets in that folder's name are plain."""
    folder = pattern.partition("*")[0].rpartition("/")[0]
    return folder or "/", pattern[len(folder) + 1 :]


def _paths(pattern: str, policy: Policy, is_thorough: bool) -> list[str]:
    start, rest = split_pattern(pattern)
    names = list(matches_of(rest))
    if not is_thorough:
        return [child(start, names[0])]
    disk, filesystem = policy.machine.disk, policy.sandbox.filesystem
    opened = (entry.path for entry in filesystem.entries.values() if entry.access != "deny")
    for path in (path for path in opened if path != start and is_within(path, start)):
        name = path.removeprefix(child(start, ""))
        inside = [f"{name}/{each}" for each in (UNNAMED, *matches_of(rest.rpartition("/")[2]))]
        candidates = inside if disk.kind(path) == "folder" else [name]
        names += (each for each in candidates if glob_matches(rest, each))
    if filesystem.scan_depth and "**/" in rest:
        present = matching_paths(rest, disk.files_below(start, None))
        names += sorted(present, key=lambda name: -name.count("/"))[:_MAX_DEEP_FILES]
    return [child(start, name) for name in names]
