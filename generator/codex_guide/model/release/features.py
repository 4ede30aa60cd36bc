"""Codex's features: `codex features list`, and the older names in features/src/legacy.rs."""

from codex_guide.model.release.shapes import POSITIVE, Shape, TableOf, each, either

_NAMES = """
    agent_message_board agent_message_board_mcp analytics_plan_history
    api_key_cyber_access_programs api_key_model_discovery app_server_websocket_compression
    apply_patch_freeform apply_patch_preserve_line_endings apply_patch_streaming_events apps
    apps_early_resource_discovery apps_mcp_path_override artifact async_compaction
    async_compaction_root_only auth_elicitation background_paginated_rollout_migration
    bedrock_setup_wizard browser_annotation_api browser_use browser_use_external
    browser_use_full_cdp_access catalog_apps_instructions chronicle cli_daybreak
    cli_resume_account_check code_mode code_mode_all_tools_schema code_mode_buffered_exec
    code_mode_host code_mode_host_grpc code_mode_host_output_truncation code_mode_interrupt
    code_mode_mcp_result_dedup code_mode_only code_mode_only_strict_3p_tools code_mode_prewarm
    code_mode_schema_composition code_mode_tool_description_first code_mode_tool_search
    codex_apps_mcp_2026_07_28 codex_git_commit codex_hooks collab collaboration_modes
    command_sessions_world_state compact_filesystem_context compaction_image_budget
    compress_skill_paths computer_use concurrent_reasoning_summaries config_tools
    connector_tool_result_passthrough connectors content_item_kinds context_management
    credential_masking critical_path_timing current_time_reminder cwd_relative_turn_diffs
    daemon_auto_start daemon_updates daybreak_program_propagation default_mode_request_user_input
    defer_async_user_messaging defer_current_time_tool defer_environment_context defer_goal_tools
    defer_image_generation defer_mailbox_preemption deferred_executor deferred_tool_world_state
    elevated_windows_sandbox enable_experimental_windows_sandbox enable_fanout enable_mcp_apps
    enable_request_compression exec_permission_approvals executed_tool_call_metadata
    executor_capability_discovery executor_capability_discovery_v2
    experimental_use_unified_exec_tool experimental_windows_sandbox external_agent_memory_import
    external_migration fast_mode file_backed_tool_audio gateway_setup_wizard gcp_setup_wizard goals
    guardian_approval guardian_audio_transcription guardian_conversation_history_tools
    guardian_denial_reconsideration guardian_enhanced_node_repl_transcripts guardian_ext
    guardian_include_additional_context guardian_native_action_framing
    guardian_native_multi_agent_history guardian_nested_approval_context
    guardian_node_repl_transcript_images guardian_recorded_items guardian_reuse_parent_compaction
    guardian_root_handoff_context guardian_trust_orchestrator_connectors guardianv2
    guardianv2.thread_context guardianv2_decisions_comparison guardianv3 guardianv3.shadow_enabled
    hide_model_catalog_in_context hooks image_detail_original image_generation
    image_generation_animation image_resize_notice imagegenext in_app_browser in_app_chat
    in_app_dictation in_app_local_automation in_app_updates in_app_voice incremental_exec_tools
    incremental_tools incremental_tools_legacy incremental_tools_legacy_gcp instant_interrupt
    interrupt_on_cancel item_ids js_repl js_repl_tools_only local_thread_store_compression
    local_thread_store_shared_compression login_shell_package_path mcp_2026_07_28
    mcp_connection_sharing mcp_lazy_stdio_startup mcp_oauth_refresh_coordination
    mcp_refresh_reason_telemetry mcp_shared_repl_cwd mcp_tool_list_changed memories memory_tool
    mentions_v2 model_catalog_in_context model_catalog_lookup multi_agent multi_agent_mode
    multi_agent_v2 multi_agent_v2_dynamic_tools multi_env_copy_file multi_environment_mcp
    network_proxy non_prefixed_mcp_tool_names nonfatal_clock_read_errors
    omit_app_server_notification_media omit_skill_descriptions omit_tool_namespace_descriptions
    output_token_replay per_environment_context personality pets pets_creation
    plugin_discovery_prefetch plugin_hooks plugin_sharing plugins powershell_shell_version
    prediction_preserve_parent_tools prefer_mxc prevent_idle_sleep psp realtime_conversation
    realtime_frames_local reasoning_effort_override recommended_plugins remote_compaction_v2
    remote_control remote_models remote_plugin request_permissions request_permissions_tool
    request_rule resize_all_images respect_system_proxy responses_websockets
    responses_websockets_v2 restored_history_prewarm retain_client_developer_messages
    retain_client_tool_outputs rollout_budget runtime_agent_instances runtime_metrics
    safe_image_decoder search_tool secret_auth_storage send_async_message
    send_message_to_user_async shell_snapshot shell_snapshot_v2 shell_tool shell_zsh_fork
    simplified_selection_hints skill_catalog_deltas skill_env_var_dependency_prompt
    skill_mcp_dependency_install skill_search skip_host_skill_discovery sleep_tool sqlite
    stable_environment_tools standalone_web_search statsig_gates steer step_model_switching
    subagent_default_context_limits subagent_thread_environments
    suppress_model_change_announcements system_proxy_fallback telepathy terminal_resize_reflow
    terminal_visualization_instructions token_budget tool_call_mcp_elicitation tool_search
    tool_search_always_defer_mcp_tools tool_suggest transcript_v2 tui_app_server tui_dots
    tui_extensions_statusline tui_multi_backend tui_workspace ultrafast_mode
    unavailable_dummy_tools unbounded_connection_retries undo unified_exec unified_exec_tty
    unified_exec_zsh_fork unified_image_budget untrusted_as_tool_output use_agent_identity
    use_legacy_landlock use_linux_sandbox_bwrap use_xaa utc_environment_date view_image
    wake_on_agent_messages web_search web_search_cached web_search_indexed_default
    web_search_request windows_sandbox_service workspace_dependencies workspace_owner_usage_nudge
    worktrees write_stdin_approval
    """
FEATURES = frozenset(_NAMES.split())

_MULTI_AGENT: dict[str, Shape] = {
    **each(bool, "enabled usage_hint_enabled hide_spawn_agent_metadata non_code_mode_only"),
    **each(bool, "expose_spawn_agent_model_overrides wait_agent_enabled"),
    **each(str, "usage_hint_text root_agent_usage_hint_text subagent_usage_hint_text"),
    "max_concurrent_threads_per_session": POSITIVE,
}
# Features that take a table as well as a switch. `coverage` answers for their other keys.
FEATURE_TABLES: dict[str, Shape] = {
    **each(
        either(bool, TableOf({"enabled": bool}, others=object)),
        """apps_mcp_path_override async_compaction code_mode code_mode_host current_time_reminder
        guardianv2 guardianv3 non_prefixed_mcp_tool_names rollout_budget runtime_agent_instances
        sleep_tool token_budget""",
    ),
    "context_management": either(bool, TableOf({}, others=object)),
    "send_message_to_user_async": either(bool, TableOf({}, others=object)),
    "multi_agent_v2": either(bool, TableOf(_MULTI_AGENT, others=object)),
    "tool_registry": TableOf(
        each(bool, "error_on_tool_collisions turn_metadata_includes_tool_info"), closed=True
    ),
}
