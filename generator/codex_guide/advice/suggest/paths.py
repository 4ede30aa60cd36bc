"""The folders and files that a config names, after some changes."""

from collections.abc import Iterator

from codex_guide.advice.suggest.baseline import Baseline
from codex_guide.advice.suggest.changes import Changes
from codex_guide.model.config.layers import dig
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, is_within, parent
from codex_guide.model.policy.sandbox import FULL_ACCESS
from codex_guide.model.release.schema import WORKSPACE_TABLE
from codex_guide.model.syntax.wildcards import has_glob

# The value of each line of a `filesystem` table, by its keys.
Lines = dict[tuple[str, ...], str | int]

_TEMPORARY = {"exclude_slash_tmp": ":slash_tmp", "exclude_tmpdir_env_var": ":tmpdir"}


def written(machine: Machine, path: str) -> str:
    """Spell a path for a config: from `~` if possible, so that it serves other users too."""
    shown = machine.show(path)
    if machine.home != "/" and is_within(path, machine.home):
        shown = "~" + shown[len(machine.show(machine.home)) :]
    # Windows takes forward slashes, which need no escaping.
    return shown.replace("\\", "/") if machine.platform == "windows" else shown


def missing_folders(changes: Changes, baseline: Baseline) -> list[str]:
    """Return the absent folders that the reader must make for the changes to work.

    The sandbox leaves out a writable folder that is absent. On Linux it also blocks the absent
    parent of a read-only or denied path, and fails if two such paths share that parent.
    """
    machine, filesystem = baseline.policy.machine, baseline.policy.sandbox.filesystem
    access_by_path = dict(changes.of("path"))
    for name, access in changes.of("relative").items():
        access_by_path[machine.path(name, machine.cwd)] = access
    folders = [path for path, access in access_by_path.items() if access == "write"]
    if machine.platform == "linux" and baseline.layer.kind != "project":
        for path, access in access_by_path.items():
            if access != "write" and not has_glob(path):
                parent_entry = filesystem.entry_for(parent(path))
                if parent_entry and parent_entry.access == "write":
                    folders.append(parent(path))
    return [path for path in dict.fromkeys(folders) if not machine.disk.kind(path)]


def root_texts(changes: Changes, baseline: Baseline) -> list[str]:
    """Return all of `writable_roots`, old and new, since one file's list replaces another's."""
    machine, roots = baseline.policy.machine, _roots(baseline)
    kept = dig(baseline.layer.table, (WORKSPACE_TABLE, "writable_roots"))
    if kept is None:
        kept = [written(machine, root) for root in roots]
    return [*kept, *(written(machine, path) for path in changes.of("path") if path not in roots)]


def _roots(baseline: Baseline) -> list[str]:
    setters = baseline.policy.stack.config.setters(WORKSPACE_TABLE, "writable_roots")
    texts = baseline.get(WORKSPACE_TABLE, "writable_roots") or ()
    return [baseline.policy.machine.path(text, setters[0].folder) for text in texts]


def filesystem_lines(changes: Changes, baseline: Baseline, mode: str) -> Lines:
    """The new lines of a profile's `filesystem` table."""
    machine, lines = baseline.policy.machine, dict(_carried_over(baseline, mode))
    if changes.has("runtime"):
        lines[(":minimal",)] = "read"
    if changes.has("depth"):
        lines[("glob_scan_max_depth",)] = max(map(int, changes.of("depth")))
    existing = baseline.policy.sandbox.profile.get("filesystem", default={})
    spelt = {machine.path(key, machine.cwd): key for key in existing if not key.startswith(":")}
    for path, access in _entries_for(changes.of("path"), changes):
        key = spelt.get(path) or written(machine, path)
        # The entries for what is below it must stay.
        keys = (key, ".") if isinstance(existing.get(key), dict) else (key,)
        if not _would_lift_a_denial(baseline, path, access):
            lines[keys] = access
    for name, access in _entries_for(changes.of("relative"), changes):
        if not _would_lift_a_denial(baseline, machine.path(name, machine.cwd), access):
            lines[":workspace_roots", name] = access
    return lines


def _would_lift_a_denial(baseline: Baseline, path: str, access: str) -> bool:
    """Return whether this access would open a path that the config denies."""
    # A denial of the whole disk does not count, since it is only a default.
    filesystem = baseline.policy.sandbox.filesystem
    if access == "deny" or not filesystem.denials:
        return False
    entry = filesystem.entry_for(path)
    return entry is not None and entry.access == "deny" and entry.path != "/"


def _carried_over(baseline: Baseline, mode: str) -> Iterator[tuple[tuple[str, ...], str | int]]:
    """Yield the lines that make a new profile give the answers that `sandbox_mode` gave."""
    if baseline.own_profile or mode != baseline.mode:
        return
    if mode == FULL_ACCESS:
        yield (":root",), "write"
    elif mode == "workspace-write" and not baseline.is_by_profile:
        for key, name in _TEMPORARY.items():
            if baseline.get(WORKSPACE_TABLE, key):
                yield (name,), "read"
        yield from (
            ((written(baseline.policy.machine, root),), "write") for root in _roots(baseline)
        )


def _entries_for(paths: dict[str, str], changes: Changes) -> Iterator[tuple[str, str]]:
    """Yield each path with its access, and read-only entries that guard a writable `.git`."""
    for path, access in paths.items():
        # A denial inside another is left out, since on Linux Codex would not start with it.
        if access == "deny" and any(paths.get(each) == "deny" for each in _above(path)):
            continue
        yield path, access
        if access == "write" and f"/{path}".endswith("/.git"):
            # Git would run what the agent puts there, with no sandbox.
            guards = ["hooks"] if changes.has("git-config") else ["hooks", "config"]
            yield from (
                (f"{path}/{name}", "read") for name in guards if f"{path}/{name}" not in paths
            )


def _above(path: str) -> list[str]:
    return ancestors(parent(path)) if "/" in path else []
