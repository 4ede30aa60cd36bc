"""Settings that are not about permissions. They matter here because a bad one stops start-up."""

from codex_guide.model.shapes import ListOf, Shape, TableOf, either, map_of, one_of

_TEXTS = ListOf(str)


def _all(shape: Shape, names: str) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), shape)


def _partly(fields: dict[str, Shape]) -> TableOf:
    """A table of which the model knows only some keys."""
    return TableOf(fields, others=object)


_MCP_SERVER = _partly(
    _all(str, "command url cwd bearer_token_env_var")
    | _all(_TEXTS, "args enabled_tools disabled_tools scopes")
    | _all(map_of(str), "env http_headers env_http_headers")
    | _all(bool, "enabled required")
    | {"default_tools_approval_mode": one_of("auto", "prompt", "writes", "approve")}
)
_MODEL_PROVIDER = _partly(
    _all(str, "name base_url env_key experimental_bearer_token")
    | _all(int, "request_max_retries stream_max_retries stream_idle_timeout_ms")
    | _all(map_of(str), "http_headers env_http_headers query_params")
    | {"wire_api": one_of("responses"), "requires_openai_auth": bool}
)

SETTINGS: dict[str, Shape] = {
    **_all(
        str,
        """model review_model model_provider model_reasoning_effort plan_mode_reasoning_effort
        service_tier oss_provider instructions developer_instructions compact_prompt
        model_instructions_file model_catalog_json experimental_compact_prompt_file log_dir
        sqlite_home chatgpt_base_url openai_base_url apps_mcp_product_sku mcp_oauth_callback_url
        experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url
        experimental_realtime_ws_backend_prompt experimental_realtime_ws_base_url
        experimental_realtime_ws_model experimental_realtime_ws_startup_context""",
    ),
    **_all(
        bool,
        """check_for_update_on_startup disable_paste_burst experimental_use_unified_exec_tool
        hide_agent_reasoning show_raw_agent_reasoning suppress_unstable_features_warning
        include_apps_instructions include_collaboration_mode_instructions
        include_environment_context include_permissions_instructions""",
    ),
    **_all(
        int,
        """background_terminal_max_timeout mcp_oauth_callback_port model_auto_compact_token_limit
        model_context_window project_doc_max_bytes tool_output_token_limit""",
    ),
    **_all(_TEXTS, "notify project_doc_fallback_filenames"),
    **_all(
        dict,
        """audio desktop ghost_snapshot goals hooks memories notice orchestrator otel realtime
        responses_api_metadata skills tool_suggest tools experimental_thread_store""",
    ),
    **_all(map_of(dict), "apps marketplaces plugins"),
    **_all(
        object,
        """allow_symlinked_codex_home browser_use cloud code_mode computer_use daybreak
        include_environment_context_time js_repl_node_module_dirs js_repl_node_path responses
        mcp_enterprise_managed_auth mcp_optional_startup_grace_ms rollout_trace
        model_post_turn_compact_threshold_percent thread_unload_delay_secs""",
    ),
    "agents": TableOf(
        _all(int, "max_threads max_depth max_concurrent_threads_per_session")
        | _all(int, "job_max_runtime_seconds")
        | _all(bool, "enabled interrupt_message")
        | _all(str, "default_subagent_model default_subagent_reasoning_effort"),
        others=dict,
    ),
    "auto_review": _partly({"policy": str}),
    "tui": _partly(
        _all(bool, "animations show_tooltips")
        | {"theme": str, "notifications": either(bool, _TEXTS)}
    ),
    "analytics": _partly({"enabled": bool}),
    "feedback": _partly({"enabled": bool}),
    "history": _partly({"persistence": one_of("save-all", "none"), "max_bytes": int}),
    "shell_environment_policy": _partly(
        _all(_TEXTS, "exclude include_only")
        | {"inherit": one_of("all", "core", "none"), "set": map_of(str)}
    ),
    "mcp_servers": map_of(_MCP_SERVER),
    "model_providers": map_of(_MODEL_PROVIDER),
    "cli_auth_credentials_store": one_of("file", "keyring", "auto", "ephemeral"),
    "mcp_oauth_credentials_store": one_of("auto", "file", "keyring"),
    "file_opener": one_of("vscode", "vscode-insiders", "windsurf", "cursor", "none"),
    "forced_chatgpt_workspace_id": either(str, _TEXTS),
    "forced_login_method": one_of("chatgpt", "api"),
    "model_auto_compact_token_limit_scope": one_of("total", "body_after_prefix"),
    "model_reasoning_summary": one_of("auto", "concise", "detailed", "none"),
    "model_verbosity": one_of("low", "medium", "high"),
    "personality": one_of("none", "friendly", "pragmatic"),
}

# Features that take a table as well as a switch.
FEATURE_TABLES = _all(
    either(bool, dict),
    """apps_mcp_path_override code_mode code_mode_host current_time_reminder multi_agent_v2
    non_prefixed_mcp_tool_names rollout_budget token_budget tool_registry async_compaction
    context_management guardianv2 guardianv3 runtime_agent_instances sleep_tool""",
)
# Settings that name a file, which must exist.
FILE_SETTINGS = (
    "model_instructions_file",
    "model_catalog_json",
    "experimental_compact_prompt_file",
)
RESERVED_PROVIDERS = ("openai", "ollama", "lmstudio")
# The key that picks an MCP server's transport, and the keys that it rules out.
TRANSPORT_KEYS = {
    "command": ("url", "bearer_token", "bearer_token_env_var", "http_headers", "env_http_headers"),
    "url": ("args", "env", "env_vars", "cwd", "bearer_token"),
}

REQUIREMENTS = _all(
    object,
    """allowed_login_methods allowed_chatgpt_workspaces sqlite_home log_dir model_catalog_json
    check_for_update_on_startup feedback allow_managed_hooks_only allow_appshots
    allow_remote_control computer_use browser_use hooks plugins marketplaces apps
    enforce_residency auto_review models guardian_policy_config guardian_extra_policy application
    config_server unsafe_enforce_sqlite_journal_mode allow_browser_and_computer_use in_app_browser
    feature_requirements additional_developer_instructions otel cli_auth_credentials_store
    chatgpt_base_url model_provider model_providers""",
) | {"mcp_servers": map_of(dict)}
