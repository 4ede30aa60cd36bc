"""Find the project that a folder belongs to, and whether the user trusts it.

Follows config/src/loader/mod.rs, and git-utils/src/trust.rs of later releases for worktrees.
"""

import re
from collections.abc import Iterable, Iterator

from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, parent


def marked_root(machine: Machine, markers: Iterable[str]) -> str | None:
    """Return the nearest folder, from the working one up, that holds one of the markers."""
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
    """Return where the `gitdir:` line of a `.git` file points."""
    name, _, target = (machine.read(child(folder, ".git")) or "").partition(":")
    if name.strip() != "gitdir" or not target.strip():
        return None
    return machine.path(target.strip(), folder)


def git_folders(machine: Machine, root: str) -> list[str]:
    """Return a checkout's own Git folder, and for a linked worktree then the main one."""
    own = git_pointer(machine, root) or child(root, ".git")
    return list(dict.fromkeys([own, re.sub(r"/worktrees/[^/]+$", "", own)]))


def repository_root(machine: Machine) -> str | None:
    """Return the root of the repository; for a linked worktree, that of the main checkout."""
    root = marked_root(machine, (".git",))
    if root is None or machine.disk.kind(child(root, ".git")) == "folder":
        return root
    own = git_pointer(machine, root)
    if own is None or machine.disk.is_link(child(root, ".git")) or machine.disk.is_link(own):
        return None
    main = parent(parent(parent(own)))
    return main if _is_worktree_of(machine, root, machine.disk.real(own), main) else None


def _is_worktree_of(machine: Machine, root: str, own: str, main: str) -> bool:
    """Return whether `root` is a linked worktree of the main checkout.

    Every pointer must agree, or any folder could borrow a checkout's trust.
    """
    real = machine.disk.real

    def pointer(name: str) -> str | None:
        text = (machine.read(child(own, name)) or "").strip()
        return machine.spelling.parse(text, own) if text else None

    back, common = pointer("gitdir"), pointer("commondir")
    if not (back and common and back.endswith("/.git") and parent(own).endswith("/worktrees")):
        return False
    main_git = git_pointer(machine, main) or child(main, ".git")
    is_shared = real(common) == real(main_git) == parent(parent(own))
    return is_shared and real(parent(back)) == real(root)


def trust_level(machine: Machine, config: Layers, folders: Iterable[str | None]) -> Setting:
    """Return the trust level of the first folder whose entry has one.

    It decides which `.codex` folders load.
    """
    levels = _levels(machine, config, folders, real_prefix="")
    return next((level for level in levels if level.value is not None), Setting(None))


def active_trust(machine: Machine, config: Layers, folders: Iterable[str | None]) -> Setting:
    """Return the trust level of the first folder with an entry, even an empty one.

    It picks the default sandbox.
    """
    # Only here does Codex keep the prefix that Windows gives a resolved path (config_toml.rs).
    prefix = "\\\\?\\" if machine.platform == "windows" else ""
    return next(_levels(machine, config, folders, prefix), Setting(None))


def _levels(
    machine: Machine, config: Layers, folders: Iterable[str | None], real_prefix: str
) -> Iterator[Setting]:
    """Keys are compared as text, not as paths."""
    projects = config.get("projects")
    fold = str.lower if machine.platform == "windows" else str
    keys = {fold(key): key for key in projects} if isinstance(projects, dict) else {}
    for folder in filter(None, folders):
        if level := machine.trust.get(machine.disk.real(folder)):
            yield Setting(level)
        real = real_prefix + machine.show(machine.disk.real(folder))
        for text in (real, machine.show(folder)):
            if key := keys.get(fold(text)):
                yield config.setting("projects", key, "trust_level")
