"""Turn the needs of a rule in `programs.toml`, which explains each verb, into paths and hosts."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.programs import git, hosts
from codex_guide.model.programs.context import CODE, Context, Need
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
_READING = ("look", "list", "read", "walk", "scan", "search", "index")
_INSTALL_SCRIPTS = (
    *("preinstall", "install", "postinstall", "prepublish"),
    *("preprepare", "prepare", "postprepare"),
)
# npm sets it for a project's scripts.
_IN_A_SCRIPT = "npm_lifecycle_event"


class Nested(NamedTuple):
    """A command that this one starts: its words, or a script."""

    words: Sequence[Word] = ()
    script: str = ""
    variables: tuple[tuple[str, str], ...] = ()
    is_certain: bool = True


Found = Iterator[Need | Nested]


def needs_of(rule: str, context: Context) -> Found:
    for item in filter(None, rule.split(", ")):
        verb, _, target = item.removeprefix("may ").partition(" ")
        values = _values(target, context)
        found = _VERBS[verb](values, context) if verb in _VERBS else _paths(verb, values, context)
        for need in found:
            yield need._replace(is_certain=False) if item.startswith("may ") else need


def path_needs(verb: str, written: Word, machine: Machine) -> Iterator[Need]:
    if written is None:
        yield Need("roam") if verb in _READING else CODE
    elif not _STREAMS.fullmatch(written):
        path = machine.path(written, machine.cwd)
        # An address is no path, and may hold a token.
        is_odd = "://" in written or re.match(r"/(dev|proc|sys)/", path)
        yield from path_needs(verb, None, machine) if is_odd else [Need(verb, path)]


def _values(target: str, context: Context) -> list[Word]:
    """Those of the first choice that has any."""
    for choice in filter(None, target.split("|")):
        name, slash, below = choice.partition("/")
        if name in _OPERANDS:
            values = context.command.operands[_OPERANDS[name]]
        elif name.startswith("-"):
            values = context.command.values(name)
        else:
            values = place(name, context) if name.isupper() else [name or "/"]
        if values:
            return [value and value + slash + below for value in values]
    return []


def _paths(verb: str, values: list[Word], context: Context) -> Iterator[Need]:
    for value in values:
        yield from path_needs(verb, value, context.machine)


def _remote(_values: list[Word], context: Context) -> Found:
    """Where the remotes differ, each need is only a possible one."""
    choices = {(*hosts.to_remote(each, context),): None for each in git.remote_addresses(context)}
    for needs in choices:
        yield from needs if len(choices) == 1 else (n._replace(is_certain=False) for n in needs)


def _ping(values: list[Word], context: Context) -> Found:
    is_off = re.search(r"update-notifier\s*=\s*false", hosts.npm_settings(context))
    variables = context.variables
    if is_off or variables.get("npm_config_update_notifier") == "false":
        return
    if variables.get("CI") in (None, "", "false"):
        yield Need("ping", hosts.web_host(values[0]) or "", is_certain=False)


def _download(values: list[Word], context: Context) -> Found:
    registry, folder = values
    is_used = bool(folder and context.machine.disk.names(context.path(folder)))
    for need in (*hosts.to_registry(registry, context), *_paths("cache", [folder], context)):
        yield need._replace(is_certain=need.is_certain and not is_used)


def _prime(values: list[Word], context: Context) -> Found:
    for need in _paths("cache", values, context):
        is_made = need.target and context.machine.disk.names(need.target)
        yield need._replace(verb="list") if is_made else need


def _socket(values: list[Word], context: Context) -> Found:
    yield from _paths("socket", [values[0] and values[0].removeprefix("unix://")], context)


def _lifecycle(_values: list[Word], context: Context) -> Found:
    is_off = re.search(r"(?m)^\W*ignore-scripts\s*=\s*true", hosts.npm_settings(context))
    if is_off or "--ignore-scripts" in context.command.options:
        return
    scripts = npm_section(context, "scripts")
    for name in filter(scripts.get, _INSTALL_SCRIPTS):
        if _IN_A_SCRIPT in context.variables:
            yield CODE
        else:
            yield Nested(script=str(scripts[name]), variables=((_IN_A_SCRIPT, name),))


def _module(_values: list[Word], context: Context) -> Found:
    folder = re.sub(r"[^/\\]*$", "", context.program)
    yield Nested([folder + context.command.name.split()[-1], *context.command.arguments])


def _exec(_values: list[Word], context: Context) -> Found:
    words = context.command.values("-exec")
    yield Nested([None if "{}" in (word or "") else word for word in words])


def _script(values: list[Word], _context: Context) -> Found:
    yield CODE if values[0] is None else Nested(script=values[0])


_VERBS: dict[str, Callable[[list[Word], Context], Found]] = {
    "code": lambda _values, _context: iter([CODE]),
    "listen": lambda _values, _context: iter([Need("listen")]),
    "connect": lambda values, _context: map(hosts.connection, values),
    "fetch": lambda values, context: hosts.to_registry(values[0], context),
    "remote": _remote,
    "ping": _ping,
    "download": _download,
    "prime": _prime,
    "socket": _socket,
    "hooks": lambda _values, context: iter([CODE] if git.has_hooks(context) else []),
    "lifecycle": _lifecycle,
    "start": lambda values, _context: iter([Nested(values)]),
    "feed": lambda values, _context: iter([Nested([*(values or ["echo"]), None])]),
    "script": _script,
    "module": _module,
    "exec": _exec,
}
