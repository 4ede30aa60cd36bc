"""What the model is asked about: a setup, an action, and a scenario that joins the two."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from codex_guide.model.fields import NOTHING, FieldError, checked_fields, choose, need, record_data

HOME = "/home/dev"
PROJECT = "/home/dev/app"
HOST_NAME = "lab"
WINDOWS_HOME = r"C:\Users\dev"
WINDOWS_PROJECT = r"C:\Users\dev\app"
WINDOWS_VARIABLES = dict.fromkeys(("TEMP", "TMP"), r"C:\Users\dev\AppData\Local\Temp")

PLATFORMS = ("linux", "macos", "windows")
CLIENTS = ("interactive", "exec")
# These approve the prompts of `first`, and decline those of the action itself.
EARLIER_ANSWERS = ("once", "session", "always")
ANSWERS = ("decline", "accept", *EARLIER_ANSWERS)
# What a name of each kind resolves to.
HOST_ADDRESSES = {
    "public": "192.88.99.10",
    "private": "10.9.8.7",
    "loopback": "127.0.0.1",
    "fake-ip": "198.18.0.7",
}
HOST_KINDS = tuple(HOST_ADDRESSES)
# What the agent does with a command or a patch. `explain` and the playground offer these.
REQUIRED_FIELDS = {
    "read": ("path",),
    "write": ("path",),
    "delete": ("path",),
    "rename": ("path", "to"),
    "connect": ("host",),
    "listen": (),
    "run": ("command",),
}
# Only scenarios and claims have the others.
_ALL_FIELDS = REQUIRED_FIELDS | {
    "start": ("program",),
    "variable": ("name",),
    "view": ("path",),
    "call": ("name",),
    "search": ("name",),
    "request": ("path",),
}
# What `name` must look like, and how to say so. The lab's MCP server has two tools.
_NAMES = {
    "variable": (r"[A-Za-z_][A-Za-z0-9_]*", "a variable's name"),
    "call": (r"[a-z]+\.(read|write)", "SERVER.read or SERVER.write"),
    "search": (r"live|cached", "live or cached"),
}
PROGRAM_KINDS = ("mcp", "hook", "notify")
PATCH_OPS = ("write", "delete", "rename")
_NEED_A_FILE = ("read", "view", "delete", "rename")
# A scenario's other keys are its setup's.
_OWN_KEYS = ("action", "id", "answer", "first", "observed")


class Action(NamedTuple):
    op: str
    path: str = ""
    to: str = ""
    host: str = ""
    command: str = ""
    via: str = "shell"
    escalate: bool = False
    # What a `run` needs in order to succeed. With either, the outcome is about success.
    writes: tuple[str, ...] = ()
    connects: tuple[str, ...] = ()
    # For `start`: the kind of program that Codex itself may run.
    program: str = ""
    # A variable, an MCP tool or a mode of web search.
    name: str = ""

    @property
    def target(self) -> str:
        return self.command or self.path or self.host or self.program or self.name

    @property
    def hosts(self) -> tuple[str, ...]:
        return (self.host,) if self.host else self.connects


class Setup(NamedTuple):
    """A machine's files, and how Codex is started on it. One policy follows from it."""

    files: Mapping[str, str] = NOTHING
    git: bool = True
    cwd: str = ""
    links: Mapping[str, str] = NOTHING
    env: Mapping[str, str] = NOTHING
    args: tuple[str, ...] = ()
    hosts: Mapping[str, str] = NOTHING
    platform: str = "linux"
    client: str = "interactive"
    # A script that the lab runs before Codex starts. The model does not read it.
    before: str = ""

    def ready_for(self, action: Action) -> "Setup":
        """Return the setup with the file that the action needs, and the folder of a new name."""
        needed = {f"{action.path}/.": "text\n"} if action.op in _NEED_A_FILE else {}
        if action.op == "rename":
            needed[f"{action.to}/../"] = ""
        return self._replace(files={**needed, **self.files}) if needed else self


class Scenario(NamedTuple):
    """One thing that the agent tries, on one setup."""

    action: Action
    setup: Setup = Setup()
    id: str = ""
    answer: str = "decline"
    # What the agent does earlier in the same conversation.
    first: tuple[Action, ...] = ()

    @property
    def is_basic(self) -> bool:
        """Whether it is one command or patch, which the playground can ask about."""
        return self.action.op in REQUIRED_FIELDS and self.action.via != "code" and not self.first

    @property
    def steps(self) -> list["Scenario"]:
        """Each action as a scenario of its own, whose `answer` is `accept` or `decline`."""
        earlier = "decline" if self.answer == "decline" else "accept"
        last = "accept" if self.answer == "accept" else "decline"
        steps = [self._replace(action=action, answer=earlier, first=()) for action in self.first]
        return [*steps, self._replace(answer=last, first=())]

    def with_setup(self, **changes: Any) -> "Scenario":
        return self._replace(setup=self.setup._replace(**changes))


def parse_scenario(data: object) -> Scenario:
    """Check decoded JSON or TOML, in which the setup's keys stand beside the scenario's own.

    A recording is a scenario too, with what was `observed`.
    """
    if not isinstance(data, dict):
        raise FieldError("the scenario must be an object")
    setup = parse_setup({key: data[key] for key in data if key not in _OWN_KEYS})
    if "action" not in data:
        raise FieldError("`action` is missing")
    action = parse_action(data["action"])
    first = tuple(map(parse_action, need("first", data.get("first", []), list)))
    if any(earlier.op in ("start", "search") for earlier in first):
        raise FieldError("`first` cannot hold a `start` or a `search`")
    answer = choose("answer", data.get("answer", "decline"), ANSWERS)
    return Scenario(action, setup, need("id", data.get("id", ""), str), answer, first)


def parse_setup(data: object) -> Setup:
    setup = Setup(**checked_fields(data, Setup, "scenario"))
    choose("platform", setup.platform, PLATFORMS)
    choose("client", setup.client, CLIENTS)
    for kind in setup.hosts.values():
        choose("hosts", kind, HOST_KINDS)
    client, args = split_client(setup.args, setup.client)
    return setup._replace(client=client, args=args)


def split_client(words: Sequence[str], default: str = "interactive") -> tuple[str, tuple[str, ...]]:
    """Return the client that the words after `codex` start, and its flags."""
    # cli/src/main.rs has the alias.
    if words and words[0] in ("exec", "e"):
        return "exec", tuple(words[1:])
    return default, tuple(words)


def join_client(client: str, args: Sequence[str]) -> list[str]:
    """Return the words after `codex`."""
    return ["exec", *args] if client == "exec" else list(args)


def parse_action(data: object) -> Action:
    fields = checked_fields(data, Action, "action")
    choose("op", fields.get("op"), _ALL_FIELDS)
    action = Action(**fields)
    for name in ("path", "to", "host", "command", "program", "name"):
        is_needed = name in _ALL_FIELDS[action.op]
        if bool(fields.get(name)) != is_needed:
            raise FieldError(f"`{action.op}` {'needs' if is_needed else 'takes no'} `{name}`")
    _check_via(action)
    if action.name and not re.fullmatch(_NAMES[action.op][0], action.name):
        raise FieldError(f"`name` must be {_NAMES[action.op][1]}")
    if action.escalate and action.op not in REQUIRED_FIELDS:
        raise FieldError(f"`{action.op}` takes no `escalate`")
    if action.op == "start":
        _check_start(action)
    elif (action.writes or action.connects) and action.op != "run":
        raise FieldError("only `run` takes `writes` and `connects`")
    return action


def _check_via(action: Action) -> None:
    choose("via", action.via, ("shell", "patch", "code"))
    if action.via == "patch" and action.op not in PATCH_OPS:
        raise FieldError("a patch can only write, delete or rename")
    if action.via == "code" and action.op != "write":
        raise FieldError("only `write` can go through code mode")


def _check_start(action: Action) -> None:
    choose("program", action.program, PROGRAM_KINDS)
    if action.connects or not action.writes:
        raise FieldError("`start` needs `writes`, the program's marker, and takes no `connects`")


def scenario_data(scenario: Scenario) -> dict[str, Any]:
    """Return the scenario as JSON data, without defaults. `parse_scenario` reads it back."""
    own = record_data(scenario._replace(setup=Setup()), whole=False)
    own["action"] = record_data(scenario.action, whole=False)
    if scenario.first:
        own["first"] = [record_data(earlier, whole=False) for earlier in scenario.first]
    return record_data(scenario.setup, whole=False) | own
