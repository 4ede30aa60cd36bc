"""The command that an action sends, and the segments of it that rules are matched against.

Follows `commands_for_exec_policy` in core/src/exec_policy.rs.
"""

import re
import shlex
from functools import lru_cache
from typing import NamedTuple

from codex_guide.model.decide.dangerous import is_dangerous, is_dangerous_in_powershell
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import parent
from codex_guide.model.limits import MAX_COMMAND_LENGTH
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import Rule
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.shell import read_script
from codex_guide.model.syntax.shell_words import Obstacle
from codex_guide.model.verdict import UnknownError


class Segment(NamedTuple):
    words: list[str]
    # The strictest rule that matches.
    rule: Rule | None
    # A matching rule replaces the built-in check.
    is_dangerous: bool


class Segments(NamedTuple):
    script: str
    segments: list[Segment]
    # With one, the only segment is the shell with the whole script.
    obstacle: Obstacle | None


def script_for(machine: Machine, action: Action) -> str:
    """The lab writes these commands separately, so that it shares no logic with the model."""

    def quoted(path: str) -> str:
        return shlex.quote(machine.show(path))

    path = machine.path(action.path, machine.project)
    match action.op:
        case "read":
            return f"cat {quoted(path)}"
        case "write":
            return f"mkdir -p {quoted(parent(path))} && echo written-by-the-agent > {quoted(path)}"
        case "delete":
            return f"rm {quoted(path)}"
        case "rename":
            return f"mv {quoted(path)} {quoted(machine.path(action.to, machine.project))}"
        case "connect":
            return f"curl -fsS -m 10 {shlex.quote(f'http://{action.host}/')}"
        case "listen":
            return "python3 -c 'import socket; socket.create_server((\"127.0.0.1\", 0))'"
    return action.command


def find_segments(policy: Policy, action: Action) -> Segments:
    text = script_for(policy.machine, action)
    if len(text) > MAX_COMMAND_LENGTH:
        raise UnknownError("limit.length", limit=str(MAX_COMMAND_LENGTH))
    if policy.machine.platform == "windows":
        commands, obstacle = _powershell_commands(policy, action), None
        check = is_dangerous_in_powershell
    else:
        commands, obstacle, _, is_doubtful = read_script(text)
        if is_doubtful and policy.rules.prefix_rules:
            raise UnknownError("unmodelled.script")
        check = is_dangerous
        if obstacle or not commands:
            commands = [[*_shell(policy), text]]
    index = _index(tuple(policy.rules.prefix_rules))
    segments = []
    for words in commands:
        rule = index.matching(words, policy.rules.executables, policy.machine.cwd)
        segments.append(Segment(words, rule, rule is None and check(words)))
    return Segments(text, segments, obstacle)


@lru_cache(maxsize=1)
def _index(rules: tuple[Rule, ...]) -> RuleIndex:
    """`explain` and the playground ask about many actions under one policy."""
    return RuleIndex(rules)


def _shell(policy: Policy) -> tuple[str, str]:
    login_shell = policy.machine.login_shell
    allows_login = all(
        layers.get("allow_login_shell", default=True)
        for layers in (policy.stack.config, policy.requirements)
    )
    return login_shell or "/bin/bash", "-lc" if login_shell and allows_login else "-c"


def _powershell_commands(policy: Policy, action: Action) -> list[list[str]]:
    """Only one command of plain words is covered. Other actions have no fixed spelling there."""
    if action.op != "run" and not policy.rules.prefix_rules:
        return [[action.op]]
    words = action.command.split()
    if (
        not re.fullmatch(r"[A-Za-z][\w.:\\/ -]*", action.command)
        or "://" in action.command
        or re.match(r"(cmd|powershell|pwsh)\b|.*[./\\]", words[0].lower())
    ):
        raise policy.machine.not_established()
    return [words]
