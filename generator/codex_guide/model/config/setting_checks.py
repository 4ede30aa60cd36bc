"""Settings that have the right shape, and that Codex still refuses."""

from functools import partial

from codex_guide.model.config.layers import Layers, dotted
from codex_guide.model.host.machine import Machine
from codex_guide.model.mistakes import Report, reporting
from codex_guide.model.release.other_settings import FILE_SETTINGS
from codex_guide.model.release.schema import CONFIG, ENVIRONMENT, OLD_FILTERS, WORKSPACE_TABLE
from codex_guide.model.release.tool_settings import TRANSPORT_KEYS
from codex_guide.model.syntax.toml_file import Table
from codex_guide.model.verdict import InvalidError, UnknownError

# From model-provider-info/src/lib.rs.
_RESERVED_PROVIDERS = ("openai", "ollama", "lmstudio")
_BEDROCK = ("amazon-bedrock", "amazon-bedrock-runtime")
_BEDROCK_KEYS = ("base_url", "auth", "http_headers", "aws")
_OTHER_CREDENTIALS = ("env_key", "experimental_bearer_token", "requires_openai_auth")
_FILTER_KEYS = tuple(f"{ENVIRONMENT}.{key}" for key in (*OLD_FILTERS, "filters"))
_GHOST_ALIASES = {
    "ignore_untracked_files_over_bytes": "ignore_large_untracked_files",
    "large_untracked_dir_warning_threshold": "ignore_large_untracked_dirs",
}


def check_other_settings(machine: Machine, config: Layers, report: Report) -> None:
    """Follows core/src/config/mod.rs."""
    checks = [
        *(partial(_check_file, machine, config, k) for k in FILE_SETTINGS if k in config.table),
        partial(_check_single_keys, config),
        partial(_check_relative_paths, machine, config),
        *(partial(_check_filters, Layers([layer])) for layer in config.setters(ENVIRONMENT)),
        *(partial(_check_provider, config, n) for n in config.get("model_providers", default=())),
        *(partial(_check_server, config, name) for name in config.get("mcp_servers", default=())),
    ]
    for check in checks:
        with reporting(report):
            check()
    chosen, place = config.setting("model_provider", default="openai")
    if chosen not in (*_RESERVED_PROVIDERS, *_BEDROCK, *config.get("model_providers", default=())):
        report(UnknownError("unmodelled.provider", place))


def _check_file(machine: Machine, config: Layers, key: str) -> None:
    for layer in config.setters(key)[:1]:
        text = machine.read(machine.path(config.get(key), layer.folder))
        if text is None:
            raise InvalidError("config.missing-file", config.locate(key), key=key)
        if not text.strip():
            raise InvalidError("config.empty-file", config.locate(key), key=key)


def _check_single_keys(config: Layers) -> None:
    if config.get("experimental_thread_store_endpoint") is not None:
        raise _rejected(config, "experimental_thread_store_endpoint")
    agents = config.get("agents", default={})
    if agents.get("max_concurrent_threads_per_session", agents.get("max_threads")) == 0:
        raise _rejected(config, "agents", "max_threads")
    for key, other in _GHOST_ALIASES.items():
        if {key, other} <= config.get("ghost_snapshot", default={}).keys():
            raise _conflict(config, "ghost_snapshot", key, other=other)


def _check_relative_paths(machine: Machine, config: Layers) -> None:
    """Codex resolves a layer's relative paths only if that layer would load by itself.

    See `resolve_relative_paths_in_config_toml` in config/src/loader/mod.rs.
    """
    spelling = machine.spelling
    for key in ((WORKSPACE_TABLE, "writable_roots"), *((name,) for name in FILE_SETTINGS)):
        for layer in config.setters(*key)[:1]:
            alone, value = Layers([layer]), config.get(*key)
            texts = [value] if isinstance(value, str) else value
            if all(spelling.is_absolute(text) or spelling.is_under_home(text) for text in texts):
                continue
            servers = alone.get("mcp_servers", default={}).values()
            if any(alone.errors(CONFIG)) or not all(map(_transport, servers)):
                raise UnknownError("unmodelled.setting", config.locate(*key), key=dotted(key))


def _check_filters(layer: Layers) -> None:
    """Each layer must pass by itself (config/src/shell_environment_policy.rs)."""
    for error in layer.errors(CONFIG):
        if error.reason.params["key"].startswith(_FILTER_KEYS):
            raise error
    filters = layer.get(ENVIRONMENT, "filters")
    if filters is None:
        return
    for key in OLD_FILTERS:
        if layer.get(ENVIRONMENT, key) is not None:
            raise _conflict(layer, ENVIRONMENT, key, other="filters")
    if len({name.lower() for name in filters}) < len(filters):
        raise _rejected(layer, ENVIRONMENT, "filters")


def _check_provider(config: Layers, name: str) -> None:
    """Follows `validate_model_providers` in config/src/config_toml.rs."""
    path = ("model_providers", name)
    provider = config.get(*path)
    if name in _RESERVED_PROVIDERS:
        raise _rejected(config, *path)
    if name in _BEDROCK:
        # Codex takes other keys only at their default values.
        for key in provider.keys() - _BEDROCK_KEYS:
            raise UnknownError("unmodelled.setting", config.locate(*path, key), key=dotted(path))
        return
    if "aws" in provider:
        raise _rejected(config, *path, "aws")
    if not provider.get("name", "").strip():
        raise _missing(config, "name", *path)
    if "auth" in provider and not provider["auth"]["command"].strip():
        raise _missing(config, "command", *path, "auth")
    for key in _OTHER_CREDENTIALS:
        if "auth" in provider and provider.get(key, False) is not False:
            raise _conflict(config, *path, key, other="auth")


def _transport(server: Table) -> str | None:
    return next((key for key in TRANSPORT_KEYS if key in server), None)


def _check_server(config: Layers, name: str) -> None:
    """Follows config/src/mcp_types.rs."""
    server = config.get("mcp_servers", name)
    transport = _transport(server)
    if transport is None:
        raise _missing(config, "command | url", "mcp_servers", name)
    for key in TRANSPORT_KEYS[transport]:
        if key in server:
            raise _rejected(config, "mcp_servers", name, key)


def is_mxc_banned(config: Layers, requirements: Layers) -> bool:
    return any(layers.get("windows", "allow_mxc") is False for layers in (config, requirements))


def check_mxc(config: Layers, requirements: Layers) -> None:
    if is_mxc_banned(config, requirements) and config.get("windows", "sandbox") == "mxc":
        raise _conflict(config, "windows", "sandbox", other="allow_mxc = false")


def check_login(config: Layers, requirements: Layers) -> None:
    methods, place = requirements.setting("allowed_login_methods", default=["chatgpt", "api"])
    usable = {name for name in methods if config.get("forced_login_method", default=name) == name}
    workspaces = requirements.setting("allowed_chatgpt_workspaces")
    if workspaces.value is not None:
        forced = config.get("forced_chatgpt_workspace_id") or workspaces.value
        if set(workspaces.value).isdisjoint([forced] if isinstance(forced, str) else forced):
            usable.discard("chatgpt")
    if not usable:
        raise InvalidError("requirements.no-login", place or workspaces.location)


def _conflict(config: Layers, *path: str, other: str) -> InvalidError:
    return InvalidError("config.conflict", config.locate(*path), key=dotted(path), other=other)


def _rejected(config: Layers, *path: str) -> InvalidError:
    return InvalidError("config.rejected", config.locate(*path), key=dotted(path))


def _missing(config: Layers, key: str, *path: str) -> InvalidError:
    return InvalidError("config.missing-key", config.locate(*path), key=dotted(path), expected=key)
