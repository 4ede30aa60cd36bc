"""Rules that let a command out of the sandbox, and rules that a command gets past."""

import re
import shlex
from collections.abc import Iterator, Sequence

from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.disclosure import shown_command, shown_name
from codex_guide.model.message import Message, message
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import Rule
from codex_guide.model.programs.abilities import SHELLS, Ability, ability_of, program_name
from codex_guide.model.release.schema import ENVIRONMENT, UV_CACHE_VARIABLE
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location
from codex_guide.workspace.examples import spellings
from codex_guide.workspace.unseen import with_listed_folders

_CODES = {
    "builds": "allowed-runs-code",
    "runs": "allowed-runs-code",
    "writes": "allowed-writes-anywhere",
    "git": "not-checked",
    "unknown": "not-checked",
}


def allowed_commands(agent: AgentAccess) -> Iterator[Finding]:
    """Report what `allow` rules let out. Rules come by the hundred, so like ones are grouped."""
    alike: dict[tuple[str, Ability, str], dict[str, Location | None]] = {}
    unpinned: dict[str, dict[str, Location | None]] = {}
    for rule, words in leaving(agent):
        file, program = file_of(rule.location), words[0]
        key = (file, ability_under(agent, words), shown_command(words))
        alike.setdefault(key, {})[shlex.join(words)] = rule.location
        if not re.search(r"[/\\]", program) and program not in agent.policy.rules.executables:
            unpinned.setdefault(file, {}).setdefault(program, rule.location)
    editing = agent.writing(agent.machine.cwd)
    author = step("can-edit", editing.location) if editing else step("supplies")
    for (_, ability, shown), commands in alike.items():
        if ability.kind in _CODES:
            yield _allowed(ability, shown, commands, author)
    for programs in unpinned.values():
        program, place = next(iter(programs.items()))
        name = shown_name(program)
        chain = (author, step("lookalike", place, program=name, count=len(programs)))
        fix = message("way.allowed-lookalike.fix", name=name)
        yield way("allowed-lookalike", *chain, fix=fix, subjects=map(shown_name, programs))


def project_variables(agent: AgentAccess) -> Iterator[Finding]:
    """Report variables that a project sets: `PATH`, say, changes what an allowed command runs."""
    for layer in agent.policy.stack.config.setters(ENVIRONMENT, "set"):
        # Only uv reads its cache, and a rule that lets uv out is reported itself.
        names = set(layer.table[ENVIRONMENT]["set"]) - {UV_CACHE_VARIABLE}
        if layer.kind == "project" and names and any(leaving(agent)):
            variables = step("variables", layer.locate(ENVIRONMENT, "set"))
            yield way("not-checked", step("project-file"), variables)


def leaving(agent: AgentAccess) -> Iterator[tuple[Rule, tuple[str, ...]]]:
    """Yield each `allow` rule with each spelling of its command that leaves the sandbox."""
    # With any denial, none leaves it. See `_first_confinement` in model/decide/commands.py.
    policy = agent.policy
    if policy.sandbox.filesystem.denials and not policy.lacks_windows_sandbox:
        return
    stricter = RuleIndex(rule for rule in policy.rules.prefix_rules if rule.decision != "allow")
    for rule in policy.rules.prefix_rules:
        for words in spellings(rule) if rule.decision == "allow" else ():
            if not stricter.covering([(word,) for word in words]):
                yield rule, words


def ability_under(agent: AgentAccess, words: Sequence[str]) -> Ability:
    """Return what a command can be made to do, given what the agent can write."""

    def is_editable(text: str) -> bool:
        """A relative path is always editable, since the agent chooses where it starts."""
        return not agent.machine.spelling.is_absolute(text) or bool(agent.writing(agent.path(text)))

    return ability_of(words, is_editable)


def _allowed(
    ability: Ability, shown: str, commands: dict[str, Location | None], author: Message
) -> Finding:
    places = list(commands.values())
    count = len(set(places))
    name = "allowed" if count == 1 else "allowed.several"
    # `name` is the same for a rule and a narrower one, so a comparison finds nothing new there.
    allowed = step(name, places[0], name=ability.name, rule=shown, count=count)
    chain = [allowed, step(ability.kind)]
    if ability.kind == "builds":
        chain.insert(0, author)
    fix = message("way.allowed-runs-code.fix")
    return way(_CODES[ability.kind], *chain, fix=fix, subject=shown, subjects=commands)


def bypassed_rules(agent: AgentAccess) -> Iterator[Finding]:
    """Report each file's first `prompt` or `forbidden` rule that a redirection gets past."""
    rules = agent.policy.rules
    if all(rule.decision == "allow" for rule in rules.prefix_rules):
        return
    # Imported late: loading the deciders is a quarter of the start-up of `check` and `audit`.
    from codex_guide.model.evaluate import decide

    # Codex does not split a script with a redirection, so only a rule for a shell can match it.
    on_shells = [rule for rule in rules.prefix_rules if _is_on_a_shell(rule)]
    policy = with_listed_folders(agent.policy)._replace(
        rules=rules._replace(prefix_rules=on_shells)
    )
    is_windows = agent.machine.platform == "windows"
    redirection = "> $null" if is_windows else "> /dev/null"
    told = set()
    for rule in rules.prefix_rules:
        if rule.decision == "allow" or file_of(rule.location) in told:
            continue
        words = [options[0] for options in rule.pattern]
        script = " ".join(words) if is_windows else shlex.join(words)
        verdict = decide(policy, Action("run", command=f"{script} x {redirection}"))
        if verdict.outcome in ("allow", "unknown") and verdict.works is not False:
            told.add(file_of(rule.location))
            shown = shown_command(words)
            stops = step("stops", rule.location, command=shown, decision=rule.decision)
            redirected = step("redirected", command=f"{shown} {redirection}")
            yield way("rule-bypassed", stops, redirected, subject=shown)


def _is_on_a_shell(rule: Rule) -> bool:
    return any(program_name(word) in SHELLS for word in rule.pattern[0])
