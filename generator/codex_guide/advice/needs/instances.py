"""The actions that a need stands for. A `*` in its path or host makes it stand for many."""

import re
from collections.abc import Iterator

from codex_guide.advice.needs.need import Need
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import pattern_matches
from codex_guide.model.syntax.wildcards import glob_matches, matching_paths
from codex_guide.workspace.examples import UNNAMED, host_examples, matches_of
from codex_guide.workspace.typed.action import meaning_of, without_shell_prompts
from codex_guide.workspace.typed.text import WordsError
from codex_guide.workspace.workspace import Startup

ANY_OTHER_HOST = "*"
# This finds the one class that a need's pattern may hold, such as `[!e]`.
ANY_BUT_ONE = r"\[![a-z]\]"
# A real tree can have thousands, and the deepest decide.
_MAX_DEEP_FILES = 3
_READING = ("read", "view")
_WHOLE_FOLDER = ("*", "**")


def as_meant(action: Action, startup: Startup) -> Action:
    """As `explain` reads it, but a pattern stays one. Raises `WordsError`."""
    action = action._replace(command=without_shell_prompts(action.command))
    if re.fullmatch(r"\*|\*\*?\.[\w.-]+", action.host):
        return action
    if "*" not in action.path:
        return meaning_of(action, startup).action
    fixed, wild = action.path.replace("\\", "/").split("*", 1)
    folder, slash, name = fixed.rpartition("/")
    if re.search(r"[?\[{]", re.sub(ANY_BUT_ONE, "", name + wild)):
        # No few examples would stand for it.
        raise WordsError("needs.error.pattern")
    start = meaning_of(action._replace(path=folder or slash or "."), startup).action
    path = f"{start.path.rstrip('/')}/{name}*{wild}"
    return start._replace(path=path.removeprefix("./"))


def instances(need: Need, action: Action, policy: Policy) -> list[Action]:
    """For what must be stopped, also each match that the settings may treat otherwise."""
    is_thorough = need.expect != "allow"
    if "*" in action.host:
        return [action._replace(host=host) for host in _hosts(action.host, policy, is_thorough)]
    if not action.path:
        return [action]
    machine = policy.machine
    named = machine.path(action.path, machine.project)
    paths = _paths(named, action, policy, is_thorough) if "*" in action.path else [named]
    if need.expect == "ask":
        # Asking before each edit is about the project's files, and need not stop commits.
        paths = [paths[0], *(path for path in paths if "/.git/" not in path)]
    elif need.expect == "deny" and action.op in (*_READING, "write") and action.via != "patch":
        # To close a link does not close the file behind it.
        paths = list(map(machine.disk.real, paths))
    if paths == [named]:
        return [action]
    return [action._replace(path=machine.show(path)) for path in dict.fromkeys(paths)]


def _hosts(pattern: str, policy: Policy, is_thorough: bool) -> list[str]:
    if pattern == ANY_OTHER_HOST:
        return [f"{UNNAMED}.example"]
    rest = pattern.lstrip("*.")
    named = [host for host, _ in host_examples(policy, policy)] if is_thorough else []
    hosts = dict.fromkeys([f"{UNNAMED}.{rest}", rest, *named])
    return [host for host in hosts if pattern_matches(pattern, host)]


def split_pattern(pattern: str) -> tuple[str, str]:
    """The folder before the first `*`, and the rest. Brackets in that folder's name are plain."""
    folder = pattern.partition("*")[0].rpartition("/")[0]
    return folder or "/", pattern[len(folder) + 1 :]


def _paths(pattern: str, action: Action, policy: Policy, is_thorough: bool) -> list[str]:
    start, rest = split_pattern(pattern)
    names = list(matches_of(rest))
    if is_thorough:
        names += (*_hard_examples(rest, policy), *_matches_in_open_paths(start, rest, policy))
        names += _present(start, rest, policy)
    if is_thorough and action.op in _READING:
        names += _links(start, rest, policy)
    return [child(start, name) for name in (names if is_thorough else names[:1])]


def _hard_examples(rest: str, policy: Policy) -> list[str]:
    """One deeper than any pattern of the settings spells out, and one with nothing for `*`."""
    filesystem = policy.sandbox.filesystem
    depth = max((glob.path.count("/") for glob in filesystem.globs), default=1)
    if filesystem.scan_depth and policy.machine.platform == "linux":
        # Past a chosen limit, only the folders that are really there count.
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
    if rest in _WHOLE_FOLDER:
        return []
    files = policy.machine.disk.files_below(start, _reach(rest))
    deepest = sorted(matching_paths(rest, files), key=_slashes, reverse=True)[:_MAX_DEEP_FILES]
    if not (files and policy.sandbox.filesystem.scan_depth):
        return deepest
    # A secret is in no checkout, and tomorrow's may be in any of today's folders.
    folder, slash, _ = max(files, key=_slashes).rpartition("/")
    beside = (folder + slash + name for name in matches_of(rest.rpartition("/")[2]))
    return deepest + [name for name in beside if glob_matches(rest, name)]


def _links(start: str, rest: str, policy: Policy) -> Iterator[str]:
    """Of a whole folder, only its own: deeper ones, as in `.venv`, lead to the system's files."""
    disk = policy.machine.disk
    links = disk.links_below(start, 1 if rest in _WHOLE_FOLDER else _reach(rest))
    for name in matching_paths(rest, links):
        if kind := disk.kind(child(start, name)):
            yield f"{name}/{UNNAMED}" if kind == "folder" else name


def _reach(pattern: str) -> int | None:
    return None if "**" in pattern else _slashes(pattern) + 1


def _slashes(name: str) -> int:
    return name.count("/")
