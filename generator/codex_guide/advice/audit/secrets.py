"""What the network lets out: secrets, and commands to a Unix socket."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.model.config.layers import Layer
from codex_guide.model.disclosure import holds_secret, is_secret_name, shown_path
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.message import Message, message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.proxy import allowed_sockets
from codex_guide.model.secret_files import ENV_FILE, ENV_NAMES, SECRET_FILES, SECRET_FOLDERS
from codex_guide.model.syntax.toml_lines import KeyPath
from codex_guide.model.verdict import UnknownError

# Where the disk is not seen, these are taken to be there.
USUAL_SECRETS = (".env", "~/.ssh/id_ed25519", "~/.aws/credentials", "~/.codex/auth.json")
# This finds a line of `.npmrc` that sets a token or password to anything but a variable.
_NPM_LOGIN = re.compile(r"(?m)^[^#;\n]*_(authToken|auth|password)[ \t]*=[ \t]*[\"']?[^\s$\"']")
# A host among a way's subjects has this prefix. The prefix alone stands for every host.
ANY_HOST = "host "
_SHOWN_SECRETS = 4
_CODE = "secret-and-route"


def secret_with_route(agent: AgentAccess) -> Iterator[Finding]:
    routes = _routes_out(agent.policy)
    if not routes:
        return
    route = next(iter(routes.values()))
    hosts = ", ".join(sorted(each.params.get("host", "*") for each in routes.values()))
    readable = {path: agent.can_read(path) for path in _secret_files(agent)}
    files = [path for path, can in readable.items() if can]
    for path in [path for path in files if path.endswith("/.npmrc")]:
        files.remove(path)
        shown, fix = agent.shown(path), message("way.fix.npm-token")
        secret = step("can-read", paths=shown)
        yield way(_CODE, secret, route, fix=fix, subject=shown, subjects=[*routes, shown])
    if shown_files := [*map(agent.shown, files)]:
        secret = step("can-read", paths=", ".join(shown_files[:_SHOWN_SECRETS]))
        fix = _hiding_fix(agent, files)
        yield way(_CODE, secret, route, fix=fix, subject=hosts, subjects=[*routes, *shown_files])
    if shown_files := [agent.shown(path) for path, can in readable.items() if can is None]:
        secret = step("may-read", paths=", ".join(shown_files[:_SHOWN_SECRETS]))
        fix = message("way.fix.try-denial")
        yield way(_CODE, secret, route, fix=fix, subject=hosts, subjects=routes)
    for layer in agent.policy.stack.config.layers:
        key = next(_secret_keys(layer.table, ()), None)
        if key and _is_readable(agent, layer):
            place, shown = layer.locate(*key), shown_path(key)
            found = way(_CODE, step("token", place), route, subject=shown, subjects=routes)
            yield found._replace(location=place, fix=message("way.fix.token"))
    agent.tree(agent.machine.cwd).require_whole()


def _hiding_fix(agent: AgentAccess, paths: list[str]) -> Message:
    """Return the command that hides these files: the recipe, and each file that it leaves out."""
    if agent.machine.platform == "windows":
        return message("way.fix.windows-secret")
    listed = [_place(agent, name) for name in (*SECRET_FOLDERS, *SECRET_FILES)]

    def is_in_recipe(path: str) -> bool:
        is_env = any(fnmatchcase(path.rpartition("/")[2], name) for name in ENV_NAMES)
        return is_env or any(is_within(path, each) for each in listed)

    others = (f"hide={agent.shown(path)}" for path in paths if not is_in_recipe(path))
    flags = " ".join(f"--recipe {shlex.quote(each)}" for each in ("secrets", *others))
    return message("way.secret-and-route.fix", flags=flags)


def _place(agent: AgentAccess, name: str) -> str:
    return agent.path(name.replace("$CODEX_HOME", agent.machine.show(agent.machine.codex_home)))


def _is_readable(agent: AgentAccess, layer: Layer) -> bool:
    return layer.kind != "flags" and agent.can_read(agent.path(layer.file)) is not False


def _routes_out(policy: Policy) -> dict[str, Message]:
    """Return each host or pattern that commands can reach, with the step that says so."""
    proxy, network = policy.proxy, policy.sandbox.network
    if proxy is None:
        return {ANY_HOST: step("network", network.location)} if network.value else {}
    denied = {rule.pattern for rule in proxy.rules if rule.decision == "deny"}
    return {
        ANY_HOST + rule.pattern: step("host", rule.location, host=rule.shown)
        for rule in proxy.rules
        if rule.decision == "allow" and rule.pattern not in denied
    }


def _secret_files(agent: AgentAccess) -> list[str]:
    machine = agent.machine
    in_folders = [f"{folder}/{name}" for folder, names in SECRET_FOLDERS.items() for name in names]
    paths = [_place(agent, name) for name in (*USUAL_SECRETS, *in_folders, *SECRET_FILES)]
    ssh = agent.path("~/.ssh")
    keys = (name for name in machine.disk.names(ssh) if re.fullmatch(r"id_\w+|.*\.pem", name))
    paths += (child(ssh, name) for name in sorted(keys))
    in_project = agent.tree(machine.cwd).paths
    paths += filter(ENV_FILE.search, in_project)
    npm_files = [agent.path("~/.npmrc"), *(p for p in in_project if p.endswith("/.npmrc"))]
    paths += (path for path in npm_files if _has_npm_login(agent, path))
    return [path for path in dict.fromkeys(paths) if machine.disk.kind(path) == "file"]


def _has_npm_login(agent: AgentAccess, path: str) -> bool:
    try:
        return _NPM_LOGIN.search(agent.machine.read(path) or "") is not None
    except UnknownError:
        return True


def _secret_keys(value: object, path: KeyPath) -> Iterator[KeyPath]:
    """Yield the keys that seem to hold a secret, and not a `$VARIABLE` or a `<placeholder>`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _secret_keys(item, (*path, key))
    elif isinstance(value, str) and value and not re.match(r"(Bearer )?[$<]", value):
        is_named = is_secret_name(str(path[-1])) and "env_http_headers" not in path
        if (is_named and "filters" not in path) or holds_secret(value):
            yield path


def open_sockets(agent: AgentAccess) -> Iterator[Finding]:
    policy, platform = agent.policy, agent.machine.platform
    proxy = policy.proxy
    is_open, place = proxy.allows_all_sockets if proxy else policy.sandbox.network
    if is_open and platform != "windows":
        fix = message("way.fix.remove") if proxy else None
        yield way(
            "open-sockets", step("sockets", place), step("socket-server"), fix=fix, subject="*"
        )
    elif proxy and platform == "macos":
        # On Linux the list opens none.
        listed = allowed_sockets(policy.stack.config, policy.sandbox.profile, policy.requirements)
        for path, place in listed:
            opening, fix = step("socket", place, path=path), message("way.fix.remove")
            yield way("open-sockets", opening, step("socket-server"), fix=fix, subject=path)
