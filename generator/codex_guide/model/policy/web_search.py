"""Which web search tool the agent is offered. It runs at the provider, not in the sandbox."""

from codex_guide.model.config.layers import Setting
from codex_guide.model.policy.policy import Policy
from codex_guide.model.verdict import UnknownError


def web_search_mode(policy: Policy) -> Setting:
    """Return `disabled`, `cached`, `indexed` or `live`, if the provider has them all.

    Follows `resolve_web_search_mode_for_turn` in core/src/config/mod.rs.
    """
    config, requirements = policy.stack.config, policy.requirements
    _require_no_older_switch(policy)
    wanted = config.setting("web_search", default="cached")
    limit = requirements.setting("allowed_web_search_modes")
    if limit.value is not None and wanted.value not in (*limit.value, "disabled"):
        if set(limit.value) - {"cached", "disabled"}:
            raise UnknownError("unmodelled.setting", limit.location, key="allowed_web_search_modes")
        wanted = Setting("cached" if "cached" in limit.value else "disabled", limit.location)
    may_be_live = limit.value is None or "live" in limit.value
    if policy.sandbox.is_off and wanted.value == "cached" and may_be_live:
        return Setting("live", policy.sandbox.choice.location)
    return wanted


def _require_no_older_switch(policy: Policy) -> None:
    for layers in (policy.stack.config, policy.requirements):
        for name in layers.get("features", default=()):
            if "web_search" in name:
                place = layers.locate("features", name)
                raise UnknownError("unmodelled.setting", place, key=f"features.{name}")
