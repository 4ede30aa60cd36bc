"""What a change to a key is known to do. `audit --against` passes no other change.

The key sweep shows only that a key leaves the sandbox, the prompts and the rules alone. Such a key
can still give the agent a tool, so a harmless key must be named here, and a new one fails closed.
In a key's name, `*` stands for any one name, and a table stands for all that is in it.
"""

from codex_guide.model.release.schema import OWN_UV_CACHE, UV_CACHE_VARIABLE

# These choose the language model, its instructions, or how Codex looks. Tests hold them to the
# keys that the sweep finds irrelevant.
HARMLESS = """
    model review_model service_tier personality model_verbosity model_context_window
    model_reasoning_effort model_reasoning_summary plan_mode_reasoning_effort
    model_auto_compact_token_limit model_auto_compact_token_limit_scope
    model_post_turn_compact_threshold_percent tool_output_token_limit
    instructions developer_instructions compact_prompt
    hide_agent_reasoning show_raw_agent_reasoning file_opener disable_paste_burst
    check_for_update_on_startup suppress_unstable_features_warning history notice
    background_terminal_max_timeout thread_unload_delay_secs ghost_snapshot audio
    tui.animations tui.alternate_screen tui.auto_recap tui.effects tui.max_conversation_width
    tui.notification_condition tui.notification_method tui.notifications tui.pet tui.pet_anchor
    tui.rendering tui.session_picker_view tui.show_tooltips tui.status_line
    tui.status_line_use_colors tui.terminal_title tui.theme tui.vim_mode_default tui.whimsy
    tools.update_plan agents.max_threads agents.max_concurrent_threads_per_session
    agents.default_subagent_model agents.default_subagent_reasoning_effort
    agents.*.description agents.*.nickname_candidates permissions.*.description
    mcp_servers.*.startup_timeout_sec mcp_servers.*.startup_timeout_ms
    mcp_servers.*.tool_timeout_sec mcp_servers.*.required
    features.fast_mode features.personality features.pets features.prevent_idle_sleep
    features.steer features.undo
"""

_OFF_FIRST, _ON_FIRST = (False, True), (True, False)
# Each key's values, the strictest first. None stands for a key that is not set.
STRICTEST_FIRST: dict[str, tuple[object, ...]] = {
    "approvals_reviewer": ("user", "auto_review"),
    "web_search": ("disabled", "cached", None, "indexed", "live"),
    "windows.sandbox": ("elevated", "unelevated"),
    "projects.*.trust_level": ("untrusted", "trusted"),
    "shell_environment_policy.inherit": ("none", "core", None, "all"),
    "shell_environment_policy.filters.*": ("exclude", "include"),
    f"shell_environment_policy.set.{UV_CACHE_VARIABLE}": (OWN_UV_CACHE, None),
    "permissions.*.filesystem": ("deny", "read", "write"),
    """sandbox_workspace_write.exclude_slash_tmp sandbox_workspace_write.exclude_tmpdir_env_var
    features.network_proxy.enabled allow_managed_hooks_only
    experimental_network.managed_allowed_domains_only""": _ON_FIRST,
    """permissions.*.network.domains permissions.*.network.unix_sockets
    features.network_proxy.domains features.network_proxy.unix_sockets
    experimental_network.domains experimental_network.unix_sockets""": ("deny", "allow"),
    "permissions.*.network.mode features.network_proxy.mode": ("limited", "full"),
    """mcp_servers.*.default_tools_approval_mode mcp_servers.*.tools.*.approval_mode
    apps.*.default_tools_approval_mode apps.*.tools.*.approval_mode""": (
        *("prompt", "writes", "auto", "approve"),
    ),
    """allow_login_shell sandbox_workspace_write.network_access permissions.*.network.enabled
    permissions.*.workspace_roots approval_policy.granular
    shell_environment_policy.ignore_default_excludes analytics.enabled feedback.enabled
    plugins.*.enabled apps.*.enabled apps.*.destructive_enabled apps.*.open_world_enabled
    apps.*.tools.*.enabled tools.web_search agents.enabled
    features.web_search features.web_search_request features.web_search_cached features.apps
    features.plugins features.browser_use features.computer_use features.image_generation
    features.multi_agent features.view_image features.request_permissions_tool
    features.exec_permission_approvals features.skill_mcp_dependency_install
    permissions.*.network.allow_local_binding features.network_proxy.allow_local_binding
    permissions.*.network.allow_upstream_proxy features.network_proxy.allow_upstream_proxy
    permissions.*.network.dangerously_allow_all_unix_sockets
    features.network_proxy.dangerously_allow_all_unix_sockets
    permissions.*.network.dangerously_allow_non_loopback_proxy
    features.network_proxy.dangerously_allow_non_loopback_proxy""": _OFF_FIRST,
}

# Lists in which each item withholds something.
DENYING_LISTS = """
    shell_environment_policy.exclude mcp_servers.*.disabled_tools
    permissions.filesystem.deny_read rules.prefix_rules experimental_network.denied_domains
"""
# Lists in which each item grants something.
GRANTING_LISTS = """
    sandbox_workspace_write.writable_roots mcp_servers.*.env_vars
    experimental_network.allowed_domains
"""
# Lists outside which nothing is allowed. Without such a list, everything is.
LIMITING_LISTS = """
    shell_environment_policy.include_only mcp_servers.*.enabled_tools
    tools.web_search.allowed_domains allowed_sandbox_modes allowed_approval_policies
    allowed_approvals_reviewers allowed_web_search_modes
"""
