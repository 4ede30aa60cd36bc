"""The network proxy: whether it runs, with which lists, and what it says about a host."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.model import domains
from codex_guide.model.disclosure import shown_pattern
from codex_guide.model.layers import Layers, Setting
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.sandbox import Sandbox
from codex_guide.model.scenario import HOST_ADDRESSES
from codex_guide.model.schema import MANAGED_NETWORK, PROXY
from codex_guide.model.verdict import InvalidError, Location, Reason, UnknownError, because


class DomainRule(NamedTuple):
    pattern: str
    # `allow`, `deny` or `review`.
    decision: str
    location: Location | None


class Proxy(NamedTuple):
    location: Location | None
    rules: list[DomainRule]
    allow_local_binding: Setting
    # Only a managed proxy asks about a host that is not listed.
    asks_about_unlisted: bool

    def judge(self, host: str, hosts: Mapping[str, str]) -> tuple[str, Reason]:
        """`allow`, `deny` or `unlisted`, for a normalised host."""
        matching = [rule for rule in self.rules if domains.pattern_matches(rule.pattern, host)]
        for rule in matching:
            if rule.decision == "deny":
                return "deny", because(
                    "domain.denied", rule.location, pattern=shown_pattern(rule.pattern)
                )
        reviews = [rule for rule in matching if rule.decision == "review"]
        matching = [rule for rule in matching if rule.decision == "allow"]
        if self._is_exact_entry_needed(host) and all(
            "*" in rule.pattern or "?" in rule.pattern for rule in matching
        ):
            return "deny", because("domain.local", self.allow_local_binding.location, host=host)
        if reviews:
            rule = reviews[0]
            return "unlisted", because(
                "domain.reviewed", rule.location, pattern=shown_pattern(rule.pattern)
            )
        if not matching:
            return "unlisted", because("domain.unlisted", self.location, host=host)
        if blocked := self.lookup_refusal(host, hosts):
            return "deny", blocked
        rule = matching[0]
        return "allow", because(
            "domain.allowed", rule.location, pattern=shown_pattern(rule.pattern)
        )

    def is_bypassed_for(self, host: str) -> bool:
        """With `allow_local_binding`, Codex lists local addresses in `NO_PROXY`."""
        return bool(self.allow_local_binding.value) and domains.is_in_no_proxy(host)

    def _is_exact_entry_needed(self, host: str) -> bool:
        return not self.allow_local_binding.value and domains.is_local_literal(host)

    def lookup_refusal(self, host: str, hosts: Mapping[str, str]) -> Reason | None:
        """An allowed or approved name must resolve, to an address that is public and not denied."""
        kind = "loopback" if host == "localhost" else hosts.get(host)
        is_name = host != "localhost" and not domains.address(host)
        if is_name and kind != "public" and not self.allow_local_binding.value:
            return because("domain.resolves-local", self.allow_local_binding.location, host=host)
        for rule in self.rules if kind else ():
            address = HOST_ADDRESSES[str(kind)]
            if rule.decision == "deny" and domains.pattern_matches(rule.pattern, address):
                return because("domain.address-denied", rule.location, host=host, address=address)
        return None


def resolve_proxy(
    config: Layers, requirements: Layers, sandbox: Sandbox, from_rules: list[DomainRule]
) -> Proxy | None:
    """The proxy, if commands go through one."""
    if not requirements.table and not config.get(*PROXY):
        return None
    enabled = _first_set(
        requirements.setting(*PROXY), requirements.setting("feature_requirements", PROXY[1])
    )
    if enabled.value is None:
        enabled = config.setting(*PROXY, "enabled")
    # Codex sets the proxy up before it falls back to read-only, and then keeps it.
    wanted = sandbox.replaces or sandbox
    profile = wanted.profile
    rules = [
        DomainRule(pattern, decision, profile.locate("network", "domains", pattern))
        for pattern, decision in profile.get("network", "domains", default={}).items()
    ]
    local = Setting(
        profile.get("network", "allow_local_binding", default=False),
        profile.locate("network", "allow_local_binding"),
    )
    if enabled.value and wanted.network.value:
        rules = _overlay(rules, _domain_table(config, *PROXY, "domains"))
        local = _first_set(config.setting(*PROXY, "allow_local_binding"), local)
    else:
        enabled = Setting(False)

    is_managed = requirements.get(MANAGED_NETWORK) is not None
    only_managed = requirements.get(MANAGED_NETWORK, "managed_allowed_domains_only", default=False)
    if is_managed:
        enabled = _first_set(requirements.setting(MANAGED_NETWORK, "enabled"), enabled)
        local = _first_set(requirements.setting(MANAGED_NETWORK, "allow_local_binding"), local)
        own = [rule for rule in rules if rule.decision == "deny" or not only_managed]
        managed = _managed_rules(requirements)
        rules = managed + own
        for rule in managed:
            if rule.decision == "allow" and domains.matches_everything(rule.pattern):
                raise InvalidError("requirements.allow-all", rule.location)
    if enabled.value or is_managed:
        for rule in rules:
            if rule.decision == "deny" and domains.matches_everything(rule.pattern):
                raise InvalidError("domain.deny-all", rule.location)
    if not enabled.value:
        return None

    if not _breaks_requirements(from_rules, requirements, only_managed):
        replaced = {domains.normalize_host(rule.pattern) for rule in from_rules}
        rules = [rule for rule in rules if domains.normalize_host(rule.pattern) not in replaced]
        rules += _overlay([], from_rules)
    for rule in rules:
        if len(rule.pattern) > MAX_PATH_LENGTH:
            raise UnknownError("limit.length", rule.location, limit=str(MAX_PATH_LENGTH))
        if not domains.is_valid_pattern(rule.pattern):
            raise InvalidError("domain.bad-pattern", rule.location)
    for path, decision in config.get(*PROXY, "unix_sockets", default={}).items():
        if decision == "allow" and not re.match(r"[/\\]|\w:", path):
            place = config.locate(*PROXY, "unix_sockets", path)
            raise InvalidError("config.rejected", place, key="unix_sockets")
    if sandbox.is_off:
        return None
    return Proxy(enabled.location, rules, local, is_managed and not only_managed)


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


def _breaks_requirements(rules: list[DomainRule], requirements: Layers, only_managed: bool) -> bool:
    """Codex then leaves out every `network_rule`, not only the one at fault."""
    managed = {(r.pattern.lower(), r.decision) for r in _managed_rules(requirements)}
    return any(
        (rule.pattern, "deny") in managed
        or (only_managed and (rule.pattern, "allow") not in managed)
        for rule in _overlay([], rules)
        if rule.decision == "allow"
    )
