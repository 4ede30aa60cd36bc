"""Settings that are not about permissions. They matter here because a bad one stops start-up.

From config/src/config_toml.rs and types.rs. The key sweep holds them to the binary.
"""

from codex_guide.model.release.shapes import (
    COUNT,
    NOT_EMPTY,
    POSITIVE,
    TEXTS,
    ListOf,
    Number,
    Shape,
    TableOf,
    each,
    either,
    map_of,
    one_of,
)
from codex_guide.model.release.tool_settings import ON_OR_OFF, TOOL_SETTINGS

_SMALL_COUNT = Number(0, 2**32 - 1)
ALLOW_OR_DENY = one_of("allow", "deny")
LOGIN_METHOD = one_of("chatgpt", "api")
CREDENTIALS_STORE = one_of("file", "keyring", "auto", "ephemeral")

_HELPER: dict[str, Shape] = {"command": str, "args": TEXTS, "timeout_ms": POSITIVE}
MODEL_PROVIDER = TableOf(
    {
        **each(str, "name base_url env_key env_key_instructions experimental_bearer_token"),
        **each(str, "credential_file location model_catalog_url project_id"),
        **each(COUNT, "request_max_retries stream_max_retries stream_idle_timeout_ms"),
        "websocket_connect_timeout_ms": COUNT,
        **each(map_of(str), "http_headers env_http_headers query_params"),
        **each(bool, "requires_openai_auth supports_websockets supports_standalone_web_search"),
        "wire_api": one_of("responses"),
        "capabilities": TableOf(
            each(bool, "cyber_access_programs external_web_access")
            | {"remote_compaction": one_of("unsupported", "v2")}
        ),
        "auth": TableOf(
            _HELPER | {"cwd": str, "refresh_interval_ms": COUNT}, required=("command",)
        ),
        "aws": TableOf(each(str, "profile region") | each(dict, "auth_refresh credential_export")),
    }
)

_ENDPOINT: dict[str, Shape] = {"endpoint": str, "headers": map_of(str), "tls": dict}
_EXPORTER = either(
    one_of("none", "statsig"),
    TableOf(
        {
            "otlp-grpc": TableOf(_ENDPOINT, required=("endpoint",)),
            "otlp-http": TableOf(
                _ENDPOINT | {"protocol": one_of("binary", "json")},
                required=("endpoint", "protocol"),
            ),
        },
        closed=True,
        needs_one=True,
    ),
)
OTEL = TableOf(
    {
        **each(_EXPORTER, "exporter trace_exporter metrics_exporter"),
        **each(bool, "log_agent_responses log_guardian_assessments log_sse_deltas log_user_prompt"),
        **each(str, "environment headers_helper"),
        "headers_helper_refresh_interval_ms": POSITIVE,
        "span_attributes": map_of(str),
        "tracestate": map_of(map_of(str)),
        "tool_result": TableOf({"max_bytes": COUNT}),
    }
)

ORIGIN_POLICY = each(ALLOW_OR_DENY, "access downloads full_cdp_access uploads")
_PROGRAM = TableOf(
    each(str, "publisher_name product_name binary_name") | {"access": ALLOW_OR_DENY},
    required=("publisher_name", "product_name", "access"),
)
COMPUTER_USE: dict[str, Shape] = {
    "default_app_access": ALLOW_OR_DENY,
    "macos": TableOf({"bundle_ids": map_of(ALLOW_OR_DENY)}),
    "windows": TableOf({"aumids": map_of(ALLOW_OR_DENY), "exes": ListOf(_PROGRAM)}),
}

_SESSION_PICKER = one_of("comfortable", "dense")
_TUI = TableOf(
    {
        **each(
            bool,
            """animations auto_recap collapse_turn_details copy_on_select_clear_selection
            disable_paste_burst fullscreen_transcript question_esc_back raw_output_mode
            screen_reader_detection_done show_server_version_notice show_tooltips
            status_line_use_colors vim_mode_default whimsy""",
        ),
        **each(str, "pet theme"),
        **each(TEXTS, "status_line terminal_title"),
        **each(one_of("auto", "always", "never"), "alternate_screen copy_on_select"),
        **each(dict, "keymap presets"),
        "agents_overview_grouping": one_of("project", "status", "model"),
        **each(map_of(map_of(str)), "default_cloud_environments default_hosts"),
        "max_conversation_width": Number(20, 65535),
        "effects": TableOf(each(bool, "effort progress shimmer starfield title welcome")),
        "model_availability_nux": map_of(_SMALL_COUNT),
        "mouse_scroll_speed": Number(1e-300, is_whole=False),
        "notification_condition": one_of("unfocused", "always"),
        "notification_method": one_of("auto", "osc9", "osc777", "bel"),
        "notifications": either(bool, TEXTS),
        "pet_anchor": one_of("composer", "screen-bottom"),
        "rendering": TableOf(each(bool, "lists math mermaid tables")),
        "resume_cwd": one_of("current", "session"),
        "right_click_paste": one_of("auto", "on", "off"),
        "session_picker_view": _SESSION_PICKER,
        "sidebar_width_percent": Number(0, 255),
        "status_line_provider": object,
        "terminal_resize_reflow_max_rows": COUNT,
    }
)
_NOTICE = TableOf(
    {
        **each(
            bool,
            """fast_default_opt_out hide_full_access_warning hide_gov_cloud_guidance
            hide_gpt5_1_migration_prompt hide_gpt-5.1-codex-max_migration_prompt
            hide_rate_limit_model_nudge hide_world_writable_warning""",
        ),
        "model_migrations": map_of(str),
        "external_config_migration_prompts": TableOf(
            {
                "home": bool,
                "home_last_prompted_at": int,
                "projects": map_of(bool),
                "project_last_prompted_at": map_of(int),
            }
        ),
    }
)
_MEMORIES = TableOf(
    {
        **each(str, "consolidation_model consolidation_service_tier extract_model"),
        **each(bool, "dedicated_tools dual_write generate_memories use_memories"),
        **each(bool, "disable_on_external_context no_memories_if_mcp_or_web_search"),
        **each(COUNT, "max_raw_memories_for_consolidation max_rollouts_per_startup"),
        **each(int, "max_rollout_age_days max_unused_days min_rollout_idle_hours"),
        "min_rate_limit_remaining_percent": int,
        "version": one_of("v1", "v2"),
    }
)
_AGENTS = TableOf(
    {
        "max_concurrent_threads_per_session": POSITIVE,
        # Its older name, which is checked only where it stands alone.
        "max_threads": COUNT,
        **each(bool, "enabled interrupt_message"),
        "max_depth": Number(-(2**31), 2**31 - 1),
        "job_max_runtime_seconds": COUNT,
        "default_subagent_model": str,
        "default_subagent_reasoning_effort": NOT_EMPTY,
    },
    others=TableOf(each(str, "config_file description") | {"nickname_candidates": TEXTS}),
)
_CHANNEL = Number(1, 65535)

# A retired `[profiles.NAME]` table can hold these too.
PROFILE_SETTINGS: dict[str, Shape] = {
    **each(
        str,
        """model model_provider service_tier oss_provider chatgpt_base_url js_repl_node_path
        model_instructions_file model_catalog_json experimental_compact_prompt_file""",
    ),
    **each(
        bool,
        """experimental_use_unified_exec_tool include_apps_instructions
        include_collaboration_mode_instructions include_environment_context
        include_environment_context_time include_permissions_instructions""",
    ),
    **each(NOT_EMPTY, "model_reasoning_effort plan_mode_reasoning_effort"),
    "analytics": ON_OR_OFF,
    "js_repl_node_module_dirs": TEXTS,
    "model_reasoning_summary": one_of("auto", "concise", "detailed", "none"),
    "model_verbosity": one_of("low", "medium", "high"),
    "personality": one_of("none", "friendly", "pragmatic"),
    "tools": TOOL_SETTINGS["tools"],
    "tui": TableOf({"session_picker_view": _SESSION_PICKER}),
}
SETTINGS: dict[str, Shape] = {
    **PROFILE_SETTINGS,
    **TOOL_SETTINGS,
    **each(
        str,
        """review_model instructions developer_instructions compact_prompt log_dir sqlite_home
        openai_base_url apps_mcp_product_sku experimental_thread_store_endpoint
        experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url
        experimental_realtime_ws_backend_prompt experimental_realtime_ws_base_url
        experimental_realtime_ws_model experimental_realtime_ws_startup_context""",
    ),
    **each(
        bool,
        """allow_symlinked_codex_home check_for_update_on_startup daybreak disable_paste_burst
        hide_agent_reasoning show_raw_agent_reasoning suppress_unstable_features_warning""",
    ),
    **each(
        COUNT,
        """background_terminal_max_timeout project_doc_max_bytes thread_unload_delay_secs
        tool_output_token_limit""",
    ),
    **each(int, "model_auto_compact_token_limit model_context_window"),
    **each(TEXTS, "notify project_doc_fallback_filenames"),
    **each(dict, "desktop experimental_thread_store"),
    "agents": _AGENTS,
    "audio": TableOf(
        each(str, "microphone speaker") | {"microphone_channel": either(_CHANNEL, ListOf(_CHANNEL))}
    ),
    "auto_review": TableOf(
        {
            **each(str, "policy experimental_conversation_history_prompt"),
            "circuit_break_action": one_of("default", "strict"),
            "conversation_history_max_output_tokens": POSITIVE,
            "timeout_ms": _SMALL_COUNT,
        }
    ),
    "browser_use": TableOf(
        {
            "allow_history_access": bool,
            "default_origin_policy": TableOf(ORIGIN_POLICY),
            "origins": map_of(TableOf(ORIGIN_POLICY)),
        }
    ),
    "cli_auth_credentials_store": CREDENTIALS_STORE,
    "cloud": TableOf({"skills": ON_OR_OFF}),
    "code_mode": TableOf({"heartbeat_interval_s": _SMALL_COUNT}),
    "computer_use": TableOf(COMPUTER_USE),
    "feedback": ON_OR_OFF,
    "file_opener": one_of("vscode", "vscode-insiders", "windsurf", "cursor", "none"),
    "forced_chatgpt_workspace_id": either(str, TEXTS),
    "forced_login_method": LOGIN_METHOD,
    "ghost_snapshot": TableOf(
        {
            **each(int, "ignore_large_untracked_dirs large_untracked_dir_warning_threshold"),
            **each(int, "ignore_large_untracked_files ignore_untracked_files_over_bytes"),
            "disable_warnings": bool,
        }
    ),
    "goals": TableOf({"max_goal_token_budget": POSITIVE}),
    "history": TableOf({"persistence": one_of("save-all", "none"), "max_bytes": COUNT}),
    "memories": _MEMORIES,
    "model_auto_compact_token_limit_scope": one_of("total", "body_after_prefix"),
    "model_post_turn_compact_threshold_percent": Number(0, 100),
    "model_providers": map_of(MODEL_PROVIDER),
    "notice": _NOTICE,
    "orchestrator": TableOf(each(ON_OR_OFF, "mcp skills")),
    "otel": OTEL,
    "realtime": TableOf(
        {
            "transport": one_of("webrtc", "websocket"),
            "type": one_of("conversational", "transcription"),
            "version": one_of("v1", "v2", "v3"),
            "voice": str,
        }
    ),
    "responses": TableOf({"process_mode": one_of("streaming", "after_complete_response")}),
    "responses_api_metadata": map_of(str),
    "rollout_trace": TableOf(each(COUNT, "max_bytes max_payload_bytes")),
    "shell_environment_policy": TableOf(
        {
            **each(TEXTS, "exclude include_only"),
            **each(bool, "experimental_use_profile ignore_default_excludes"),
            "filters": map_of(one_of("include", "exclude")),
            "inherit": one_of("all", "core", "none"),
            "set": map_of(str),
        }
    ),
    "tui": _TUI,
}

# Settings that name a file, which must exist.
FILE_SETTINGS = (
    "model_instructions_file",
    "model_catalog_json",
    "experimental_compact_prompt_file",
)
