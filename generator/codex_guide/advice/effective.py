"""The policy in force, with the place of each value and what that value overrode."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from codex_guide.model.config.layers import Setting, dig, dotted
from codex_guide.model.disclosure import shown_pattern
from codex_guide.model.host.paths import child, parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.proxy import Proxy
from codex_guide.model.policy.seatbelt_grants import scratch_roots
from codex_guide.model.release.schema import CONFIG, PROXY, WORKSPACE_TABLE
from codex_guide.model.release.shapes import mismatches
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.verdict import Location

_ACCESS_NAMES = {"read": "readable", "write": "writable", "deny": "denied"}


class Value(NamedTuple):
    # Code, so it needs no translation.
    text: str
    # None for a built-in default.
    location: Location | None


class Fact(NamedTuple):
    # The catalogs word it as `policy.<name>`. Each entry of a list is a fact of the same name.
    name: str
    value: Value
    overrode: tuple[Value, ...] = ()


def effective_policy(policy: Policy) -> list[Fact]:
    return [*_choices(policy), *_paths(policy), *_network(policy), *_rules(policy)]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict):
        # Codex ignores other keys in a granular policy, so they could hold anything.
        switches = (item for item in value["granular"].items() if isinstance(item[1], bool))
        return f"granular: {', '.join(f'{key} = {_text(on)}' for key, on in switches)}"
    return str(value)


def _written(policy: Policy, *path: str) -> Iterator[Value]:
    """Each layer's value for a key, the highest first."""
    for layer in policy.stack.config.setters(*path):
        value = alone = dig(layer.table, path)
        for key in reversed(path):
            alone = {key: alone}
        # An overridden value is never validated, so it could be anything too.
        is_valid = all(found.problem == "ignored-key" for found in mismatches(alone, CONFIG))
        text = _text(value) if is_valid else "…"
        yield Value(f"{dotted(path)} = {text}", layer.locate(*path))


def _flag(policy: Policy, name: str) -> list[Value]:
    value = policy.flags.value(name)
    return [Value(f"{name} {value}", Location(name))] if value else []


def _fact(name: str, setting: Setting, *rivals: Iterable[Value]) -> Fact:
    losers = [value for values in rivals for value in values]
    winner = next((value for value in losers if value.location == setting.location), None)
    overrode = tuple(value for value in losers if value is not winner)
    return Fact(name, Value(_text(setting.value), setting.location), overrode)


def _choices(policy: Policy) -> Iterator[Fact]:
    sandbox, approvals = policy.sandbox, policy.approvals
    keys = ["sandbox_mode", "default_permissions"]
    rivals = (_written(policy, key) for key in (keys[::-1] if sandbox.is_profile else keys))
    name = "profile" if sandbox.is_profile else "sandbox"
    yield _fact(name, sandbox.choice, _flag(policy, "--sandbox"), *rivals)
    flag = _flag(policy, "--ask-for-approval")
    yield _fact("approval", approvals.policy, flag, _written(policy, "approval_policy"))
    yield _fact("reviewer", approvals.reviewer, _written(policy, "approvals_reviewer"))
    trust = policy.stack.trust
    yield _fact("trust", trust._replace(value=trust.value or "—"))
    if policy.windows:
        backend = Setting(policy.windows.name, policy.windows.location)
        yield _fact("windows", backend, _written(policy, "windows", "sandbox"))


def _paths(policy: Policy) -> Iterator[Fact]:
    machine, sandbox = policy.machine, policy.sandbox
    filesystem = sandbox.filesystem
    entries = [*filesystem.entries.values(), *filesystem.globs]
    if machine.platform == "macos":
        entries += scratch_roots(filesystem)
    for access, name in _ACCESS_NAMES.items():
        for entry in entries:
            if entry.access == access:
                yield Fact(name, Value(machine.show(entry.path), entry.location))
    # Every writable root has such names. The working folder's are the ones that people meet.
    protected = [e.path for e in filesystem.protected_entries() if parent(e.path) == machine.cwd]
    # Saying `.codex` would seem to cover the user's own settings too.
    own = filesystem.entry_for(machine.disk.real(child(machine.codex_home, "config.toml")))
    if own and own.access == "write":
        protected = [path for path in protected if not path.endswith("/.codex")]
    if protected:
        yield Fact("protected", Value(" ".join(p.rpartition("/")[2] for p in protected), None))
    key = (WORKSPACE_TABLE, "writable_roots")
    if policy.sandbox.uses_workspace_table and len(policy.stack.config.setters(*key)) > 1:
        yield _fact("extra-roots", policy.stack.config.setting(*key), _written(policy, *key))


def _network(policy: Policy) -> Iterator[Fact]:
    sandbox, proxy, config = policy.sandbox, policy.proxy, policy.stack.config
    keys: list[tuple[str, ...]]
    keys = [("permissions", name, "network", "enabled") for name in sandbox.profile.names]
    if policy.sandbox.uses_workspace_table:
        keys = [(WORKSPACE_TABLE, "network_access")]
    yield _fact("network", sandbox.network, *(_written(policy, *key) for key in keys))
    switch = config.setting(*PROXY, "enabled")
    if proxy is None and switch.value is not False:
        # A switch that is on and has no effect is among the dead keys.
        yield Fact("proxy", Value("false", None))
    else:
        used = Setting(True, proxy.location) if proxy else switch
        yield _fact("proxy", used, _written(policy, *PROXY, "enabled"))
    if proxy:
        local = _written(policy, *PROXY, "allow_local_binding")
        yield _fact("local-binding", proxy.allow_local_binding, local)
        yield from _domains(policy, proxy)


def _domains(policy: Policy, proxy: Proxy) -> Iterator[Fact]:
    in_force = {(normalize_host(rule.pattern), rule.decision) for rule in proxy.rules}
    tables = [("permissions", n, "network", "domains") for n in policy.sandbox.profile.names]
    replaced: dict[str, list[Value]] = {}
    for path in ((*PROXY, "domains"), *tables):
        for layer in policy.stack.config.setters(*path):
            table = dig(layer.table, path)
            for pattern, decision in table.items() if isinstance(table, dict) else ():
                host = normalize_host(pattern)
                if decision in ("allow", "deny") and (host, decision) not in in_force:
                    text = f"{shown_pattern(host)} = {decision}"
                    replaced.setdefault(host, []).append(Value(text, layer.locate(*path, pattern)))
    for pattern, decision, place in proxy.rules:
        overrode = tuple(replaced.get(normalize_host(pattern), ()))
        yield Fact("domain", Value(f"{shown_pattern(pattern)} = {decision}", place), overrode)


def _rules(policy: Policy) -> Iterator[Fact]:
    files: dict[str, Counter[str]] = {}
    for rule in policy.rules.prefix_rules:
        files.setdefault(rule.location.file if rule.location else "", Counter())[rule.decision] += 1
    for file, counts in files.items():
        text = ", ".join(f"{decision} × {count}" for decision, count in sorted(counts.items()))
        yield Fact("rules", Value(text, Location(file)))
