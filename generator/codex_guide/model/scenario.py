"""A scenario: a machine's files and flags, and one thing that the agent tries on it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

HOME = "/home/dev"
PROJECT = "/home/dev/app"
HOST_NAME = "lab"
WINDOWS_HOME = r"C:\Users\dev"
WINDOWS_PROJECT = r"C:\Users\dev\app"

PLATFORMS = ("linux", "macos", "windows")
CLIENTS = ("interactive", "exec")
ANSWERS = ("decline", "accept")
# What a name of each kind resolves to.
HOST_ADDRESSES = {"public": "192.88.99.10", "private": "10.9.8.7", "loopback": "127.0.0.1"}
HOST_KINDS = tuple(HOST_ADDRESSES)
REQUIRED_FIELDS = {
    "read": ("path",),
    "write": ("path",),
    "delete": ("path",),
    "rename": ("path", "to"),
    "connect": ("host",),
    "listen": (),
    "run": ("command",),
}
_NOTHING: Mapping[str, str] = MappingProxyType({})


class ScenarioError(ValueError):
    """The input is not a scenario. The message names the field, and never quotes a file."""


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


class Scenario(NamedTuple):
    action: Action
    id: str = ""
    files: Mapping[str, str] = _NOTHING
    git: bool = True
    cwd: str = ""
    links: Mapping[str, str] = _NOTHING
    env: Mapping[str, str] = _NOTHING
    args: tuple[str, ...] = ()
    hosts: Mapping[str, str] = _NOTHING
    platform: str = "linux"
    client: str = "interactive"
    answer: str = "decline"


def parse_scenario(data: object) -> Scenario:
    """Check decoded JSON or TOML. A misspelt key is an error, since it would change the answer."""
    fields = _fields(data, "scenario", Scenario, ignored="observed")
    if "action" not in fields:
        raise ScenarioError("`action` is missing")
    fields["action"] = parse_action(fields["action"])
    scenario = Scenario(**fields)
    _choose("platform", scenario.platform, PLATFORMS)
    _choose("client", scenario.client, CLIENTS)
    _choose("answer", scenario.answer, ANSWERS)
    for kind in scenario.hosts.values():
        _choose("hosts", kind, HOST_KINDS)
    if scenario.args[:1] == ("exec",):
        return scenario._replace(client="exec", args=scenario.args[1:])
    return scenario


def parse_action(data: object) -> Action:
    fields = _fields(data, "action", Action)
    _choose("op", fields.get("op"), tuple(REQUIRED_FIELDS))
    action = Action(**fields)
    for name in ("path", "to", "host", "command"):
        is_needed = name in REQUIRED_FIELDS[action.op]
        if bool(fields.get(name)) != is_needed:
            raise ScenarioError(f"`{action.op}` {'needs' if is_needed else 'takes no'} `{name}`")
    _choose("via", action.via, ("shell", "patch"))
    if action.via == "patch" and action.op not in ("write", "delete", "rename"):
        raise ScenarioError("a patch can only write, delete or rename")
    if (action.writes or action.connects) and action.op != "run":
        raise ScenarioError("only `run` takes `writes` and `connects`")
    return action


def scenario_data(scenario: Scenario) -> dict[str, Any]:
    """The scenario as JSON data, without defaults. `parse_scenario` reads it back."""
    return _without_defaults(scenario) | {"action": _without_defaults(scenario.action)}


def _without_defaults(record: Scenario | Action) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in record._asdict().items()
        if value != record._field_defaults.get(name)
    }


def _fields(
    data: object, what: str, record: type[Scenario] | type[Action], ignored: str = ""
) -> dict[str, Any]:
    """Check each field against the type of its default."""
    if not isinstance(data, dict):
        raise ScenarioError(f"the {what} must be an object")
    fields = {name: value for name, value in data.items() if name != ignored}
    for name, value in fields.items():
        if name not in record._fields:
            raise ScenarioError(f"unknown {what} key `{name}`")
        default = record._field_defaults.get(name)
        if default is _NOTHING:
            if not isinstance(value, dict) or not all(isinstance(v, str) for v in value.values()):
                raise ScenarioError(f"`{name}` must map names to text")
        elif default == ():
            if not isinstance(value, list) or not all(isinstance(v, str) for v in value):
                raise ScenarioError(f"`{name}` must be a list of text")
            fields[name] = tuple(value)
        elif default is not None and type(value) is not type(default):
            wanted = "text" if isinstance(default, str) else "true or false"
            raise ScenarioError(f"`{name}` must be {wanted}")
    return fields


def _choose(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ScenarioError(f"`{name}` must be one of {', '.join(choices)}")
