"""What a change newly allows.

A policy treats alike all paths, hosts and commands that match the same entries. So it is enough to
try each that either side names, and one that neither does.
"""

import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codex_guide.advice.assumptions import assuming
from codex_guide.advice.audit.audit import as_trusted, audit, in_order
from codex_guide.advice.audit.reach import with_roots
from codex_guide.advice.audit.samples import command_samples, host_samples, path_samples
from codex_guide.advice.audit.ways import PROVED_KINDS, Way, link, unexamined, way
from codex_guide.advice.changes import change
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.survey import Survey
from codex_guide.model.decide.dangerous import is_dangerous
from codex_guide.model.disclosure import shown_command, shown_name, shown_path
from codex_guide.model.evaluate import decide
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import Rule
from codex_guide.model.policy.started import enabled_servers, started_programs
from codex_guide.model.release.schema import ENVIRONMENT
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.wildcards import glob_matches
from codex_guide.model.verdict import Location, NoVerdictError, Verdict


class Opening(NamedTuple):
    """An example of what is newly allowed, or newly asked about."""

    action: Action
    before: Verdict
    after: Verdict
    # The last setting on the way to the new verdict.
    location: Location | None


class Comparison(NamedTuple):
    openings: list[Opening]
    # Those that only the new side has, and what could not be compared.
    ways: list[Way]
    # Examples of what is no longer allowed.
    closings: list[Opening]


def compare(old: Survey, new: Survey, sees_disk: bool = True, trusts: bool = True) -> Comparison:
    """With `trusts`, both sides are taken as they would act in a trusted project."""
    if not (old.policy and new.policy):
        return Comparison([], audit(old if new.policy else new).ways, [])
    ways = _new_ways(old.policy, audit(old, sees_disk).ways, audit(new, sees_disk).ways)
    try:
        policies = (as_trusted(each) if trusts else each for each in (old.policy, new.policy))
        before, after = map(with_roots, policies)
        tried = [*_files(before, after), *_hosts(before, after), *_commands(before, after)]
        ways += _doubts(before, after, tried)
        ways += _new_programs(before, after, ways)
        ways += _other_changes(before, after, ways)
    except NoVerdictError as error:
        return Comparison([], in_order([*ways, unexamined(error.reason)]), [])
    return Comparison(_told_once(tried, "looser"), in_order(ways), _told_once(tried, "tighter"))


def _new_ways(old: Policy, had: list[Way], has: list[Way]) -> list[Way]:
    """A tighter policy can have ways of its own, and those are no news."""
    moot = {"rule-bypassed"}
    if old.sandbox.is_off:
        moot |= set(PROVED_KINDS) - {"project-program", "editable-program", "trusted-home"}
    if not old.requirements.layers:
        moot.add("left-open")
    known = set(map(_identity, had))
    return [each for each in has if each.code not in moot and _identity(each) not in known]


def _identity(found: Way) -> object:
    """Whatever its line, and whichever of several paths or rules it gives as its example."""
    params = (item for each in found.chain for item in each.text.params.items())
    named = {item for item in params if item[0] in ("command", "name")}
    if found.code in ("trusted-home", "open-sockets", "left-open", "not-checked") and not named:
        return str([each.text for each in found.chain])
    return found.code, frozenset(named)


def _is_looser(opening: Opening) -> bool:
    return change(opening.before, opening.after) == "looser"


def _told_once(tried: Iterable[Opening], direction: str) -> list[Opening]:
    """By a patch, or outside the sandbox, only if the plain action does not show it."""
    first: dict[Action, Opening] = {}
    for opening in tried:
        if change(opening.before, opening.after) == direction:
            first.setdefault(opening.action._replace(via="shell", escalate=False), opening)
    return list(first.values())


def _both(before: Policy, after: Policy, action: Action) -> Opening:
    # What a command needs is compared by path and by host.
    old, new = (decide(policy, action)._replace(works=None) for policy in (before, after))
    places = (reason.location for reason in reversed(new.reasons))
    return Opening(action, old, new, next(filter(None, places), None))


def _files(before: Policy, after: Policy) -> Iterator[Opening]:
    for path in path_samples(before, after):
        old, new = (_ready_for(path, policy) for policy in (before, after))
        yield _both(old, new, Action("read", path))
        yield _both(old, new, Action("write", path))
        yield _both(old, new, Action("write", path, via="patch"))


def _ready_for(path: str, policy: Policy) -> Policy:
    """A pattern hides only the files that exist."""
    machine = policy.machine._replace(project=policy.machine.cwd)
    if policy.sandbox.filesystem.globs:
        machine = assuming(machine, [machine.path(path, machine.cwd)])
    return policy._replace(machine=machine)


def _hosts(before: Policy, after: Policy) -> Iterator[Opening]:
    yield _both(before, after, Action("listen"))
    for host, kind in host_samples(before, after):
        old, new = (
            p._replace(machine=p.machine._replace(hosts={host: kind})) for p in (before, after)
        )
        yield _both(old, new, Action("connect", host=host))
        if any(policy.proxy and policy.proxy.mode.value == "limited" for policy in (old, new)):
            yield _both(
                old, new, Action("run", command=f"curl -d x http://{host}/", connects=(host,))
            )


def _commands(before: Policy, after: Policy) -> Iterator[Opening]:
    """Commands that meet the same decisions fare the same, so each such class is decided once."""
    sides = [(policy, RuleIndex(policy.rules.prefix_rules)) for policy in (before, after)]
    classes: dict[object, list[Opening]] = {}
    for words in command_samples(before, after):
        rules = [
            index.matching(words, each.rules.executables, each.machine.cwd, each.machine.spelling)
            for each, index in sides
        ]
        decisions = [rule and (rule.decision, rule.is_for_the_user) for rule in rules]
        key = (*decisions, is_dangerous(list(words)) or words[0] == "Remove-Item")
        if key not in classes:
            old, new = map(_with_only, (before, after), rules)
            actions = (Action("run", command=shlex.join(words), escalate=e) for e in (False, True))
            classes[key] = [_both(old, new, action) for action in actions]
        elif decisions[0] == decisions[1]:
            continue
        shown = shown_command(words)
        for opening in classes[key]:
            place = rules[1].location if rules[1] else opening.location
            yield opening._replace(action=opening.action._replace(command=shown), location=place)


def _with_only(policy: Policy, rule: Rule | None) -> Policy:
    return policy._replace(rules=policy.rules._replace(prefix_rules=[rule] if rule else []))


def _doubts(before: Policy, after: Policy, tried: list[Opening]) -> Iterator[Way]:
    facts = [[(f.name, f.value.text) for f in effective_policy(p)] for p in (before, after)]
    is_same = facts[0] == facts[1] and before.hooks.keys() == after.hooks.keys()
    for opening in tried:
        is_moot = is_same and opening.action.op != "run"
        unknown = [v for v in (opening.after, opening.before) if v.outcome == "unknown"]
        if unknown and not (is_moot or _is_unchanged(opening)):
            yield unexamined(unknown[0].reasons[-1])
            break
    yield from _unmatched_patterns(before, after, tried)


def _is_unchanged(opening: Opening) -> bool:
    """The same steps led to the same lack of an answer."""
    old, new = (
        [(r.code, r.params) for r in each.reasons] for each in (opening.before, opening.after)
    )
    return opening.action.op == "run" and old == new


def _unmatched_patterns(before: Policy, after: Policy, tried: list[Opening]) -> Iterator[Way]:
    """No few examples stand for a pattern, so one that is gone and gave no opening is in doubt."""
    old, new = before.sandbox.filesystem, after.sandbox.filesystem
    is_as_deep = new.scan_depth is None or (old.scan_depth or 1 << 30) <= new.scan_depth
    kept = {glob.path for glob in new.globs} if is_as_deep else set()
    machine = before.machine
    opened = [machine.path(o.action.path, machine.cwd) for o in tried if _is_looser(o)]
    for glob in old.globs:
        if glob.path not in kept and not any(glob_matches(glob.path, path) for path in opened):
            yield way("not-checked", link("pattern-gone", pattern=machine.show(glob.path)))


def _new_programs(before: Policy, after: Policy, told: list[Way]) -> list[Way]:
    had = {(each.kind, each.words, each.needs_review) for each in started_programs(before)}
    places = {each.location for each in told}
    return [
        way("not-checked", link("new-program", each.location, name=shown_name(each.name)))
        for each in started_programs(after)
        if (each.kind, each.words, each.needs_review) not in had and each.location not in places
    ]


def _other_changes(before: Policy, after: Policy, told: list[Way]) -> list[Way]:
    """Settings that give something away, though they decide on no path, host or command."""
    old, new = before.stack.config, after.stack.config
    told_of = {each.location for found in told for each in found.chain}
    starts = {each.name: each.location for each in started_programs(after)}
    keys: list[tuple[str, ...]] = [
        ("mcp_servers", n) for n in enabled_servers(after) if starts.get(n, "") not in told_of
    ]
    return [
        way("not-checked", link("changed", new.locate(*key), key=shown_path(key)))
        for key in (*keys, (ENVIRONMENT,), ("web_search",), ("plugins",), ("apps",))
        if old.get(*key) != new.get(*key)
    ]
