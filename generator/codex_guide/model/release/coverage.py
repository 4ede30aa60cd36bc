"""The settings that the model does not cover. With one of them, the answer is `unknown`.

Each key of Codex's is either read by the model, or shown by the key sweep to change no answer, or
narrowed here. These shapes hold the values that are covered; `NOTHING` holds none.
"""

from codex_guide.model.release.features import FEATURE_TABLES
from codex_guide.model.release.schema import ENVIRONMENT, MANAGED_NETWORK, TABLE_ALIASES
from codex_guide.model.release.shapes import (
    PORT,
    Choice,
    Either,
    ListOf,
    Shape,
    Switch,
    TableOf,
    Text,
    each,
    either,
    map_of,
)

NOTHING = Choice(())
_ON, _OFF = Switch(True), Switch(False)
_STAYS_OFF = either(_OFF, TableOf({"enabled": _OFF}, closed=True))
_ADDRESS = Text(
    r"(https?|socks5h?)://[\w.-]+(:\d{1,4}|:[1-5]\d{4})?(/[!-~]*)?", "http://127.0.0.1:3128"
)
_KEY = Text(
    r"(ctrl-)?(alt-)?(shift-)?([!-,.-~]|f[1-9]|f1[0-2]|enter|tab|backspace|esc|delete|space"
    r"|up|down|left|right|home|end|page-up|page-down)",
    "ctrl-t",
)


def _only_listed_keys(shape: Shape) -> Shape:
    if isinstance(shape, Either):
        return either(*map(_only_listed_keys, shape.options))
    return shape._replace(others=None, closed=True) if isinstance(shape, TableOf) else shape


# These rewrite, inspect or reroute what a command sends.
_PROXY: dict[str, Shape] = {
    **each(NOTHING, "mitm credentials header_injections"),
    **each(_OFF, "transparent_tcp credential_broker"),
    **each(_ADDRESS, "proxy_url socks_url"),
    **each(PORT, "http_port socks_port"),
}
_PROFILES = map_of(TableOf({"network": TableOf(_PROXY), "credentials": NOTHING}))
_SWITCHES: dict[str, Shape] = {
    # The agent then has no shell tool of its own.
    "shell_tool": _ON,
    "code_mode_only": _OFF,
    # It stops start-up without limits, which its table holds.
    "rollout_budget": _STAYS_OFF,
    # These replace automatic review, and need a model of their own.
    **each(_STAYS_OFF, "guardianv2 guardianv3"),
}
# Whether a gRPC exporter starts depends on the machine's certificates.
_HTTP_EXPORTER = TableOf({"endpoint": _ADDRESS, "tls": NOTHING})
_EXPORTER = either(str, TableOf({"otlp-http": _HTTP_EXPORTER, "otlp-grpc": NOTHING}))
_OTEL = TableOf(
    each(_EXPORTER, "exporter trace_exporter metrics_exporter") | {"headers_helper": NOTHING}
)
_CONFIDENTIAL_CLIENT = "authorization_server_issuer client_secret token_endpoint_auth_method"
_MCP_SERVER = TableOf(
    {
        "auth": Choice(("oauth", "chatgpt")),
        "environment_id": Choice(("local",)),
        "oauth": TableOf(each(NOTHING, _CONFIDENTIAL_CLIENT)),
    }
)

COVERED_CONFIG = TableOf(
    {
        "features": TableOf(
            {name: _only_listed_keys(shape) for name, shape in FEATURE_TABLES.items()}
            | _SWITCHES
            | {"network_proxy": either(bool, TableOf(_PROXY))}
        ),
        "permissions": _PROFILES,
        # Codex checks these in ways that the model does not, and may not start.
        **each(NOTHING, "experimental_thread_store mcp_enterprise_managed_auth"),
        "responses_api_metadata": map_of(NOTHING),
        "mcp_servers": map_of(_MCP_SERVER),
        # A catalog decides which tools the agent has, and whether allow rules count.
        "model_catalog_json": NOTHING,
        "model_providers": map_of(
            TableOf({"aws": TableOf(each(NOTHING, "auth_refresh credential_export"))})
        ),
        "otel": _OTEL,
        # The sandbox helper would load such a library before there is a sandbox.
        ENVIRONMENT: TableOf({"set": TableOf(each(NOTHING, "LD_PRELOAD LD_AUDIT"))}),
        "tui": TableOf({"keymap": map_of(map_of(either(_KEY, ListOf(_KEY)))), "presets": NOTHING}),
    }
)

_IDENTITY = TableOf(each(str, "command url"), closed=True)
_MCP_SERVERS = map_of(TableOf({"identity": _IDENTITY}))
_LIMITS: dict[str, Shape] = {MANAGED_NETWORK: TableOf(_PROXY), "features": TableOf(_SWITCHES)}
COVERED_REQUIREMENTS = TableOf(
    {
        **_LIMITS,
        **{alias: _LIMITS[name] for alias, name in TABLE_ALIASES.items()},
        "permissions": _PROFILES,
        # What holds then depends on the model in use, which the user can change at any time.
        "auto_review": TableOf({"required_on_models": ListOf(NOTHING)}),
        # These fetch more settings, or decide whether Codex can reach its model at all.
        **each(NOTHING, "application config_server model_catalog_json model_provider"),
        **each(NOTHING, "allowed_model_providers gateway model_providers"),
        "allow_local": _ON,
        "apps": map_of(TableOf({"tools": map_of(TableOf({"analytics_result_source": NOTHING}))})),
        "browser_use": TableOf({"extension": NOTHING}),
        "marketplaces": TableOf({"allowed_sources": NOTHING}),
        "mcp_servers": _MCP_SERVERS,
        "otel": _OTEL,
        "plugins": map_of(TableOf({"mcp_servers": _MCP_SERVERS})),
    }
)
