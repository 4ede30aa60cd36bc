"""Keys that Codex silently ignores: misplaced, misspelt or invented. No value is ever quoted."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from codex_guide.advice.records import Finding, found
from codex_guide.model.disclosure import shown_name
from codex_guide.model.features import FEATURES
from codex_guide.model.layers import Layer, dotted
from codex_guide.model.schema import (
    CONFIG,
    PERMISSION_REQUIREMENTS,
    PERMISSION_SETTINGS,
    REQUIREMENTS,
)
from codex_guide.model.shapes import Either, ListOf, Shape, TableOf, mismatches
from codex_guide.model.toml_file import Table
from codex_guide.model.toml_lines import KeyPath

# Wherever one of these turns up, it was meant as the permission setting.
_OFTEN_MISPLACED = (
    *("sandbox_mode", "approval_policy", "approvals_reviewer", "default_permissions"),
    *("network_access", "writable_roots", "trust_level", "web_search", "allow_login_shell"),
    *("allowed_sandbox_modes", "allowed_approval_policies", "allowed_approvals_reviewers"),
    *("allowed_web_search_modes", "deny_read"),
)
# Tables with permission keys of their own. Legacy `profiles` has its own finding.
_LEFT_ALONE = ("apps", "desktop", "profiles")
# Tables of names that the reader chooses.
_FREE_NAMES = ("env", "set", "http_headers", "env_http_headers", "query_params")
# In these the model knows every key, so any other one is a mistake.
_FULLY_KNOWN = ("sandbox_workspace_write", "permissions", "approval_policy", "experimental_network")
_ABOUT_PERMISSIONS = (
    r"(?i)sandbox|approv|permission|network|writable|trust|security|polic(y|ies)|yolo|danger"
    r"|full.?(auto|access)|^(allow|den[yi]|block|forbid|disallow)\w*(command|path|domain|host)"
)
# What people and guides write → what does that job.
_IN_CONFIG = {
    "approval_policy": "ask_for_approval approval_mode approval approvals auto_approve full_auto",
    "sandbox_mode": "sandbox sandbox_policy sandbox_permissions yolo",
    "sandbox_workspace_write.network_access": "network allow_network internet_access",
    "sandbox_workspace_write.writable_roots": "add_dir add_dirs writable_paths allowed_paths",
    "features.network_proxy.domains": "allowed_domains denied_domains allowed_hosts",
    "rules/*.rules": "execpolicy exec_policy rules trusted_commands allowed_commands",
    "projects.….trust_level": "trusted trusted_projects trusted_folders",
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
_OPAQUE = TableOf({}, others=object)


def check_keys(layer: Layer) -> Iterator[Finding]:
    return _visit(layer, layer.table, _root(layer), ())


def _root(layer: Layer) -> TableOf:
    return REQUIREMENTS if layer.kind == "requirements" else CONFIG


def _visit(layer: Layer, value: Any, shape: Shape, path: KeyPath) -> Iterator[Finding]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            item_shape = shape.item if isinstance(shape, ListOf) else object
            yield from _visit(layer, item, item_shape, (*path, index))
    elif isinstance(value, dict) and not (path and path[0] in _LEFT_ALONE):
        table = _as_table(shape)
        for key, item in value.items():
            here = (*path, key)
            if key not in table.fields and (finding := _judge(layer, table, here, item)):
                yield finding
            else:
                yield from _visit(layer, item, table.fields.get(key, table.others or object), here)


def _as_table(shape: Shape) -> TableOf:
    options = shape.options if isinstance(shape, Either) else (shape,)
    return next((option for option in options if isinstance(option, TableOf)), _OPAQUE)


def _judge(layer: Layer, table: TableOf, path: KeyPath, value: Any) -> Finding | None:
    """A key that is not one of its table's own."""
    key = str(path[-1])
    if path[:-1] == ("features",):
        return None if key in FEATURES else _stray(layer, table, path)
    if table.others is None:
        return _stray(layer, table, path)
    home = _homes(layer.kind == "requirements").get(key) if key in _OFTEN_MISPLACED else None
    if home is None or isinstance(value, dict):
        return None
    may_be_another_key = path[-2] in _FREE_NAMES or key == "web_search"
    if may_be_another_key and any(mismatches(value, home[1])):
        return None
    return _misplaced(layer, path, home[0])


def _stray(layer: Layer, table: TableOf, path: KeyPath) -> Finding | None:
    key = str(path[-1])
    is_requirements = layer.kind == "requirements"
    place = layer.locate(*path)
    shown = shown_name(key)
    for real, names in _lookalikes(is_requirements, path).items():
        if key in names.split():
            return found("invented-key", place, "instead", key=shown, real=real)
    if home := _homes(is_requirements).get(key):
        return _misplaced(layer, path, home[0])
    if len(path) > 1 and path[0] != "features" and key in _root(layer).fields:
        return _misplaced(layer, path, key)
    if len(path) == 1 and key in _homes(not is_requirements):
        other = "config.toml" if is_requirements else "requirements.toml"
        return found("wrong-file", place, key=shown, other=other)
    if near := _nearest(key, table, is_requirements):
        return found("misspelt-key", place, key=shown, real=near)
    # In a closed table Codex itself reports the key.
    if not table.closed and (path[0] in _FULLY_KNOWN or re.search(_ABOUT_PERMISSIONS, key)):
        return found("invented-key", place, key=shown)
    return None


def _lookalikes(is_requirements: bool, path: KeyPath) -> dict[str, str]:
    if path[0] == "permissions":
        return _IN_PROFILES
    if path[0] == "features":
        return {}
    return _IN_REQUIREMENTS if is_requirements else _IN_CONFIG


def _misplaced(layer: Layer, path: KeyPath, home: str) -> Finding:
    place, key = layer.locate(*path), path[-1]
    table = (
        dotted(path[:-1])
        if path[0] in PERMISSION_SETTINGS
        else dotted(path[:1]) + ".…" * (len(path) > 2)
    )
    if len(path) == 1:
        return found("misplaced-key", place, "top-level", key=key, home=home.rpartition(".")[0])
    if home == key:
        return found("misplaced-key", place, key=key, table=table)
    home = home.rpartition(".")[0]
    return found("misplaced-key", place, "other-table", key=key, table=table, home=home)


def _nearest(key: str, table: TableOf, is_requirements: bool) -> str | None:
    # Few files get this far, and the import is slow.
    from difflib import get_close_matches

    permissions = PERMISSION_REQUIREMENTS if is_requirements else PERMISSION_SETTINGS
    names = permissions if table in (CONFIG, REQUIREMENTS) else table.fields
    if "network_proxy" in names:
        names = {"network_proxy": object}
    return next(iter(get_close_matches(key[:100].lower(), list(names), n=1, cutoff=0.8)), None)


@cache
def _homes(is_requirements: bool) -> dict[str, tuple[str, Shape]]:
    """Each distinctive permission key → its full name and its shape. The shallowest wins."""
    homes: dict[str, tuple[str, Shape]] = {}
    root: Table = PERMISSION_REQUIREMENTS if is_requirements else PERMISSION_SETTINGS
    queue = [("", TableOf(root))]
    for prefix, table in queue:
        for key, shape in table.fields.items():
            if "_" in key or key in ("extends", "domains"):
                homes.setdefault(key, (prefix + key, shape))
            queue.append((f"{prefix}{key}.", _as_table(shape)))
        if isinstance(table.others, TableOf):
            queue.append((f"{prefix}….", table.others))
    return homes
