"""What a key that Codex does not know was probably meant to be."""

from functools import cache
from typing import NamedTuple

from codex_guide.model.release.features import FEATURES
from codex_guide.model.release.schema import PERMISSION_REQUIREMENTS, PERMISSION_SETTINGS
from codex_guide.model.release.shapes import ListOf, Shape, TableOf, options_of
from codex_guide.model.syntax.toml_lines import KeyPath

# Each real setting, and the names that people and guides write in its place.
_IN_CONFIG = {
    "approval_policy": "ask_for_approval approval_mode approval approvals auto_approve full_auto",
    "sandbox_mode": "sandbox sandbox_policy sandbox_permissions yolo",
    "sandbox_workspace_write.network_access": "network allow_network internet_access",
    "sandbox_workspace_write.writable_roots": "add_dir add_dirs writable_paths allowed_paths",
    "features.network_proxy.domains": "allowed_domains denied_domains allowed_hosts",
    "rules/*.rules": "execpolicy exec_policy rules trusted_commands allowed_commands",
    "projects.PATH.trust_level": "trusted trusted_projects trusted_folders",
}
_IN_PROFILES = {
    "network.enabled": "network_access",
    "network.domains": "allowed_domains denied_domains",
}
_IN_REQUIREMENTS = {
    "allowed_sandbox_modes": "sandbox_mode sandbox",
    "allowed_approval_policies": "approval_policy approval approvals",
    "allowed_approvals_reviewers": "approvals_reviewer",
    "allowed_web_search_modes": "web_search",
    "experimental_network": "network network_access",
    "rules.prefix_rules": "execpolicy commands",
}
# A table of which nothing is known.
_OPAQUE = TableOf({}, others=object)
_RETIRED = ("profile", "profiles")
# How alike two names must be. Features are many, and their names are close to one another.
_LIKENESS = 0.8
_FEATURE_LIKENESS = 0.9


class Home(NamedTuple):
    # With its tables, as in `sandbox_workspace_write.network_access`.
    name: str
    shape: Shape


def table_at(shape: Shape, path: KeyPath) -> TableOf:
    """The shape of the table at a path."""
    for key in path:
        if isinstance(key, int):
            shape = shape.item if isinstance(shape, ListOf) else object
        else:
            table = _as_table(shape)
            shape = table.fields.get(key, table.others or object)
    return _as_table(shape)


def _as_table(shape: Shape) -> TableOf:
    return next((one for one in options_of(shape) if isinstance(one, TableOf)), _OPAQUE)


def lookalike(is_requirements: bool, path: KeyPath) -> str | None:
    """The setting that does the job that this key's name suggests."""
    jobs = _IN_REQUIREMENTS if is_requirements else _IN_CONFIG
    if path[0] == "permissions":
        jobs = {f"permissions.NAME.{real}": names for real, names in _IN_PROFILES.items()}
    return next((real for real, names in jobs.items() if path[-1] in names.split()), None)


def nearest(path: KeyPath, table: TableOf) -> str | None:
    """Return the table's key whose spelling is closest to the path's last name, if any is close."""
    # Few files get this far, and the import is slow.
    from difflib import get_close_matches

    key = str(path[-1])[:100].lower()
    names = [name for name in table.fields if name not in _RETIRED]
    if path[:-1] == ("features",):
        close = get_close_matches(key, ["network_proxy"], 1, _LIKENESS)
        close = close or get_close_matches(key, FEATURES, 1, _FEATURE_LIKENESS)
    else:
        close = get_close_matches(key, names, 1, _LIKENESS)
    return close[0] if close else None


@cache
def homes(is_requirements: bool) -> dict[str, Home]:
    """Return where each distinctive permission key belongs. The shallowest place wins."""
    places: dict[str, Home] = {}
    queue = [("", TableOf(PERMISSION_REQUIREMENTS if is_requirements else PERMISSION_SETTINGS))]
    for prefix, table in queue:
        for key, shape in table.fields.items():
            if "_" in key or key in ("extends", "domains"):
                places.setdefault(key, Home(prefix + key, shape))
            queue.append((f"{prefix}{key}.", _as_table(shape)))
        if isinstance(table.others, TableOf):
            queue.append((f"{prefix}NAME.", table.others))
    return places
