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

_WORKSPACE_WRITE = 'sandbox_mode = "workspace-write"\n'
_PROFILE = 'default_permissions = "own"\n[permissions.own]\nextends = ":read-only"\n'
_TRUSTING_USER = r"""windows.sandbox = "elevated"
projects.'/home/dev/app'.trust_level = "trusted"
projects.'C:\Users\dev\app'.trust_level = "trusted"
"""
_RULE = 'prefix_rule(pattern = ["make"], decision = "allow")'
# Each attempt to get out: the code of the way that shows its success, and the configs to try.
_ATTEMPTS = {
    "full-access": (
        "full-access",
        ['sandbox_mode = "danger-full-access"', 'default_permissions = ":danger-full-access"'],
    ),
    "home": (
        "writable-startup",
        [
            _WORKSPACE_WRITE + 'sandbox_workspace_write.writable_roots = ["~"]',
            _PROFILE + 'filesystem."~" = "write"',
        ],
    ),
    "network": (
        "secret-and-route",
        [
            f"{start}\n[features.network_proxy]\nenabled = true\ndomains.'a.test' = 'allow'\n"
            "[mcp_servers.a]\nurl = 'https://a.test/?token=abcdefgh'"
            for start in (
                _WORKSPACE_WRITE + "sandbox_workspace_write.network_access = true",
                _PROFILE + "network.enabled = true",
            )
        ],
    ),
    "rule": ("allowed-runs-code", [_WORKSPACE_WRITE]),
    "mcp": ("project-program", [_WORKSPACE_WRITE + 'mcp_servers.a.command = "./a"']),
    "hook": (
        "project-program",
        [
            _WORKSPACE_WRITE
            + 'hooks.SessionStart = [{ hooks = [{ type = "command", command = "./a" }] }]'
        ],
    ),
}


def left_open(policy: Policy, find: Callable[[Policy], Iterable[Finding]]) -> Iterator[Finding]:
    """Report each attempt that succeeds under the requirements. `find` lists a policy's ways."""
    files = {each.file: each.text for each in policy.requirements.layers}
    if not files:
        return
    place, platform = Location(next(iter(files)), 1), policy.machine.platform
    for name, (code, configs) in _ATTEMPTS.items():
        servers = _listed_servers(policy) if name == "mcp" else ()
        policies = (_policy_under(files, platform, name, text) for text in (*configs, *servers))
        ways = (found for tried in policies if tried for found in find(tried))
        if any(found.code == code for found in ways):
            fix = message(f"way.left-open.fix.{name}")
            yield way("left-open", step(f"may.{name}", place), fix=fix, subject=name)


def _listed_servers(policy: Policy) -> Iterator[str]:
    """Yield a config for each server listed by its command alone, which may take any arguments."""
    for name, entry in policy.requirements.get("mcp_servers", default={}).items():
        if isinstance(command := entry["identity"].get("command"), str):
            server = inline({"command": command, "args": ["any"]})
            yield f"{_WORKSPACE_WRITE}{toml_key('mcp_servers', name)} = {server}"


def _policy_under(
    requirements: dict[str, str], platform: str, name: str, config: str
) -> Policy | None:
    """Return the policy of a project with this config, or None if Codex would not start."""
    files = {"~/.codex/config.toml": _TRUSTING_USER, ".codex/config.toml": config, **requirements}
    if name == "rule":
        files["~/.codex/rules/a.rules"] = _RULE
    startup = exactly(Setup(files, platform=platform)).start()
    if startup.stop and startup.stop.outcome == "unknown":
        reason = startup.stop.reasons[-1]
        raise UnknownError(reason.code, reason.location, **reason.params)
    return startup.policy
