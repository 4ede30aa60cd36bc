"""Find the project that a folder belongs to, and whether the user trusts it."""

from collections.abc import Iterable

from codex_guide.model.layers import Layers, Setting
from codex_guide.model.machine import Machine
from codex_guide.model.paths import ancestors, child, parent


def marked_root(machine: Machine, markers: Iterable[str]) -> str | None:
    """The nearest folder, from the working one up, that holds one of the markers."""
    for folder in ancestors(machine.cwd):
        if any(_is_marker(machine, child(folder, marker)) for marker in markers):
            return folder
    return None


def _is_marker(machine: Machine, path: str) -> bool:
    kind = machine.disk.kind(path)
    # The sandbox leaves empty `.git` folders behind, which are not repositories.
    if kind == "folder" and path.endswith("/.git"):
        kind = machine.disk.kind(child(path, "HEAD"))
    return kind is not None


def git_pointer(machine: Machine, folder: str) -> str | None:
    """Where the `gitdir:` line of a `.git` file points."""
    name, _, target = (machine.read(child(folder, ".git")) or "").partition(":")
    if name.strip() != "gitdir" or not target.strip():
        return None
    return machine.path(target.strip(), folder)


def repository_root(machine: Machine) -> str | None:
    """The root of the repository; for a linked worktree, that of the main checkout."""
    root = marked_root(machine, (".git",))
    if root is None or machine.disk.kind(child(root, ".git")) == "folder":
        return root
    target = git_pointer(machine, root)
    if target is None or not parent(target).endswith("/worktrees"):
        return None
    # The main checkout must point back, or any folder could borrow its trust.
    back = (machine.read(child(target, "gitdir")) or "").strip()
    is_mutual = machine.disk.real(parent(machine.path(back, target))) == machine.disk.real(root)
    return parent(parent(parent(target))) if is_mutual else None


def trust_level(machine: Machine, config: Layers, folders: Iterable[str | None]) -> Setting:
    """The entry of the first folder that has one. Keys are compared as text, not as paths."""
    projects = config.get("projects")
    if isinstance(projects, dict):
        fold = str.lower if machine.platform == "windows" else str
        keys = {fold(key): key for key in projects}
        for folder in filter(None, folders):
            for path in (machine.disk.real(folder), folder):
                key = keys.get(fold(machine.show(path)))
                if key is not None and config.get("projects", key, "trust_level"):
                    return config.setting("projects", key, "trust_level")
    return Setting(None)
