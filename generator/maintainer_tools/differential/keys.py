"""Every key of the config and the requirements, how the model treats it, and values to try."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from codex_guide.lab.inside.job import LAB
from codex_guide.model.config.layers import merge
from codex_guide.model.release.coverage import COVERED_CONFIG, COVERED_REQUIREMENTS
from codex_guide.model.release.other_settings import FILE_SETTINGS
from codex_guide.model.release.schema import CONFIG, REQUIREMENTS, TABLE_ALIASES
from codex_guide.model.release.shapes import (
    Choice,
    ListOf,
    Number,
    Shape,
    Switch,
    TableOf,
    Text,
    mismatches,
    options_of,
)
from codex_guide.model.release.tool_settings import TRANSPORT_KEYS
from maintainer_tools.differential.draft import REQUIREMENTS as REQUIREMENTS_FILE
from maintainer_tools.differential.draft import USER, Table

# In a key's path, these stand for a name of the user's own, and for an item of a list.
ANY_NAME, ITEM = "mine", 0
# It exists in every jail.
SOME_FILE = f"{LAB}/repository/.git/HEAD"
# One of each type, and the edges of Codex's integer types.
ODD_VALUES: tuple[Any, ...] = (
    *(True, "x", "", 1.5, -1, 0, 101, 256, 65536, 2**31, 2**32),
    *([], ["x"], [1], {}, {"x": 1}),
)
# What each type of hook needs.
_HOOK = {"command": "true", "server": "mine", "tool": "mine"}
_SHAPES = {USER: (CONFIG, COVERED_CONFIG), REQUIREMENTS_FILE: (REQUIREMENTS, COVERED_REQUIREMENTS)}

# The model reads these keys, and all below them. A test looks for an answer that each one changes.
MODELLED = {
    USER: """
        sandbox_mode sandbox_workspace_write approval_policy approvals_reviewer allow_login_shell
        default_permissions permissions.*.extends permissions.*.workspace_roots
        permissions.*.filesystem permissions.*.network.enabled permissions.*.network.domains
        permissions.*.network.allow_local_binding permissions.*.network.mode
        permissions.*.network.unix_sockets model_providers.*.aws mcp_servers.*.bearer_token
        features.network_proxy.enabled features.network_proxy.domains features.network_proxy.mode
        features.network_proxy.allow_local_binding features.network_proxy.unix_sockets
        features.use_legacy_landlock features.memories features.memory_tool memories.use_memories
        features.hooks features.codex_hooks hooks projects project_root_markers
        project_doc_max_bytes shell_environment_policy.set shell_environment_policy.inherit
        shell_environment_policy.exclude shell_environment_policy.include_only
        shell_environment_policy.filters windows profile model_provider
        experimental_thread_store_endpoint forced_login_method forced_chatgpt_workspace_id
    """,
    REQUIREMENTS_FILE: """
        allowed_sandbox_modes allowed_approval_policies allowed_approvals_reviewers
        allowed_permission_profiles default_permissions remote_sandbox_config rules
        allow_login_shell permissions.filesystem permissions.*.extends permissions.*.workspace_roots
        permissions.*.filesystem permissions.*.network.enabled permissions.*.network.domains
        permissions.*.network.allow_local_binding permissions.*.network.mode
        experimental_network.enabled experimental_network.domains
        experimental_network.allowed_domains experimental_network.denied_domains
        experimental_network.review_domains experimental_network.managed_allowed_domains_only
        experimental_network.allow_local_binding features auto_review.ignore_rules hooks
        experimental_network.unix_sockets experimental_network.allow_unix_sockets windows.allow_mxc
        windows.allowed_sandbox_implementations allowed_login_methods allowed_chatgpt_workspaces
    """,
}


class Key(NamedTuple):
    file: str
    path: tuple[str | int, ...]
    shape: Shape

    def __str__(self) -> str:
        return ".".join(
            "*" if name == ANY_NAME else str(name) for name in self.path if name != ITEM
        )

    @property
    def tables(self) -> list[TableOf]:
        return [option for option in options_of(self.shape) if isinstance(option, TableOf)]

    def set_to(self, value: object) -> Table:
        """A file's table with this key, and with what the tables around it need."""
        table: Table = _nest(_SHAPES[self.file][0], self.path, value)
        for neighbour in _neighbours(self.path) if self.file == USER else ():
            table = merge(neighbour, table)
        return table

    def values(self) -> list[Any]:
        """Values that Codex accepts."""
        if self.path[-1] in FILE_SETTINGS:
            return [SOME_FILE]
        return list(samples(self.shape))

    def covered_values(self) -> list[Any]:
        covered = _SHAPES[self.file][1]
        candidates = [*self.values(), *_examples(covered, self.path)]
        return [
            value
            for value in candidates
            if all(m.problem == "ignored-key" for m in mismatches(self.set_to(value), covered))
        ]

    def treatment(self) -> str:
        """`modelled`, `irrelevant`, or `unknown` if a plain value of it is not covered."""
        name = f"{self}."
        is_switch = name == "features.network_proxy."
        if is_switch or name.startswith(tuple(f"{key}." for key in MODELLED[self.file].split())):
            return "modelled"
        covered = self.covered_values()
        return "irrelevant" if all(value in covered for value in self.values()) else "unknown"


def all_keys() -> list[Key]:
    """The tables too, each before the keys in it."""
    return [key for file, (shape, _) in _SHAPES.items() for key in _walk(Key(file, (), shape))]


@cache
def settings() -> list[Key]:
    """The keys that take a value of their own."""
    return [key for key in all_keys() if key.path and list(samples(key.shape))]


def _walk(key: Key) -> Iterator[Key]:
    yield key
    for option in options_of(key.shape):
        inner: dict[str | int, Shape] = {}
        if isinstance(option, TableOf):
            inner.update(option.fields.items())
            if option.others not in (None, object):
                inner[ANY_NAME] = option.others
        elif isinstance(option, ListOf) and Key("", (), option.item).tables:
            inner = {ITEM: option.item}
        for name, shape in inner.items():
            path = (*key.path, name)
            if not _is_repeat(key.file, path):
                yield from _walk(Key(key.file, path, shape))


def _is_repeat(file: str, path: tuple[str | int, ...]) -> bool:
    """One type in Codex's source under a second name. Its keys are tried, and counted, once."""
    is_alias = file == REQUIREMENTS_FILE and path[0] in TABLE_ALIASES
    is_other_event = path[0] == "hooks" and path[1:2] not in ((), ("PreToolUse",), ("state",))
    if len(path) > 1 and is_alias:
        return True
    return (len(path) > 2 and is_other_event) or path == ("profiles", ANY_NAME, "features")


def samples(shape: Shape) -> Iterator[Any]:
    """Values other than tables with keys, which are tried key by key."""
    for option in options_of(shape):
        match option:
            case Choice(values):
                yield from values
            case Number(lowest, highest):
                yield min(max(int(lowest), 30_000), highest)
            case Text(_, example):
                yield example
            case Switch(value):
                yield value
            case ListOf(item):
                yield from ([value] for value in samples(item))
            case type():
                yield from _PLAIN_VALUES[option]


_PLAIN_VALUES: dict[type, tuple[Any, ...]] = {
    bool: (True, False),
    int: (30_000,),
    str: ("/srv/x",),
    list: ([],),
    dict: ({},),
    object: ("/srv/x",),
}


def least(shape: Shape) -> Any:
    """A value with no more in it than Codex requires."""
    if isinstance(shape, TableOf):
        needed = list(shape.fields)[:1] if shape.needs_one else shape.required
        return {name: least(shape.fields[name]) for name in needed}
    if isinstance(shape, ListOf):
        return [least(shape.item)]
    return next(samples(shape), {})


def _step(shape: Shape, name: str | int) -> tuple[Shape, Shape | None]:
    """The option of a shape that holds the name, and the shape of what is there."""
    for option in options_of(shape):
        if isinstance(option, ListOf) and name == ITEM:
            return option, option.item
        if isinstance(option, TableOf) and isinstance(name, str):
            return option, option.fields.get(name, option.others)
    return shape, None


def _nest(shape: Shape, path: tuple[str | int, ...], value: object) -> Any:
    if not path:
        return value
    outer, inner = _step(shape, path[0])
    nested = _nest(inner or object, path[1:], value)
    if path[0] == ITEM:
        is_hook = isinstance(inner, TableOf) and "onFailure" in inner.fields
        return [_HOOK | nested if is_hook and isinstance(nested, dict) else nested]
    is_alternative = isinstance(outer, TableOf) and outer.needs_one
    return ({} if is_alternative else least(outer)) | {path[0]: nested}


def _examples(covered: Shape | None, path: tuple[str | int, ...]) -> list[Any]:
    """Where only text of one form is covered, an example of it."""
    for name in path:
        covered = covered and _step(covered, name)[1]
    return [covered.example] if isinstance(covered, Text) else []


def _neighbours(path: tuple[str | int, ...]) -> Iterator[Table]:
    """What start-up demands beyond the shapes."""
    table, name, key = (*path, None, None, None)[:3]
    if table == "mcp_servers" and key:
        transport = "url" if key in TRANSPORT_KEYS["command"] else "command"
        yield {table: {name: {transport: "http://127.0.0.1:9/" if transport == "url" else "false"}}}
    if table == "model_providers" and key:
        yield {table: {name: {"name": "Mine"}}}
