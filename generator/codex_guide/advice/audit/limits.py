"""What a user or a project can still open under an administrator's requirements."""

from collections.abc import Callable, Iterable, Iterator

from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.model.message import message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import Setup
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.model.verdict import Location, UnknownError
from codex_guide.workspace.sources import exactly

_AUTO = 'sandbox_mode = "workspace-write"\n'
_PROFILE = 'default_permissions = "own"\n[permissions.own]\nextends = ":read-only"\n'
_USER = r"""windows.sandbox = "elevated"
projects.'/home/dev/app'.trust_level = "trusted"
projects.'C:\Users\dev\app'.trust_level = "trusted"
"""
_RULE = 'prefix_rule(pattern = ["make"], decision = "allow")'
# What is tried → the kinds that show it to work, and each config that may do it.
_ATTEMPTS = {
    "full-access": (
        "full-access",
        ['sandbox_mode = "danger-full-access"', 'default_permissions = ":danger-full-access"'],
    ),
    "home": (
        "writable-startup",
        [
            _AUTO + 'sandbox_workspace_write.writable_roots = ["~"]',
            _PROFILE + 'filesystem."~" = "write"',
        ],
    ),
    "network": (
        "secret-and-route",
        [
            f"{start}\n[features.network_proxy]\nenabled = true\ndomains.'a.test' = 'allow'\n"
            "[mcp_servers.a]\nurl = 'https://a.test/?token=abcdefgh'"
            for start in (
                _AUTO + "sandbox_workspace_write.network_access = true",
                _PROFILE + "network.enabled = true",
            )
        ],
    ),
    "rule": ("allowed-runs-code", [_AUTO]),
    "mcp": ("project-program", [_AUTO + 'mcp_servers.a.command = "./a"']),
    "hook": (
        "project-program",
        [_AUTO + 'hooks.SessionStart = [{ hooks = [{ type = "command", command = "./a" }] }]'],
    ),
}


def left_open(policy: Policy, find: Callable[[Policy], Iterable[Finding]]) -> Iterator[Finding]:
    """`find` gives the ways out of a policy."""
    files = {each.file: each.text for each in policy.requirements.layers}
    place = Location(next(iter(files), ""), 1)
    for name, (code, configs) in _ATTEMPTS.items() if files else ():
        own = _listed_servers(policy) if name == "mcp" else ()
        tried = (_under(files, policy.machine.platform, name, text) for text in (*configs, *own))
        if any(found.code == code for each in tried if each for found in find(each)):
            fix = message(f"way.left-open.fix.{name}")
            yield way("left-open", step(f"may.{name}", place), fix=fix)


def _listed_servers(policy: Policy) -> Iterator[str]:
    """A server that is listed by its command alone may be given any arguments."""
    for name, entry in policy.requirements.get("mcp_servers", default={}).items():
        if isinstance(command := entry["identity"].get("command"), str):
            server = inline({"command": command, "args": ["any"]})
            yield f"{_AUTO}{toml_key('mcp_servers', name)} = {server}"


def _under(requirements: dict[str, str], platform: str, name: str, config: str) -> Policy | None:
    files = {"~/.codex/config.toml": _USER, ".codex/config.toml": config, **requirements}
    if name == "rule":
        files["~/.codex/rules/a.rules"] = _RULE
    startup = exactly(Setup(files, platform=platform)).start()
    if startup.stop and startup.stop.outcome == "unknown":
        reason = startup.stop.reasons[-1]
        raise UnknownError(reason.code, reason.location, **reason.params)
    return startup.policy
