"""The network proxy: whether it runs, with which lists, and what it says about a host.

Follows core/src/config/network_proxy_spec.rs, and `host_blocked` in network-proxy/src/runtime.rs.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.mistakes import Report
from codex_guide.model.policy.profiles import Profile
from codex_guide.model.policy.rules import DomainRule
from codex_guide.model.policy.sandbox import Sandbox
from codex_guide.model.release.schema import MANAGED_NETWORK, PROXY
from codex_guide.model.scenario import HOST_ADDRESSES
from codex_guide.model.syntax import domains
from codex_guide.model.verdict import InvalidError, Location, Reason, UnknownError, because

_ABSOLUTE = re.compile(r"[/\\]|\w:")
_ALL_SOCKETS = "dangerously_allow_all_unix_sockets"
_ONLY_MANAGED = (MANAGED_NETWORK, "managed_allowed_domains_only")


class Proxy(NamedTuple):
    location: Location | None
    rules: list[DomainRule]
    allow_local_binding: Setting
    # Only a managed proxy asks about a host that is not listed.
    asks_about_unlisted: bool
    # `full`, or `limited` to requests that only read.
    mode: Setting
    allows_all_sockets: Setting

    def judge(self, host: str, hosts: Mapping[str, str]) -> tuple[str, Reason]:
        """Return `allow`, `deny` or `unlisted`, for a normalised host."""
        matching = [rule for rule in self.rules if domains.pattern_matches(rule.pattern, host)]
        for rule in matching:
            if rule.decision == "deny":
                return "deny", because("domain.denied", rule.location, pattern=rule.shown)
        reviews = [rule for rule in matching if rule.decision == "review"]
        matching = [rule for rule in matching if rule.decision == "allow"]
        needs_exact_entry = domains.is_local_literal(host) and not self.allow_local_binding.value
        if needs_exact_entry and all(re.search(r"[*?]", rule.pattern) for rule in matching):
            return "deny", because("domain.local", self.allow_local_binding.location, host=host)
        if reviews:
            rule = reviews[0]
            return "unlisted", because("domain.reviewed", rule.location, pattern=rule.shown)
        if not matching:
            return "unlisted", because("domain.unlisted", self.location, host=host)
        if blocked := self.lookup_refusal(host, hosts):
            return "deny", blocked
        rule = matching[0]
        return "allow", because("domain.allowed", rule.location, pattern=rule.shown)

    def is_bypassed_for(self, host: str) -> bool:
        """With `allow_local_binding`, Codex lists local addresses in `NO_PROXY`."""
        return bool(self.allow_local_binding.value) and domains.is_in_no_proxy(host)

    def lookup_refusal(self, host: str, hosts: Mapping[str, str]) -> Reason | None:
        """An allowed or approved name must resolve, to an address that is public and not denied."""
        kind = "loopback" if host == "localhost" else hosts.get(host)
        is_name = host != "localhost" and not domains.address(host)
        if is_name and kind != "public" and not self.allow_local_binding.value:
            return because("domain.resolves-local", self.allow_local_binding.location, host=host)
        if kind is None:
            return None
        address = HOST_ADDRESSES[kind]
        for rule in self.rules:
            if rule.decision == "deny" and domains.pattern_matches(rule.pattern, address):
                return because("domain.address-denied", rule.location, host=host, address=address)
        return None


def resolve_proxy(
    config: Layers,
    requirements: Layers,
    sandbox: Sandbox,
    from_rules: list[DomainRule],
    report: Report,
) -> Proxy | None:
    """Return the proxy, if commands go through one."""
    # Codex sets the proxy up before it falls back to read-only, and then keeps it.
    wanted = sandbox.replaces or sandbox
    switch = _first_set(requirements.setting(*PROXY), config.setting(*PROXY, "enabled"))
    is_managed = requirements.get(MANAGED_NETWORK) is not None
    if not (switch.value or is_managed):
        return None
    proxy = _from_profile(wanted.profile)
    if switch.value and wanted.network.value:
        proxy = _with_feature_table(proxy, config)
    else:
        switch = Setting(False)
    switch = _first_set(requirements.setting(MANAGED_NETWORK, "enabled"), switch)
    if is_managed:
        proxy = _with_requirements(proxy, requirements, report)
    if switch.value or is_managed:
        for rule in _for_every_host(proxy.rules, "deny"):
            report(InvalidError("domain.deny-all", rule.location))
    if not switch.value:
        return None

    rules = proxy.rules
    if not _breaks_requirements(from_rules, requirements):
        rules = _with_network_rules(rules, from_rules)
    _check_patterns(rules, report)
    for path, place in allowed_sockets(config, wanted.profile, requirements):
        if not _ABSOLUTE.match(path):
            report(InvalidError("config.rejected", place, key="unix_sockets"))
    return None if sandbox.is_off else proxy._replace(location=switch.location, rules=rules)


def _from_profile(profile: Profile) -> Proxy:
    rules = [
        DomainRule(pattern, decision, profile.locate("network", "domains", pattern))
        for pattern, decision in profile.get("network", "domains", default={}).items()
    ]
    local = profile.setting("network", "allow_local_binding", default=False)
    mode = profile.setting("network", "mode", default="full")
    sockets = profile.setting("network", _ALL_SOCKETS, default=False)
    return Proxy(None, rules, local, False, mode, sockets)


def _with_feature_table(proxy: Proxy, config: Layers) -> Proxy:
    local = config.setting(*PROXY, "allow_local_binding")
    return proxy._replace(
        rules=_overlay(proxy.rules, _domain_table(config, *PROXY, "domains")),
        allow_local_binding=_first_set(local, proxy.allow_local_binding),
        mode=_first_set(config.setting(*PROXY, "mode"), proxy.mode),
        allows_all_sockets=_first_set(
            config.setting(*PROXY, _ALL_SOCKETS), proxy.allows_all_sockets
        ),
    )


def _with_requirements(proxy: Proxy, requirements: Layers, report: Report) -> Proxy:
    managed, only_managed = _managed_rules(requirements), requirements.get(*_ONLY_MANAGED)
    for rule in _for_every_host(managed, "allow"):
        report(InvalidError("requirements.allow-all", rule.location))
    own = [rule for rule in proxy.rules if rule.decision == "deny" or not only_managed]
    local = requirements.setting(MANAGED_NETWORK, "allow_local_binding")
    sockets = requirements.setting(MANAGED_NETWORK, _ALL_SOCKETS)
    return proxy._replace(
        allows_all_sockets=_first_set(sockets, proxy.allows_all_sockets),
        rules=managed + own,
        allow_local_binding=_first_set(local, proxy.allow_local_binding),
        asks_about_unlisted=not only_managed,
    )


def _with_network_rules(rules: list[DomainRule], from_files: list[DomainRule]) -> list[DomainRule]:
    replaced = {domains.normalize_host(rule.pattern) for rule in from_files}
    kept = [rule for rule in rules if domains.normalize_host(rule.pattern) not in replaced]
    return kept + _overlay([], from_files)


def _for_every_host(rules: list[DomainRule], decision: str) -> list[DomainRule]:
    return [r for r in rules if r.decision == decision and domains.matches_everything(r.pattern)]


def _check_patterns(rules: list[DomainRule], report: Report) -> None:
    for rule in rules:
        if len(rule.pattern) > MAX_PATH_LENGTH:
            report(UnknownError("limit.length", rule.location, limit=str(MAX_PATH_LENGTH)))
        elif not domains.is_valid_pattern(rule.pattern):
            report(InvalidError("domain.bad-pattern", rule.location))


def allowed_sockets(
    config: Layers, profile: Profile, requirements: Layers
) -> list[tuple[str, Location | None]]:
    """The requirements' list replaces the user's."""
    listed, place = requirements.setting(MANAGED_NETWORK, "allow_unix_sockets")
    if listed is not None:
        return [(path, place) for path in listed]
    tables: list[tuple[Layers | Profile, tuple[str, ...]]] = [
        (profile, ("network",)),
        (config, PROXY),
    ]
    if requirements.get(MANAGED_NETWORK, "unix_sockets") is not None:
        tables = [(requirements, (MANAGED_NETWORK,))]
    return [
        (path, source.locate(*table, "unix_sockets", path))
        for source, table in tables
        for path, decision in source.get(*table, "unix_sockets", default={}).items()
        if decision == "allow"
    ]


def _first_set(preferred: Setting, otherwise: Setting) -> Setting:
    return otherwise if preferred.value is None else preferred


def _domain_table(layers: Layers, *path: str) -> list[DomainRule]:
    return [
        DomainRule(pattern, decision, layers.locate(*path, pattern))
        for pattern, decision in sorted(layers.get(*path, default={}).items())
    ]


def _overlay(lower: list[DomainRule], higher: list[DomainRule]) -> list[DomainRule]:
    """A later rule for the same pattern replaces an earlier one, even a denial."""
    return list({domains.normalize_host(r.pattern): r for r in (*lower, *higher)}.values())


def _managed_rules(requirements: Layers) -> list[DomainRule]:
    rules = _domain_table(requirements, MANAGED_NETWORK, "domains")
    lists = {"allowed_domains": "allow", "denied_domains": "deny", "review_domains": "review"}
    for key, decision in lists.items():
        patterns, place = requirements.setting(MANAGED_NETWORK, key)
        if patterns is None:
            continue
        if decision != "review" and requirements.get(MANAGED_NETWORK, "domains") is not None:
            raise InvalidError("requirements.two-domain-lists", place, key=key)
        rules += [DomainRule(pattern, decision, place) for pattern in patterns]
    return rules


def _breaks_requirements(rules: list[DomainRule], requirements: Layers) -> bool:
    """Return whether the rules files' domains break the requirements.

    Codex then leaves out every `network_rule`, not only the one at fault.
    """
    managed = {(r.pattern.lower(), r.decision) for r in _managed_rules(requirements)}
    return any(
        (rule.pattern, "deny") in managed
        or (requirements.get(*_ONLY_MANAGED) and (rule.pattern, "allow") not in managed)
        for rule in _overlay([], rules)
        if rule.decision == "allow"
    )
