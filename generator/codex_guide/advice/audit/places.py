"""Writable places that something outside the sandbox later runs or trusts."""

import re
from collections.abc import Iterable, Iterator

from codex_guide.advice.audit.reach import Reach
from codex_guide.advice.audit.ways import Way, link, way
from codex_guide.advice.records import message
from codex_guide.model.config.trust import git_folders, marked_root
from codex_guide.model.host.paths import child, is_within

# A name that ends in `/` is a folder, in which any file counts.
_STARTUP = """~/.bashrc ~/.bash_profile ~/.bash_login ~/.profile ~/.bash_aliases ~/.zshrc ~/.zshenv
    ~/.zprofile ~/.zlogin ~/.config/fish/ ~/.oh-my-zsh/ ~/.config/powershell/"""
_STARTUP_ON = {
    "linux": "~/.config/autostart/ ~/.config/systemd/ ~/.config/environment.d/ /etc/profile.d/",
    "macos": "~/Library/LaunchAgents/",
    "windows": """~/Documents/PowerShell/ ~/Documents/WindowsPowerShell/
        ~/AppData/Roaming/Microsoft/Windows/""",
}
# Installers put these on the `PATH`, whatever this shell's is.
_PROGRAMS = """~/.local/bin ~/bin ~/.cargo/bin ~/go/bin ~/.bun/bin ~/.deno/bin ~/.volta/bin
    ~/.npm-global/bin ~/.pyenv/shims ~/.nvm"""
_PROGRAMS_ON = {
    "linux": "~/.local/share/pnpm /usr/local/bin /usr/bin",
    "macos": "~/Library/pnpm /usr/local/bin /opt/homebrew/bin",
    "windows": "~/AppData/Local/pnpm ~/AppData/Roaming/npm ~/scoop/shims",
}
_SSH = ("~/.ssh/config", "~/.ssh/authorized_keys", "~/.ssh/rc")
# With `commondir`, Git takes its config and hooks from another folder.
_IN_GIT = ("hooks/", "config", "commondir")
_IN_CODEX = ("config.toml", "rules/", "hooks.json")
_HOOKS_PATH = re.compile(r'(?im)^[ \t]*hooksPath[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])')


def writable_places(reach: Reach) -> Iterator[Way]:
    platform = reach.machine.platform
    yield from _ways(reach, "writable-startup", f"{_STARTUP} {_STARTUP_ON[platform]}".split())
    yield from _ways(reach, "writable-path", _program_folders(reach))
    yield from _ways(reach, "writable-ssh", _SSH)
    yield from _ways(reach, "writable-git", _git_places(reach))
    yield from _ways(reach, "writable-codex", _codex_places(reach))


def _ways(reach: Reach, code: str, names: Iterable[str]) -> Iterator[Way]:
    """One for each line that opens any of them."""
    roots = [root.path for root in reach.policy.sandbox.filesystem.writable_roots()]
    told = set()
    for name in names:
        path = reach.path(name)
        inside = [root for root in roots if name.endswith("/") and is_within(root, path)]
        for opening in filter(None, map(reach.writing, (path, *inside))):
            if opening.location not in told:
                told.add(opening.location)
                is_the_workspace = is_within(reach.machine.home, reach.machine.cwd)
                key = "way.fix.start-lower" if is_the_workspace else f"way.{code}.fix"
                fix = message(key, **opening.text.params)
                yield way(code, opening, link(code), fix=fix)


def _program_folders(reach: Reach) -> list[str]:
    machine = reach.machine
    own = machine.env.get("PATH", "").split(";" if machine.platform == "windows" else ":")
    usual = f"{_PROGRAMS} {_PROGRAMS_ON[machine.platform]}".split()
    return [f"{folder}/" for folder in (*own, *usual) if folder]


def _git_places(reach: Reach) -> Iterator[str]:
    machine = reach.machine
    yield from ("~/.gitconfig", "~/.config/git/config")
    root = marked_root(machine, (".git",))
    own = git_folders(machine, root) if root else []
    for folder in dict.fromkeys((*own[:1], *_other_repositories(reach))):
        yield from (f"{machine.show(folder)}/{name}" for name in _IN_GIT)
    if root:
        # Husky, for one, keeps the hooks among the project's files.
        config = child(own[-1], "config")
        for hooks in _HOOKS_PATH.findall(machine.read(config) or ""):
            yield machine.show(machine.path(hooks, root)) + "/"


def _other_repositories(reach: Reach) -> Iterator[str]:
    """Only a root's own `.git` is protected, and not that of a project one level below."""
    disk = reach.machine.disk
    for root in reach.policy.sandbox.filesystem.writable_roots():
        if root.path.endswith("/.git"):
            yield root.path
        elif root.origin != "temporary" and disk.kind(root.path) == "folder":
            below = (child(root.path, f"{name}/.git") for name in sorted(disk.names(root.path)))
            yield from (folder for folder in below if disk.kind(folder) == "folder")


def _codex_places(reach: Reach) -> Iterator[str]:
    machine = reach.machine
    own = (machine.codex_home, child(machine.cwd, ".codex"), machine.system_folder)
    for folder in dict.fromkeys((*own, *reach.policy.stack.rule_folders)):
        yield from (f"{machine.show(folder)}/{name}" for name in _IN_CODEX)
    yield from (layer.file for layer in reach.policy.stack.config.layers if layer.kind == "profile")
