"""The settings of MCP servers, apps, plugins and hooks.

From config/src/mcp_types.rs, hook_config.rs and types.rs. The key sweep holds them to the binary.
"""

from codex_guide.model.release.shapes import (
    COUNT,
    NOT_EMPTY,
    PORT,
    POSITIVE,
    TEXTS,
    Choice,
    ListOf,
    Number,
    Shape,
    TableOf,
    each,
    either,
    map_of,
    one_of,
)

REVIEWER = Choice(("user", "auto_review"), aliases=("guardian_subagent",))
TOOL_APPROVAL = one_of("auto", "prompt", "writes", "approve")
_SURFACES = ListOf(one_of("code_mode", "deferred", "direct"))
_CLIENT_AUTH = one_of("client_secret_basic", "client_secret_post")

_MCP_TOOLS: dict[str, Shape] = {
    "enabled": bool,
    "default_tools_approval_mode": TOOL_APPROVAL,
    **each(TEXTS, "enabled_tools disabled_tools"),
    "tools": map_of(TableOf({"approval_mode": TOOL_APPROVAL, "output_token_limit": POSITIVE})),
}
_VARIABLE = TableOf(
    {"name": str, "source": one_of("local", "remote")}, required=("name",), closed=True
)
_MCP_SERVER = TableOf(
    {
        **_MCP_TOOLS,
        **each(str, "command url name cwd environment_id oauth_resource"),
        **each(str, "bearer_token bearer_token_env_var"),
        "http_headers_helper": NOT_EMPTY,
        **each(TEXTS, "args scopes"),
        **each(map_of(str), "env http_headers env_http_headers"),
        **each(bool, "required supports_parallel_tool_calls"),
        **each(Number(0, is_whole=False), "startup_timeout_sec tool_timeout_sec"),
        "startup_timeout_ms": COUNT,
        "startup_readiness": one_of("connection", "catalog"),
        "tool_input_schema_max_bytes": POSITIVE,
        "omit_tools_from": _SURFACES,
        "env_vars": ListOf(either(str, _VARIABLE)),
        "auth": one_of("oauth", "chatgpt", "ema_auth"),
        "oauth": TableOf(
            each(str, "authorization_server_issuer callback_url client_id client_secret")
            | {"callback_port": PORT, "token_endpoint_auth_method": _CLIENT_AUTH},
            by_position=True,
        ),
    }
)
# The key that picks an MCP server's transport, and the keys that it rules out.
TRANSPORT_KEYS = {
    "command": (
        *("url", "bearer_token", "bearer_token_env_var", "http_headers", "env_http_headers"),
        *("http_headers_helper", "auth", "oauth", "oauth_resource"),
    ),
    "url": ("args", "env", "env_vars", "cwd", "bearer_token"),
}

_APP_APPROVAL: dict[str, Shape] = {
    "approvals_reviewer": REVIEWER,
    "default_tools_approval_mode": TOOL_APPROVAL,
}
_APP_DEFAULTS = _APP_APPROVAL | each(bool, "enabled destructive_enabled open_world_enabled")
_APP_TOOL = TableOf(
    {"enabled": bool, "approval_mode": TOOL_APPROVAL, "approvals_reviewer": REVIEWER}
)
_APP = TableOf(
    {
        **_APP_DEFAULTS,
        "default_tools_enabled": bool,
        "omit_tools_from": _SURFACES,
        "links": map_of(TableOf(_APP_APPROVAL)),
        "tools": map_of(_APP_TOOL),
    }
)
_PLUGIN = TableOf(
    {
        **each(bool, "enabled auto_provision"),
        **each(str, "release_id remote_plugin_id"),
        "apps": map_of(_APP),
        "mcp_servers": map_of(TableOf(_MCP_TOOLS)),
    }
)
_MARKETPLACE = TableOf(
    each(str, "last_revision last_updated ref source")
    | {"auto_update": bool, "source_type": one_of("git", "local"), "sparse_paths": TEXTS}
)

# The keys that each type of hook needs.
HOOK_TYPES = {"command": ("command",), "mcp_tool": ("server", "tool"), "prompt": (), "agent": ()}
_HOOK = TableOf(
    {
        "type": one_of(*HOOK_TYPES),
        **each(str, "command commandWindows command_windows statusMessage"),
        **each(COUNT, "timeout additionalContextLimit"),
        "async": bool,
        "onFailure": one_of("continue", "block"),
        # Only an `mcp_tool` hook reads these.
        **each(object, "server tool input"),
    },
    required=("type",),
)
HOOK_EVENTS = each(
    ListOf(TableOf({"matcher": str, "hooks": ListOf(_HOOK)}, by_position=True)),
    """PreModelRequest PostModelRequest PreToolUse PermissionRequest PostToolUse PreCompact
    PostCompact SessionStart SessionEnd UserPromptSubmit SubagentStart SubagentStop Stop
    Interrupt""",
)
_HOOK_STATE = TableOf({"enabled": bool} | each(str, "trusted_hash trusted_content_hash"))

_SUGGESTED = ListOf(
    TableOf({"id": str, "type": one_of("connector", "plugin")}, required=("id", "type"))
)
_WEB_SEARCH_TOOL = TableOf(
    {
        "allowed_domains": TEXTS,
        "context_size": one_of("low", "medium", "high"),
        "location": TableOf(each(str, "city country region timezone")),
    }
)
ON_OR_OFF = TableOf({"enabled": bool})
_SKILL = TableOf({"enabled": bool, "name": str, "path": str}, required=("enabled",))

TOOL_SETTINGS: dict[str, Shape] = {
    "mcp_servers": map_of(_MCP_SERVER),
    "mcp_enterprise_managed_auth": dict,
    "mcp_oauth_callback_port": PORT,
    "mcp_oauth_callback_url": str,
    "mcp_oauth_credentials_store": one_of("auto", "file", "keyring"),
    "mcp_optional_startup_grace_ms": COUNT,
    "apps": TableOf({"_default": TableOf(_APP_DEFAULTS)}, others=_APP),
    "plugins": map_of(_PLUGIN),
    "marketplaces": map_of(_MARKETPLACE),
    "hooks": TableOf(HOOK_EVENTS | {"state": map_of(_HOOK_STATE)}),
    "tool_suggest": TableOf(each(_SUGGESTED, "disabled_tools discoverables")),
    "tools": TableOf(
        each(ON_OR_OFF, "experimental_request_user_input update_plan")
        | {"web_search": either(bool, _WEB_SEARCH_TOOL)}
    ),
    "skills": TableOf(
        {
            "bundled": ON_OR_OFF,
            "config": ListOf(_SKILL),
            "include_instructions": bool,
            "max_context_tokens": POSITIVE,
        }
    ),
}
