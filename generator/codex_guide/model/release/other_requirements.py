"""Requirements that are not about commands' permissions. A bad one stops start-up.

From config/src/config_requirements.rs. The key sweep holds them to the binary.
"""

from codex_guide.model.release.other_settings import (
    ALLOW_OR_DENY,
    COMPUTER_USE,
    CREDENTIALS_STORE,
    LOGIN_METHOD,
    MODEL_PROVIDER,
    ORIGIN_POLICY,
    OTEL,
)
from codex_guide.model.release.shapes import (
    NOT_EMPTY,
    TEXTS,
    ListOf,
    Shape,
    TableOf,
    each,
    either,
    map_of,
    one_of,
)
from codex_guide.model.release.tool_settings import HOOK_EVENTS, ON_OR_OFF, TOOL_APPROVAL

_ORIGIN = TableOf(
    {
        **ORIGIN_POLICY,
        "access_approval_lifetime": one_of("turn", "thread"),
        "auto_review": ALLOW_OR_DENY,
        "persistent_approval": bool,
    }
)
_APP_TOOL = TableOf({"approval_mode": TOOL_APPROVAL, "analytics_result_source": dict})
_IDENTITY = TableOf(each(either(str, dict), "command url"), others=object, needs_one=True)
_MCP_SERVERS = map_of(TableOf({"identity": _IDENTITY}, required=("identity",)))

OTHER_REQUIREMENTS: dict[str, Shape] = {
    **each(
        str,
        """additional_developer_instructions chatgpt_base_url guardian_extra_policy
        guardian_policy_config log_dir model_catalog_json model_provider sqlite_home""",
    ),
    **each(
        bool,
        """allow_appshots allow_browser_and_computer_use allow_local allow_managed_hooks_only
        allow_remote_control check_for_update_on_startup unsafe_enforce_sqlite_journal_mode""",
    ),
    **each(dict, "application config_server gateway"),
    **each(TEXTS, "allowed_chatgpt_workspaces allowed_model_providers"),
    "allowed_login_methods": ListOf(LOGIN_METHOD),
    "apps": map_of(TableOf({"enabled": bool, "tools": map_of(_APP_TOOL)})),
    "auto_review": TableOf(each(TEXTS, "ignore_rules required_on_models")),
    "browser_use": TableOf(
        {
            **each(bool, "allow_global_persistent_approval allow_history_access allow_webmcp"),
            "disable_auto_review": bool,
            "default_origin_policy": _ORIGIN,
            "origins": map_of(_ORIGIN),
            "extension": dict,
        }
    ),
    "cli_auth_credentials_store": CREDENTIALS_STORE,
    "computer_use": TableOf(
        COMPUTER_USE | each(bool, "allow_locked_computer_use allow_persistent_approval")
    ),
    "enforce_residency": one_of("us"),
    "feedback": ON_OR_OFF,
    "hooks": TableOf(HOOK_EVENTS | each(str, "managed_dir windows_managed_dir")),
    "in_app_browser": TableOf({"allow_external_browser_settings_import": bool}),
    "marketplaces": TableOf(
        {"restrict_to_allowed_sources": bool, "allowed_sources": dict}, closed=True
    ),
    "mcp_servers": _MCP_SERVERS,
    "model_providers": map_of(MODEL_PROVIDER),
    "models": TableOf(
        {
            "new_thread": TableOf(
                each(str, "model service_tier") | {"model_reasoning_effort": NOT_EMPTY}
            )
        }
    ),
    "otel": OTEL._replace(closed=True),
    "plugins": map_of(TableOf({"mcp_servers": _MCP_SERVERS})),
}
