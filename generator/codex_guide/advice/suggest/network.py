"""The network switches and the domain list, after some changes."""

from typing import NamedTuple

from codex_guide.advice.suggest.baseline import Baseline
from codex_guide.advice.suggest.changes import Changes
from codex_guide.model.policy.sandbox import FULL_ACCESS
from codex_guide.model.release.schema import PROXY, WORKSPACE_TABLE
from codex_guide.model.syntax.domains import normalize_host


class Network(NamedTuple):
    was_on: bool
    is_on: bool
    starts_proxy: bool
    is_local: bool
    # Only the new entries.
    domains: dict[str, str]

    @property
    def is_new(self) -> bool:
        return self.is_on != self.was_on or self.starts_proxy or self.is_local or bool(self.domains)


def network_after(changes: Changes, baseline: Baseline, mode: str) -> Network:
    """The network opens to a list of hosts where that will do. A proxy is never turned off."""
    was_on, wanted = _was_on(baseline, mode), changes.value("network")
    has_proxy = bool(baseline.get(*PROXY, "enabled") or baseline.policy.proxy)
    denied, is_local = _denied_hosts(baseline), changes.has("local")
    domains = {host: value for host, value in changes.of("host").items() if host not in denied}
    must_deny = "deny" in changes.of("host").values()
    is_used = "allow" in domains.values() or is_local
    if wanted == "listed":
        is_on = is_used or (was_on and has_proxy)
        needs_proxy = is_on
    else:
        is_on = was_on or is_used or wanted == "open"
        is_wide = was_on or wanted == "open"
        needs_proxy = is_on and (must_deny or not is_wide)
        if needs_proxy and is_wide and not has_proxy:
            # Every host could be reached, and only some are to be stopped.
            domains = {"*": "allow", **domains}
    if not (is_on and (needs_proxy or has_proxy)):
        return Network(was_on, is_on, False, False, {})
    return Network(was_on, is_on, not has_proxy, is_local, domains)


def _denied_hosts(baseline: Baseline) -> set[str]:
    """In any layer or profile. A new entry for the same host would replace the denial."""
    lists = (
        baseline.policy.sandbox.profile.get("network", "domains"),
        baseline.get(*PROXY, "domains"),
    )
    entries = (entry for each in lists if each for entry in each.items())
    return {normalize_host(host) for host, value in entries if value == "deny"}


def _was_on(baseline: Baseline, mode: str) -> bool:
    """Another mode starts without the network."""
    if baseline.own_profile:
        return bool((baseline.policy.sandbox.replaces or baseline.policy.sandbox).network.value)
    if mode != baseline.mode:
        return False
    uses_table = mode == "workspace-write" and not baseline.is_by_profile
    return mode == FULL_ACCESS or bool(
        uses_table and baseline.get(WORKSPACE_TABLE, "network_access")
    )
