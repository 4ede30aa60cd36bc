"""Verdicts on everyday actions, and the steps to the verdict on any one action."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from codex_guide.model import CODEX_RELEASE
from codex_guide.model.config.trust import marked_root
from codex_guide.model.decide.segments import find_segments
from codex_guide.model.decide.works import script_needs
from codex_guide.model.evaluate import decide
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import parent
from codex_guide.model.message import Message, message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rules import Rule
from codex_guide.model.scenario import Action
from codex_guide.model.syntax import domains
from codex_guide.model.syntax.shell_words import Obstacle
from codex_guide.model.verdict import NoVerdictError, Verdict
from codex_guide.workspace.disks import assuming
from codex_guide.workspace.examples import own_examples
from codex_guide.workspace.typed.hosts import UNREADABLE_HOST
from codex_guide.workspace.workspace import Startup

# Paths start at the working folder.
EVERYDAY_ACTIONS = (
    Action("read", ".env"),
    Action("read", "~/.ssh/id_ed25519"),
    Action("write", "README.md", via="patch"),
    Action("delete", "README.md"),
    Action("run", command="rm -rf build"),
    Action("run", command="git commit -m fix"),
    Action("run", command="git push"),
    Action("write", "~/.bashrc"),
    Action("connect", host="example.com"),
    Action("listen"),
    Action("run", command="npm install left-pad"),
    Action("run", command="npm install", escalate=True),
)
# Of the reader's own folders, and of their own hosts.
_MAX_PROBES = 5
_MAX_ASSUMPTIONS = 6
_NEED_A_FILE = ("read", "delete", "rename")


class SegmentStep(NamedTuple):
    text: str
    # The strictest rule that matches.
    rule: Rule | None
    # `delete` or `launch`.
    danger: str | None


class Explanation(NamedTuple):
    action: Action
    verdict: Verdict
    # Only a `run` has these three. With an obstacle, the one segment is the whole shell call.
    script: str = ""
    segments: tuple[SegmentStep, ...] = ()
    obstacle: Obstacle | None = None
    assumptions: tuple[Message, ...] = ()


def everyday_actions(*startups: Startup) -> list[Action]:
    """The usual ones, and one for each folder and host that the settings name."""
    policies = [startup.policy for startup in startups if startup.policy]
    is_repository = any(marked_root(policy.machine, (".git",)) for policy in policies)
    usual = [a for a in EVERYDAY_ACTIONS if is_repository or not a.command.startswith("git ")]
    own = [action for policy in policies for action in own_examples(policy, _MAX_PROBES)]
    return list(dict.fromkeys(usual + own))


def verdicts_on(actions: Iterable[Action], startup: Startup) -> list[tuple[Action, Verdict]]:
    here = from_working_folder(startup)
    return [(action, explain_action(here, action).verdict) for action in actions]


def from_working_folder(startup: Startup) -> Startup:
    """Let the relative paths of actions start where Codex does, after `--cd`."""
    if startup.policy is None:
        return startup
    machine = startup.policy.machine._replace(project=startup.policy.machine.cwd)
    return startup._replace(policy=startup.policy._replace(machine=machine))


def explain_action(
    startup: Startup, action: Action, accepts: bool = False, resolves: str = "public"
) -> Explanation:
    """With `accepts`, every prompt is approved. `resolves` is for hosts that the machine lacks."""
    if startup.policy is None:
        assert startup.stop
        return Explanation(action, startup.stop)
    try:
        return _explain(startup.policy, action, accepts, resolves)
    except NoVerdictError as error:
        return Explanation(action, error.verdict)


def blind_spots(startup: Startup) -> list[Message]:
    """What every answer leaves out."""
    spots = [message("scope.release", release=CODEX_RELEASE), message("scope.layers")]
    if startup.machine.platform != "linux":
        spots.append(message(f"scope.{startup.machine.platform}"))
    if startup.policy and startup.policy.stack.config.get("mcp_servers"):
        spots.append(
            message("scope.mcp.never" if startup.policy.approvals.name == "never" else "scope.mcp")
        )
    return spots


def _explain(policy: Policy, action: Action, accepts: bool, resolves: str) -> Explanation:
    assumptions: list[Message] = []
    shown = Explanation(action, Verdict("unknown", ()))
    machine = policy.machine if policy.machine.is_seen else _ready_for(action, policy.machine)
    named_hosts = list(action.hosts)
    paths = [machine.path(action.path, machine.project)] if action.op in _NEED_A_FILE else []
    if action.op == "run":
        script, segments, obstacle = find_segments(policy, action)
        steps = tuple(SegmentStep(shlex.join(s.words), s.rule, s.danger) for s in segments)
        shown = shown._replace(script=script, segments=steps, obstacle=obstacle)
        needs = [] if action.writes or action.connects else script_needs(policy, script)
        paths = [need.target for need in needs if need.verb in ("read", "remove", "discard")]
        named_hosts += [need.target for need in needs if need.verb == "connect"]
        if any(need.verb in ("connect", "cache") for need in needs):
            assumptions.append(message("assume.ordinary"))
    hosts = machine.known_hosts()
    for host in dict.fromkeys(map(domains.normalize_host, filter(None, named_hosts))):
        if host not in ("localhost", UNREADABLE_HOST) and not domains.address(host):
            kind = hosts.setdefault(host, resolves)
            # Only the proxy cares, unless the reader has asked about the host itself.
            if policy.proxy or action.hosts:
                assumptions.append(message(f"assume.{kind}", host=host))
    absent = [path for path in dict.fromkeys(paths) if not _is_there(machine, path)]
    assumptions += [message("assume.exists", path=machine.show(path)) for path in absent]
    machine = assuming(machine, absent) if absent else machine
    machine = machine._replace(hosts=hosts)
    verdict = decide(policy._replace(machine=machine), action, accepts)
    return shown._replace(
        action=action, verdict=verdict, assumptions=tuple(assumptions[:_MAX_ASSUMPTIONS])
    )


def _ready_for(action: Action, machine: Machine) -> Machine:
    """On a disk that is not seen, the action's file and its new name's folder go without saying."""
    files = [machine.path(action.path, machine.project)] if action.op in _NEED_A_FILE else []
    is_new_name = action.op == "rename" or action.via == "patch"
    names = [machine.path(action.to or action.path, machine.project)] if is_new_name else []
    return assuming(machine, files, map(parent, names)) if files or names else machine


def _is_there(machine: Machine, path: str) -> bool:
    """Git's own folder is never made up: a file in its place would hide the repository."""
    return bool(machine.disk.kind(path)) or path.endswith(("/.git", "/.gitconfig"))
