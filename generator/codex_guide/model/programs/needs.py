"""Turn the needs of a rule in `programs.toml` into the paths and hosts of one command.

A rule's needs read like `read SOURCES, may write -o|LAST`. Each is a verb and a target, and that
file explains both. Most verbs apply to the target's paths as they are. Those in `_SPECIAL_VERBS`
have a function here.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.programs import git, hosts
from codex_guide.model.programs.context import CODE, CommandNeed, Context
from codex_guide.model.programs.facts import npm_section
from codex_guide.model.programs.places import place
from codex_guide.model.programs.table import Word

_OPERANDS = {
    "ALL": slice(None),
    "FIRST": slice(1),
    "SECOND": slice(1, 2),
    "REST": slice(1, None),
    "LAST": slice(-1, None),
    "SOURCES": slice(-1),
}
# The sandbox never withholds these.
_STREAMS = re.compile(r"-|/dev/(null|zero|u?random|std(in|out|err)|tty)")
_KERNEL_FILES = re.compile(r"/(dev|proc|sys)/")
_READING_VERBS = ("look", "list", "read", "walk", "scan", "search", "index")
_INSTALL_SCRIPTS = (
    *("preinstall", "install", "postinstall", "prepublish"),
    *("preprepare", "prepare", "postprepare"),
)
# npm sets this variable for a project's scripts.
_NPM_SCRIPT_VARIABLE = "npm_lifecycle_event"
_UNKNOWN_WORD: Word = None
_XARGS_DEFAULT_COMMAND = "echo"


class NestedCommand(NamedTuple):
    """A command that another one starts, given as its words or as a script."""

    words: Sequence[Word] = ()
    script: str = ""
    variables: tuple[tuple[str, str], ...] = ()
    is_certain: bool = True


NeedsAndCommands = Iterator[CommandNeed | NestedCommand]


def needs_of(rule: str, context: Context) -> NeedsAndCommands:
    """Yield what a command needs under a rule, and the commands that it starts."""
    for item in filter(None, rule.split(", ")):
        is_optional = item.startswith("may ")
        verb, _, target = item.removeprefix("may ").partition(" ")
        values = _target_values(target, context)
        if verb in _SPECIAL_VERBS:
            needs = _SPECIAL_VERBS[verb](values, context)
        else:
            needs = _needs_on_paths(verb, values, context)
        for need in needs:
            yield need._replace(is_certain=False) if is_optional else need


def path_needs(verb: str, written: Word, machine: Machine) -> Iterator[CommandNeed]:
    """Yield the need to do `verb` to a path, as the command wrote it. A stream needs nothing."""
    on_unknown_path = CommandNeed("roam") if verb in _READING_VERBS else CODE
    if written is None:
        yield on_unknown_path
    elif not _STREAMS.fullmatch(written):
        path = machine.path(written, machine.cwd)
        # An address is no path, and may hold a token.
        is_unknown = "://" in written or _KERNEL_FILES.match(path)
        yield on_unknown_path if is_unknown else CommandNeed(verb, path)


def _target_values(target: str, context: Context) -> list[Word]:
    """Return the values of the first alternative that has any, as in `-o|LAST`.

    An alternative may go on with a path, as in `FIRST/.git`, which is added to each value.
    """
    for alternative in filter(None, target.split("|")):
        name, slash, below = alternative.partition("/")
        if values := _named_values(name, context):
            return [value and value + slash + below for value in values]
    return []


def _named_values(name: str, context: Context) -> list[Word]:
    """Return what a name stands for: operands, an option's values, a place, or itself."""
    if name in _OPERANDS:
        return context.command.operands[_OPERANDS[name]]
    if name.startswith("-"):
        return context.command.values(name)
    if name.isupper():
        return place(name, context)
    # An absolute path has nothing before its first slash.
    return [name or "/"]


def _needs_on_paths(verb: str, paths: list[Word], context: Context) -> Iterator[CommandNeed]:
    for path in paths:
        yield from path_needs(verb, path, context.machine)


def _code(_values: list[Word], _context: Context) -> NeedsAndCommands:
    yield CODE


def _listen(_values: list[Word], _context: Context) -> NeedsAndCommands:
    yield CommandNeed("listen")


def _connect(addresses: list[Word], _context: Context) -> NeedsAndCommands:
    return map(hosts.connection, addresses)


def _fetch(registries: list[Word], context: Context) -> NeedsAndCommands:
    return hosts.to_registry(registries[0], context)


def _remote(_values: list[Word], context: Context) -> NeedsAndCommands:
    """Reach the Git remote. If the possible remotes differ in their needs, none is certain."""
    needs_by_remote = [
        tuple(hosts.to_remote(address, context)) for address in git.remote_addresses(context)
    ]
    alternatives = dict.fromkeys(needs_by_remote)
    for needs in alternatives:
        for need in needs:
            yield need if len(alternatives) == 1 else need._replace(is_certain=False)


def _ping(registries: list[Word], context: Context) -> NeedsAndCommands:
    """Let npm look for its own update, unless that is switched off or it runs in CI."""
    is_off = re.search(r"update-notifier\s*=\s*false", hosts.npm_settings(context))
    variables = context.variables
    if is_off or variables.get("npm_config_update_notifier") == "false":
        return
    if variables.get("CI") in (None, "", "false"):
        yield CommandNeed("ping", hosts.web_host(registries[0]) or "", is_certain=False)


def _download(values: list[Word], context: Context) -> NeedsAndCommands:
    """Fetch packages into a cache. One that has been used may hold them all already."""
    registry, cache = values
    is_used = bool(cache and context.machine.disk.names(context.path(cache)))
    needs = [*hosts.to_registry(registry, context), *path_needs("cache", cache, context.machine)]
    for need in needs:
        yield need._replace(is_certain=False) if is_used else need


def _prime(caches: list[Word], context: Context) -> NeedsAndCommands:
    """Fill a cache on its first use, and only list it afterwards."""
    for need in _needs_on_paths("cache", caches, context):
        is_used = need.target and context.machine.disk.names(need.target)
        yield need._replace(verb="list") if is_used else need


def _socket(addresses: list[Word], context: Context) -> NeedsAndCommands:
    path = addresses[0] and addresses[0].removeprefix("unix://")
    return path_needs("socket", path, context.machine)


def _hooks(_values: list[Word], context: Context) -> NeedsAndCommands:
    if git.has_hooks(context):
        yield CODE


def _lifecycle(_values: list[Word], context: Context) -> NeedsAndCommands:
    """Start the install scripts of `package.json`. Inside a script, their needs are unknown."""
    is_off = re.search(r"(?m)^\W*ignore-scripts\s*=\s*true", hosts.npm_settings(context))
    if is_off or "--ignore-scripts" in context.command.options:
        return
    scripts = npm_section(context, "scripts")
    for name in filter(scripts.get, _INSTALL_SCRIPTS):
        if _NPM_SCRIPT_VARIABLE in context.variables:
            yield CODE
        else:
            variables = ((_NPM_SCRIPT_VARIABLE, name),)
            yield NestedCommand(script=str(scripts[name]), variables=variables)


def _start(words: list[Word], _context: Context) -> NeedsAndCommands:
    yield NestedCommand(words)


def _feed(words: list[Word], _context: Context) -> NeedsAndCommands:
    """Start a command as `xargs` does, with further words from its input."""
    command = words or [_XARGS_DEFAULT_COMMAND]
    yield NestedCommand([*command, _UNKNOWN_WORD])


def _script(scripts: list[Word], _context: Context) -> NeedsAndCommands:
    yield CODE if scripts[0] is None else NestedCommand(script=scripts[0])


def _module(_values: list[Word], context: Context) -> NeedsAndCommands:
    """Take `.venv/bin/python -m pip` for `.venv/bin/pip`."""
    folder = re.sub(r"[^/\\]*$", "", context.program)
    module = context.command.name.split()[-1]
    yield NestedCommand([folder + module, *context.command.arguments])


def _exec(_values: list[Word], context: Context) -> NeedsAndCommands:
    """Start the command after `find -exec`, in which `{}` stands for a path that was found."""
    words = context.command.values("-exec")
    yield NestedCommand([_UNKNOWN_WORD if "{}" in (word or "") else word for word in words])


# Each function takes the values of the verb's target, and the command's context.
_SPECIAL_VERBS: dict[str, Callable[[list[Word], Context], NeedsAndCommands]] = {
    "code": _code,
    "listen": _listen,
    "connect": _connect,
    "fetch": _fetch,
    "remote": _remote,
    "ping": _ping,
    "download": _download,
    "prime": _prime,
    "socket": _socket,
    "hooks": _hooks,
    "lifecycle": _lifecycle,
    "start": _start,
    "feed": _feed,
    "script": _script,
    "module": _module,
    "exec": _exec,
}
