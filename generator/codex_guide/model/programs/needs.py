"""What one command needs, by its rule in `programs.toml`."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.programs import places
from codex_guide.model.programs.places import FURTHER_HOSTS, Context
from codex_guide.model.programs.table import Word

_OPERANDS = {
    "ALL": slice(None),
    "FIRST": slice(1),
    "SECOND": slice(1, 2),
    "REST": slice(1, None),
    "LAST": slice(-1, None),
    "SOURCES": slice(-1),
}
# A command uses these, and the sandbox never withholds them.
_STREAMS = re.compile(r"-|/dev/(null|zero|u?random|std(in|out|err)|tty)")
_URL = re.compile(r"(?:(?:\w+\+)?(\w+)://)?(?:[^/\\]*@)?(\[[^\]]*\]|[^/:?#,|]+)(:[^\d])?")
_READING = ("read", "scan", "look", "walk", "index")
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")


class Need(NamedTuple):
    """Something that a sandbox can withhold. `decide/works.py` says what each verb takes."""

    verb: str
    # A path in the model's form, or a host.
    target: str = ""
    # False if the command may exit with 0 without it.
    is_certain: bool = True


class Nested(NamedTuple):
    """A command that this one starts: its words, or a script."""

    words: list[Word] | None = None
    script: str = ""


# It stands for all that is not known.
CODE = Need("code")
Found = Iterator[Need | Nested]


def needs_of(rule: str, context: Context) -> Found:
    for item in filter(None, rule.split(", ")):
        *words, last = item.split()
        is_certain = words[:1] != ["may"]
        verb, target = (words[-1], last) if words else (last, "")
        for need in _VERBS.get(verb, _paths)(verb, _values(target, context), context):
            yield (
                need if is_certain or isinstance(need, Nested) else need._replace(is_certain=False)
            )


def path_needs(verb: str, written: Word, machine: Machine) -> Iterator[Need]:
    if written is None:
        yield Need("roam") if verb in _READING else CODE
    elif not _STREAMS.fullmatch(written):
        path = machine.path(written, machine.cwd)
        yield CODE if re.match(r"/(dev|proc|sys)/", path) else Need(verb, path)


def _values(target: str, context: Context) -> list[Word]:
    for choice in target.split("|") if target else ():
        name, slash, below = choice.partition("/")
        if name in _OPERANDS:
            values = [
                word and word + slash + below for word in context.command.operands[_OPERANDS[name]]
            ]
        elif name.startswith("-"):
            values = context.command.values(name)
        else:
            values = places.place(name, context) if re.fullmatch("[A-Z_]+", name) else [choice]
        if values:
            return values
    return []


def _paths(verb: str, values: list[Word], context: Context) -> Found:
    for value in values:
        yield from path_needs(verb, value, context.machine)


def _alone(verb: str, _values: list[Word], _context: Context) -> Found:
    yield Need(verb)


def _connect(verb: str, values: list[Word], context: Context) -> Found:
    is_git = context.command.name.startswith("git")
    for value in values:
        url = _URL.match(value or "")
        if value and is_git and ":" not in value:
            # Another repository on this disk.
            yield from (
                path_needs("read", f"{value}/.git", context.machine) if verb == "clone" else [CODE]
            )
        elif url is None or url[1] not in (None, "http", "https", "ssh"):
            yield CODE
        elif url[1] == "ssh" or (is_git and not url[1]):
            # SSH does not read the proxy's variables.
            yield Need("dial", url[2])
            yield Need("scan", context.machine.path("~/.ssh", "/"))
        else:
            yield from _web_hosts(url[2], context)


def _web_hosts(host: str, context: Context) -> Iterator[Need]:
    yield Need("connect", host)
    name = context.command.name
    if name.split()[0] in ("git", "curl", "curl.exe", "wget") or re.search(
        "view|info|show|cargo add", name
    ):
        return
    if "npm" in name and ":registry" in _npm_settings(context):
        yield Need("connect", "", is_certain=False)
    # A lock file can spare the checksum database, and a registry of unknown ways may redirect.
    for further in FURTHER_HOSTS.get(host, ("",)):
        yield Need("connect", further, bool(further) and name != "go mod download")


def _npm_settings(context: Context) -> str:
    return f"{context.text('.npmrc')}\n{context.text('~/.npmrc')}"


def _ping(verb: str, values: list[Word], context: Context) -> Found:
    is_off = re.search(r"update-notifier\s*=\s*false", _npm_settings(context)) or (
        context.variables.keys() & {"CI", "npm_config_update_notifier"}
    )
    if not is_off and (url := _URL.match(values[0] or "")):
        yield Need(verb, url[2], is_certain=False)


def _download(_verb: str, values: list[Word], context: Context) -> Found:
    """With a folder that has been used, all that is wanted may be there already."""
    registry, folder = values
    machine = context.machine
    is_used = bool(folder and machine.disk.names(machine.path(folder, machine.cwd)))
    for need in (*_connect("connect", [registry], context), *path_needs("cache", folder, machine)):
        assert isinstance(need, Need)
        yield need._replace(is_certain=need.is_certain and not is_used)


def _prime(_verb: str, values: list[Word], context: Context) -> Found:
    """A cache that must be writable until it has been made."""
    for need in path_needs("cache", values[0], context.machine):
        if not context.machine.disk.names(need.target or "/"):
            yield need


def _scratch(verb: str, _values: list[Word], context: Context) -> Found:
    """Python falls back on the working folder."""
    yield from path_needs(verb, places.place("TEMPORARY", context)[0], context.machine)


def _socket(verb: str, values: list[Word], context: Context) -> Found:
    address = values[0] and values[0].removeprefix("unix://")
    yield from path_needs(verb, None if "://" in (address or "") else address, context.machine)


def _hooks(_verb: str, _values: list[Word], context: Context) -> Found:
    if places.has_git_hooks(context):
        yield CODE


def _lifecycle(_verb: str, _values: list[Word], context: Context) -> Found:
    """The project's own install scripts. Those of its dependencies are taken to need no more."""
    if "--ignore-scripts" in context.command.options:
        return
    try:
        scripts = json.loads((context.nearest("package.json") or "{}").lstrip("\ufeff"))["scripts"]
        yield from (
            Nested(script=str(scripts[name])) for name in _INSTALL_SCRIPTS if name in scripts
        )
    except KeyError:
        return
    except (ValueError, TypeError, RecursionError):
        yield CODE


def _start(verb: str, values: list[Word], context: Context) -> Found:
    if verb == "script":
        yield Nested(script=values[0]) if values[0] else CODE
    elif verb == "module":
        folder = context.program.removesuffix(re.split(r"[/\\]", context.program)[-1])
        yield Nested([folder + context.command.name.split()[-1], *context.command.operands])
    elif values:
        yield Nested([*values, None] if verb == "feed" else values)


def _exec(_verb: str, _values: list[Word], context: Context) -> Found:
    """What `find -exec` starts, for files that are not known."""
    words = context.command.values("-exec")
    yield Nested([None if word == "{}" else word for word in words])


_VERBS: dict[str, Callable[[str, list[Word], Context], Found]] = {
    **dict.fromkeys(("code", "listen"), _alone),
    **dict.fromkeys(("connect", "clone"), _connect),
    **dict.fromkeys(("start", "feed", "script", "module"), _start),
    "exec": _exec,
    "ping": _ping,
    "download": _download,
    "prime": _prime,
    "scratch": _scratch,
    "socket": _socket,
    "hooks": _hooks,
    "lifecycle": _lifecycle,
}
