"""What the network lets out: secrets, and commands to a Unix socket."""

import re
from collections.abc import Iterator

from codex_guide.advice.audit.reach import Reach
from codex_guide.advice.audit.ways import Link, Way, link, way
from codex_guide.advice.records import message
from codex_guide.model.config.layers import Layer
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.proxy import allowed_sockets
from codex_guide.model.syntax.toml_lines import KeyPath

# Where the disk is not seen, these are taken to be there.
USUAL_SECRETS = (".env", "~/.ssh/id_ed25519", "~/.aws/credentials", "~/.codex/auth.json")
_OTHER_SECRETS = """.env.local .env.production ~/.netrc ~/.git-credentials ~/.pypirc ~/.kube/config
    ~/.config/gh/hosts.yml ~/.docker/config.json ~/.cargo/credentials.toml"""
_SECRET_KEY = re.compile(r"(?i)(token|secret|password|api[_-]?key|access[_-]?key|authorization)$")
SECRET_TEXT = re.compile(
    r"\b(sk-|gh[opsur]_|github_pat_|glpat-|xox.-|AKIA|ctx7sk-)[\w-]{8}|://[^/\s:@]+:[^/\s@]+@"
    r"|(?i:(key|token|secret|password)=[\w-]{8})"
)
_SHOWN_SECRETS = 4


def secret_with_route(reach: Reach) -> Iterator[Way]:
    route = _route_out(reach.policy)
    if route is None:
        return
    readable = {path: reach.can_read(path) for path in _secret_files(reach)}
    if files := [reach.shown(path) for path, can in readable.items() if can]:
        secret = link("can-read", paths=", ".join(files[:_SHOWN_SECRETS]))
        yield way("secret-and-route", secret, route)
    if files := [reach.shown(path) for path, can in readable.items() if can is None]:
        secret = link("may-read", paths=", ".join(files[:_SHOWN_SECRETS]))
        yield way("secret-and-route", secret, route, fix=message("way.fix.try-denial"))
    for layer in reach.policy.stack.config.layers:
        key = next(_secret_keys(layer.table, ()), None)
        if key and _is_readable(reach, layer):
            place = layer.locate(*key)
            found = way("secret-and-route", link("token", place), route)
            yield found._replace(location=place, fix=message("way.fix.token"))


def _is_readable(reach: Reach, layer: Layer) -> bool:
    return layer.kind != "flags" and reach.can_read(reach.path(layer.file)) is not False


def _route_out(policy: Policy) -> Link | None:
    proxy, network = policy.proxy, policy.sandbox.network
    if proxy is None:
        return link("network", network.location) if network.value else None
    denied = {rule.pattern for rule in proxy.rules if rule.decision == "deny"}
    for rule in proxy.rules:
        if rule.decision == "allow" and rule.pattern not in denied:
            return link("host", rule.location, host=rule.shown)
    return None


def _secret_files(reach: Reach) -> list[str]:
    machine = reach.machine
    paths = [*map(reach.path, (*USUAL_SECRETS, *_OTHER_SECRETS.split()))]
    paths.append(child(machine.codex_home, "auth.json"))
    ssh = reach.path("~/.ssh")
    keys = (name for name in machine.disk.names(ssh) if re.fullmatch(r"id_\w+|.*\.pem", name))
    paths += (child(ssh, name) for name in sorted(keys))
    return [path for path in dict.fromkeys(paths) if machine.disk.kind(path) == "file"]


def _secret_keys(value: object, path: KeyPath) -> Iterator[KeyPath]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _secret_keys(item, (*path, key))
    elif isinstance(value, str) and value and not re.match(r"(Bearer )?[$<]", value):
        is_named = _SECRET_KEY.search(str(path[-1])) and "env_http_headers" not in path
        if (is_named and "filters" not in path) or SECRET_TEXT.search(value):
            yield path


def open_sockets(reach: Reach) -> Iterator[Way]:
    policy, platform = reach.policy, reach.machine.platform
    proxy = policy.proxy
    is_open, place = proxy.allows_all_sockets if proxy else policy.sandbox.network
    if is_open and platform != "windows":
        fix = message("way.fix.remove") if proxy else None
        yield way("open-sockets", link("sockets", place), link("socket-server"), fix=fix)
    elif proxy and platform == "macos":
        # On Linux the list opens none.
        listed = allowed_sockets(policy.stack.config, policy.sandbox.profile, policy.requirements)
        for path, place in listed:
            opening, fix = link("socket", place, path=path), message("way.fix.remove")
            yield way("open-sockets", opening, link("socket-server"), fix=fix)
