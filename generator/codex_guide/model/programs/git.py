"""The repository that a Git command works on: its folders, its hooks and its remotes."""

import re

from codex_guide.model.config.trust import git_folders, marked_root
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs.context import Context
from codex_guide.model.programs.table import Word

ORDINARY_REMOTE = "https://github.com/"
_STARTS_PROGRAMS = r"(?i)hookspath|gpgsign\s*=\s*(true|yes|on|1)|\[filter|\[include"
_REMOTE = r'\[remote "([^"]+)"\]([^\[]*)'
_REWRITE = r'\[url "([^"]+)"\]([^\[]*)'


def root(context: Context) -> str:
    """Return the root of the repository. A repository that the script has just made counts too."""
    machine = context.machine
    existing = marked_root(machine, (".git",))
    for folder in ancestors(machine.cwd):
        if folder == existing or child(folder, ".git") in context.written:
            return folder
    return machine.cwd


def folders(context: Context) -> list[str]:
    return git_folders(context.machine, root(context))


def known_folders(context: Context) -> list[Word]:
    """Codex protects a worktree's own folder, which the model sees only if it is on the disk."""
    own, *main = folders(context)
    return [own, *main, None] if main and not context.machine.disk.kind(own) else [own, *main]


def config_file(context: Context) -> str:
    return child(folders(context)[-1], "config")


def has_hooks(context: Context) -> bool:
    """Return whether Git starts other programs: hooks, filters, or one that signs."""
    hooks = child(folders(context)[-1], "hooks")
    if any(not name.endswith(".sample") for name in context.machine.disk.names(hooks)):
        return True
    adds_one = any(child(hooks, name) in context.written for name in ("pre-commit", "pre-push"))
    return adds_one or re.search(_STARTS_PROGRAMS, _settings(context)) is not None


def remote_addresses(context: Context) -> list[Word]:
    """Return each address that the command may use.

    Without a name, the branch picks among the remotes.
    """
    named = context.command.operands[:1]
    if named == [None]:
        return [None]
    settings = _settings(context)
    if named and (context.command.name == "git clone" or re.search(r"^\.|[:/]", named[0] or "")):
        return [_rewritten(named[0] or "", settings, "insteadOf")]
    is_push = context.command.name == "git push"
    addresses: list[Word] = []
    for name, section in re.findall(_REMOTE, settings):
        if named in ([], [name]):
            pushed = _values("pushurl", section) if is_push else []
            key = "(?:push)?insteadOf" if is_push and not pushed else "insteadOf"
            addresses += (_rewritten(u, settings, key) for u in pushed or _values("url", section))
    if not addresses or not (named or '[remote "origin"]' in settings):
        addresses.append(_rewritten(ORDINARY_REMOTE, settings, "insteadOf"))
    return addresses


def _settings(context: Context) -> str:
    files = (config_file(context), *map(context.path, ("~/.gitconfig", "~/.config/git/config")))
    return "\n".join(context.text(file) or "" for file in files)


def _values(key: str, section: str) -> list[str]:
    return re.findall(rf'(?im)^[ \t]*{key}[ \t]*=[ \t]*"?([^\s"]+)', section)


def _rewritten(address: str, settings: str, key: str) -> str:
    for new, section in re.findall(_REWRITE, settings):
        for old in _values(key, section):
            if address.startswith(old):
                return str(new) + address.removeprefix(old)
    return address
