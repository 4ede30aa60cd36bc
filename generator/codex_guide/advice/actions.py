"""Verdicts on everyday actions, and the steps to the verdict on any one action."""

import re
import shlex
from typing import NamedTuple

from codex_guide.advice.assumptions import assuming
from codex_guide.advice.records import Message, message
from codex_guide.advice.survey import Survey
from codex_guide.advice.typed_action import Meaning
from codex_guide.advice.typed_hosts import UNREADABLE_HOST, bare_host, is_network_url
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.config.trust import git_pointer, marked_root
from codex_guide.model.decide.segments import find_segments
from codex_guide.model.evaluate import decide
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rules import Rule
from codex_guide.model.programs.likely_writes import git_subcommand
from codex_guide.model.scenario import Action
from codex_guide.model.syntax import domains
from codex_guide.model.syntax.shell import read_script
from codex_guide.model.syntax.shell_words import Obstacle
from codex_guide.model.verdict import NoVerdictError, Verdict

_COMMIT = Action("run", command="git commit -m fix")
# Paths start at the working folder.
EVERYDAY_ACTIONS = (
    Action("read", ".env"),
    Action("read", "~/.ssh/id_ed25519"),
    Action("write", "README.md", via="patch"),
    Action("delete", "README.md"),
    Action("run", command="rm -rf build"),
    _COMMIT,
    Action("write", "~/.bashrc"),
    Action("connect", host="example.com"),
    Action("listen"),
    Action("run", command="npm install", escalate=True),
)


class SegmentStep(NamedTuple):
    text: str
    # The strictest rule that matches.
    rule: Rule | None
    # `delete` or `launch`.
    danger: str | None


class Explanation(NamedTuple):
    # With the writes and connections that it is assumed to need.
    action: Action
    verdict: Verdict
    # Only a `run` has these three. With an obstacle, the one segment is the whole shell call.
    script: str = ""
    segments: tuple[SegmentStep, ...] = ()
    obstacle: Obstacle | None = None
    assumptions: tuple[Message, ...] = ()


def everyday_verdicts(survey: Survey) -> list[tuple[Action, Verdict]]:
    here = from_working_folder(survey)
    rows = [explain_action(here, action) for action in EVERYDAY_ACTIONS]
    # Outside a repository there is nothing to commit to.
    return [
        (action, row.verdict)
        for action, row in zip(EVERYDAY_ACTIONS, rows, strict=True)
        if action != _COMMIT or row.action.writes or row.verdict.outcome != "allow"
    ]


def from_working_folder(survey: Survey) -> Survey:
    """Let the relative paths of actions start where Codex does, after `--cd`."""
    if survey.policy is None:
        return survey
    machine = survey.policy.machine._replace(project=survey.policy.machine.cwd)
    return survey._replace(policy=survey.policy._replace(machine=machine))


def explain_action(
    survey: Survey, action: Action, accepts: bool = False, resolves: str = "public"
) -> Explanation:
    """With `accepts`, every prompt is approved. `resolves` is for hosts that the machine lacks."""
    if survey.policy is None:
        assert survey.stop
        return Explanation(action, survey.stop)
    try:
        return _explain(survey.policy, action, accepts, resolves)
    except NoVerdictError as error:
        return Explanation(action, error.verdict)


def explain_meaning(survey: Survey, meaning: Meaning, accepts: bool, resolves: str) -> Explanation:
    """The same for a reader's words. What they were taken to mean is the first assumption."""
    explanation = explain_action(from_working_folder(survey), meaning.action, accepts, resolves)
    return explanation._replace(assumptions=meaning.notes + explanation.assumptions)


def blind_spots(survey: Survey) -> list[Message]:
    """What every answer leaves out."""
    spots = [message("scope.release", release=CODEX_RELEASE), message("scope.layers")]
    if survey.machine.platform != "linux":
        spots.append(message(f"scope.{survey.machine.platform}"))
    if survey.policy and survey.policy.stack.config.get("mcp_servers"):
        spots.append(
            message("scope.mcp.never" if survey.policy.approvals.name == "never" else "scope.mcp")
        )
    return spots


def _explain(policy: Policy, action: Action, accepts: bool, resolves: str) -> Explanation:
    assumptions: list[Message] = []
    shown = Explanation(action, Verdict("unknown", ()))
    if action.op == "run":
        script, segments, obstacle = find_segments(policy, action)
        steps = tuple(SegmentStep(shlex.join(s.words), s.rule, s.danger) for s in segments)
        shown = shown._replace(script=script, segments=steps, obstacle=obstacle)
        if not (action.writes or action.connects):
            action = _with_evident_needs(policy.machine, action)
            assumptions += [message("assume.writes", path=path) for path in action.writes]
            assumptions += [message("assume.connects", host=host) for host in action.connects]
        if not (action.writes or action.connects):
            assumptions.append(message("assume.starts"))
    hosts = policy.machine.known_hosts()
    for host in map(domains.normalize_host, filter(None, action.hosts)):
        if host not in ("localhost", UNREADABLE_HOST) and not domains.address(host):
            assumptions.append(message(f"assume.{hosts.setdefault(host, resolves)}", host=host))
    machine = policy.machine._replace(hosts=hosts)
    path = machine.path(action.path, machine.project)
    if action.op in ("read", "delete", "rename") and not machine.disk.kind(path):
        machine = assuming(machine, [path])
        assumptions.append(message("assume.exists", path=machine.show(path)))
    verdict = decide(policy._replace(machine=machine), action, accepts)
    return shown._replace(action=action, verdict=verdict, assumptions=tuple(assumptions))


def _with_evident_needs(machine: Machine, action: Action) -> Action:
    """`git commit` starts in any sandbox. What the reader wants to know is whether it works."""
    # The reader of scripts drops a word with a bare `?` or `#`. A slash ends a URL's host as well.
    script = re.sub(r"://\S+", lambda url: re.sub("[?#]", "/", url[0]), action.command)
    commands = [words for words in read_script(script).commands if words]
    writes: tuple[str, ...] = ()
    root = marked_root(machine, (".git",))
    stays_here = all(words[0] not in ("cd", "pushd") for words in commands)
    if root and stays_here and any(git_subcommand(w) in ("add", "commit") for w in commands):
        folder = git_pointer(machine, root) or child(root, ".git")
        writes = (machine.show(child(folder, "index.lock")),)
    downloads = (words for words in commands if words[0] in ("curl", "wget"))
    urls = (word for words in downloads for word in words if is_network_url(word))
    hosts = dict.fromkeys(map(bare_host, urls))
    return action._replace(writes=writes, connects=tuple(hosts))
