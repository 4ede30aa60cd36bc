"""An administrator's `requirements.toml`."""

from codex_guide.model.scenario import PROJECT
from maintainer_tools.differential.draft import REQUIREMENTS, Draft
from maintainer_tools.differential.scripts import some_prefix
from maintainer_tools.differential.settings import (
    GLOBS,
    MODES,
    add_secrets,
    define_profile,
    domains,
)


def add_requirements(draft: Draft) -> None:
    parts = (_choices, _choices, _profiles, _deny_read, _rules, _network, _network)
    for add in draft.some(parts, 2):
        add(draft)


def _choices(draft: Draft) -> None:
    draft.uses("allowed-values")
    choices = {
        "allowed_approval_policies": draft.some(("on-request", "never", "untrusted"), 2),
        "allowed_sandbox_modes": (["read-only"] if draft.chance(0.9) else [])
        + draft.some(MODES, 2),
        "allowed_approvals_reviewers": draft.some(("user", "auto_review"), 2),
        "features.network_proxy": draft.chance(0.7),
    }
    for key in draft.some(list(choices), 3):
        draft.set(REQUIREMENTS, key, choices[key])


def _profiles(draft: Draft) -> None:
    draft.uses("managed-profiles")
    names = draft.some((":read-only", ":workspace", ":danger-full-access", "corp"), 4)
    if "named-profile" in draft.features and draft.chance(0.5):
        names.append("dev")
    if "corp" in names:
        define_profile(draft, REQUIREMENTS, "corp")
    allowed = {name: name == names[0] or draft.chance(0.85) for name in names}
    draft.set(REQUIREMENTS, "allowed_permission_profiles", allowed)
    if draft.chance(0.85):
        draft.set(REQUIREMENTS, "default_permissions", names[0])


def _deny_read(draft: Draft) -> None:
    draft.uses("managed-deny-read")
    entries = [draft.spelt(draft.folder(draft.pick("~/.ssh", "/srv/data", "secrets")))]
    if draft.chance(0.5):
        entries.append(draft.pick(f"{PROJECT}/", f"{PROJECT}/", "~/app/", "") + draft.pick(*GLOBS))
        add_secrets(draft)
    draft.set(REQUIREMENTS, "permissions.filesystem.deny_read", entries)


def _rules(draft: Draft) -> None:
    draft.uses("managed-rules")
    rules = []
    for _ in range(draft.pick(1, 2)):
        pattern = [
            {"any_of": [word, "other"]} if draft.chance(0.2) else {"token": word}
            for word in some_prefix(draft)
        ]
        rules.append({"pattern": pattern, "decision": draft.pick("prompt", "forbidden")})
    draft.set(REQUIREMENTS, "rules.prefix_rules", rules)


def _network(draft: Draft) -> None:
    draft.uses("managed-network")
    draft.hosts.append("other.test")
    if draft.chance(0.9):
        draft.set(REQUIREMENTS, "experimental_network.enabled", draft.chance(0.9))
    listed = domains(draft)
    if draft.chance(0.8):
        draft.set(REQUIREMENTS, "experimental_network.domains", listed)
    else:
        for key, wanted in (("allowed_domains", "allow"), ("denied_domains", "deny")):
            patterns = [pattern for pattern in listed if listed[pattern] == wanted]
            draft.set(REQUIREMENTS, f"experimental_network.{key}", patterns)
    for key in ("managed_allowed_domains_only", "allow_local_binding"):
        if draft.chance(0.25):
            draft.set(REQUIREMENTS, f"experimental_network.{key}", draft.chance(0.7))
