"""`codex-guide test --real`: copy the permission settings into the lab, and let Codex answer."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from codex_guide.advice.needs.instances import instances
from codex_guide.advice.needs.judge import STATUSES, NeedResult, instance_result
from codex_guide.advice.needs.observed import with_answer
from codex_guide.cli import CommandError
from codex_guide.model.config.layers import Layer
from codex_guide.model.evaluate import evaluate
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.scenario import (
    HOME,
    PROJECT,
    Action,
    Scenario,
    parse_scenario,
    scenario_data,
)
from codex_guide.model.syntax.toml_text import document
from codex_guide.playground.engine.share.allow_list import rule_calls
from codex_guide.playground.engine.share.shared_settings import REQUIREMENTS, SETTINGS, fitting


def observed(results: Sequence[NeedResult], release: str) -> list[NeedResult]:
    """Each need as the real Codex met it. Where the lab cannot tell, it is unknown."""
    try:
        from codex_guide.cli.evaluate_in_lab import answer_lines
    except ImportError:
        raise CommandError("`--real` needs the lab: install `codex-guide[lab]`") from None
    trials = [list(_trials(result)) for result in results]
    scenarios = list({repr(s): s for each in trials for _, s in each if s}.values())
    answers = dict(zip(map(repr, scenarios), answer_lines(scenarios, release), strict=True))
    judged = ([with_answer(r, answers.get(repr(s))) for r, s in each] for each in trials)
    return [min(each, key=lambda result: STATUSES.index(result.status)) for each in judged]


def _trials(result: NeedResult) -> Iterator[tuple[NeedResult, Scenario | None]]:
    """Each action that the need stands for, and its scenario if that is true to this machine."""
    policy = result.startup.policy
    if policy is None:
        yield result, None
        return
    for action in instances(result.need, result.action, policy):
        own = instance_result(result.need, result.action, action, result.startup)
        scenario = lab_scenario(own, policy)
        here, there = own.verdict, evaluate(scenario)
        is_alike = (here.outcome, here.sandboxed) == (there.outcome, there.sandboxed)
        # A project's own files, such as `.npmrc`, can change what a command needs.
        yield own, scenario if is_alike and here.works == there.works else None


def lab_scenario(result: NeedResult, policy: Policy) -> Scenario:
    """Nothing of the machine but its permission settings, and which of their folders exist."""
    machine, asked, action = policy.machine, result.need.scenario, result.explanation.action
    roots = (
        entry.path
        for entry in policy.sandbox.filesystem.entries.values()
        if entry.origin == "listed"
    )
    folders = [path for path in (machine.cwd, *roots) if machine.disk.kind(path) == "folder"]
    # Where the disk is not seen, a hidden file passes for a folder.
    folders = [path for path in folders if path != _full(action.path, machine)]
    files = {child(path, ""): "" for path in folders if not _is_labs_own(path, machine)}
    hosts = {host: "public" for host in action.hosts if re.search(r"[a-z]\.", host)}
    scenario = asked._replace(action=_with_full_paths(action, machine)).with_setup(
        files={**files, **{_full(name, machine): text for name, text in asked.setup.files.items()}},
        cwd=machine.cwd,
        hosts=hosts | result.startup.started_on.known_hosts(),
        args=tuple(f"{name}={value}" for name, value in _own_flags(policy)) + asked.setup.args,
    )
    data = _moved(scenario_data(scenario), machine)
    data["files"] = data.get("files", {}) | dict(_settings(policy))
    return parse_scenario(data)


def _is_labs_own(path: str, machine: Machine) -> bool:
    """The lab makes the repository, and has a system of its own."""
    is_git = is_within(path, child(machine.project, ".git"))
    is_theirs = any(is_within(path, top) for top in (machine.home, machine.project, "/srv", "/tmp"))
    return is_git or not is_theirs


def _own_flags(policy: Policy) -> Iterator[tuple[str, str]]:
    if any(layer.kind == "profile" for layer in policy.stack.config.layers):
        yield "--profile", policy.flags.value("--profile") or ""


def _full(text: str, machine: Machine) -> str:
    if not text:
        return ""
    path = machine.path(text, machine.project)
    return child(path, "") if text.endswith("/") else path


def _with_full_paths(action: Action, machine: Machine) -> Action:
    writes = tuple(_full(path, machine) for path in action.writes)
    return action._replace(
        path=_full(action.path, machine), to=_full(action.to, machine), writes=writes
    )


def _settings(policy: Policy) -> Iterator[tuple[str, str]]:
    machine, stack = policy.machine, policy.stack
    trust = {"projects": {PROJECT: {"trust_level": stack.trust.value}}} if stack.trust.value else {}
    yield f"{HOME}/.codex/config.toml", document(trust)
    for layer in (*stack.config.layers, *policy.requirements.layers):
        if layer.kind != "flags":
            table = _permissions(layer, machine) | (trust if layer.kind == "user" else {})
            yield _moved(layer.file, machine), document(table)
    own = policy.rules._replace(
        prefix_rules=[
            r
            for r in policy.rules.prefix_rules
            if r.location and r.location.file.endswith(".rules")
        ]
    )
    calls = [call for call, _ in rule_calls(own, machine)]
    if calls:
        yield f"{HOME}/.codex/rules/copied.rules", "".join(f"{call}\n" for call in calls)


def _permissions(layer: Layer, machine: Machine) -> dict[str, Any]:
    table = {key: value for key, value in layer.table.items() if key != "projects"}
    shape = REQUIREMENTS if layer.kind == "requirements" else SETTINGS
    return dict(_moved(fitting(table, shape, []), machine))


def _moved(value: Any, machine: Machine) -> Any:
    """With this machine's project, Codex folder and home at the lab's places for them."""
    if isinstance(value, dict):
        return {_moved(key, machine): _moved(item, machine) for key, item in value.items()}
    if isinstance(value, list):
        return [_moved(item, machine) for item in value]
    if not (isinstance(value, str) and value.startswith(("/", "~/"))):
        return value
    path = machine.home + value[1:] if value.startswith("~") else value
    places = {machine.project: PROJECT, machine.codex_home: f"{HOME}/.codex", machine.home: HOME}
    for here in sorted(places, key=len, reverse=True):
        if is_within(path, here):
            return places[here] + path.removeprefix(here)
    return value
