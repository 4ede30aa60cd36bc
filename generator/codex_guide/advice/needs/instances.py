"""The actions that a need stands for. A `*` in its path or host makes it stand for many."""

import re
from collections.abc import Iterator

from codex_guide.advice.audit.samples import UNNAMED, host_samples, matches_of
from codex_guide.advice.needs.need import Need
from codex_guide.advice.survey import Survey
from codex_guide.advice.typed_action import meaning_of, without_shell_prompts
from codex_guide.advice.typed_text import WordsError
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import pattern_matches
from codex_guide.model.syntax.wildcards import glob_matches, matching_paths

ANY_OTHER_HOST = "*"
# A real tree can have thousands, and the deepest decide.
_MAX_DEEP_FILES = 3


def as_meant(action: Action, survey: Survey) -> Action:
    """As `explain` reads it, but a pattern stays one. Raises `WordsError`."""
    action = action._replace(command=without_shell_prompts(action.command))
    if re.fullmatch(r"\*|\*\*?\.[\w.-]+", action.host):
        return action
    if "*" not in action.path:
        return meaning_of(action, survey).action
    fixed, wild = action.path.replace("\\", "/").split("*", 1)
    folder, slash, name = fixed.rpartition("/")
    if re.search(r"[?\[{]", name + wild):
        # No few examples would stand for it.
        raise WordsError("needs.error.pattern")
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
    if is_thorough:
        names += (*_hard_examples(rest, policy), *_matches_in_open_paths(start, rest, policy))
        names += _present(start, rest, policy)
    return [child(start, name) for name in (names if is_thorough else names[:1])]


def _hard_examples(rest: str, policy: Policy) -> list[str]:
    """One deeper than any pattern of the settings spells out, and one with nothing for `*`."""
    filesystem = policy.sandbox.filesystem
    depth = max((glob.path.count("/") for glob in filesystem.globs), default=1)
    if filesystem.scan_depth and policy.machine.platform == "linux":
        # Past a chosen limit, only the files that are really there count.
        depth = min(depth, filesystem.scan_depth - 1)
    deep = re.sub(r"\*+", UNNAMED, rest.replace("**/", f"{UNNAMED}/" * depth))
    bare = rest.replace("**/", "").replace("*", "")
    return [name for name in (deep, bare) if name and glob_matches(rest, name)]


def _matches_in_open_paths(start: str, rest: str, policy: Policy) -> Iterator[str]:
    """The matches at or in each path that the settings open."""
    for entry in policy.sandbox.filesystem.entries.values():
        if entry.access != "deny" and entry.path != start and is_within(entry.path, start):
            name = entry.path.removeprefix(child(start, ""))
            inside = [f"{name}/{each}" for each in (UNNAMED, *matches_of(rest.rpartition("/")[2]))]
            candidates = inside if policy.machine.disk.kind(entry.path) == "folder" else [name]
            yield from (each for each in candidates if glob_matches(rest, each))


def _present(start: str, rest: str, policy: Policy) -> list[str]:
    """The deepest of the real matches. For a whole folder, its entries say all."""
    if rest in ("*", "**"):
        return []
    depth = None if "**" in rest else rest.count("/") + 1
    present = matching_paths(rest, policy.machine.disk.files_below(start, depth))
    return sorted(present, key=lambda name: -name.count("/"))[:_MAX_DEEP_FILES]
