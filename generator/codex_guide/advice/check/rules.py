"""Rules that load, and do less or more than they seem to.

A saved rule can hold a token among its arguments, so a finding points at a rule, and never
quotes it.
"""

import re
from collections.abc import Iterator
from itertools import chain

from codex_guide.advice.check.causes import caused_by, declare, found
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.message import message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import DECISIONS, Rule
from codex_guide.model.programs.abilities import SHELLS, program_name, runs_what_it_is_given
from codex_guide.model.verdict import Location

_SCRIPT_FLAGS = ("-c", "-lc", "-e", "-command", "/c")
# After these comes a subcommand, which never holds a space.
_WITH_SUBCOMMANDS = ("git", "gh", "npm", "pnpm", "yarn", "cargo", "go", "docker", "kubectl", "uv")
_SHELL_SYNTAX = ("*", "**", "|", "&&", "||", ">", ">>")
_FORCED_RM = ("rm -rf", "rm -fr", "rm -r -f", "rm -Rf")
_PATH_START = r"[/\\.~]|\w:"
# A shell would expand a leading `~`, a leading variable, or a final `*`.
_EXPANSION = r"~|\$(?=[A-Z{])|[\w./=-]*\*$"
_SUBCOMMAND_AND_FLAG = r"[a-z-]+( -[A-Za-z-]{1,20})?"

declare(
    "warning",
    {
        "shadowed-rule": "rules.md",
        "deleted-rule": "rules.md",
        "dead-rule": "rules.md",
        "prompt-never-shown": "rules.md",
    },
)
declare(
    "note",
    {
        "rule-gap": "rules.md",
        "whole-script-rule": "rules.md",
        "broad-allow-rule": "rules.md",
        "allow-stays-sandboxed": "rules.md",
    },
)


def check_rules(rules: list[Rule]) -> Iterator[Finding]:
    index = RuleIndex(rule for rule in rules if rule.decision != "allow")
    gaps: dict[tuple[str, str], Finding] = {}
    scripts: dict[str, list[Rule]] = {}
    for rule in rules:
        stricter = index.covering(rule.pattern)
        if stricter and _is_stricter(stricter, rule):
            words = {"decision": stricter.decision, "other": stricter.location}
            cause = "managed" if file_of(stricter.location).endswith(".toml") else "cause"
            yield found("shadowed-rule", rule.location, cause, **words)
        elif dead := never_matches(rule):
            yield dead
        elif _holds_a_script(rule):
            scripts.setdefault(file_of(rule.location), []).append(rule)
        elif rule.decision == "allow":
            yield from _broad_allow(rule)
        else:
            for kind, command in _variants(rule):
                match = index.covering([(word,) for word in command.split()])
                if match is None or _is_stricter(rule, match):
                    gap = found("rule-gap", rule.location, kind, command=command)
                    gaps.setdefault((file_of(rule.location), kind), gap)
    # These come by the dozen, so each is told once for a file.
    yield from gaps.values()
    for alike in scripts.values():
        yield found("whole-script-rule", alike[0].location, count=len(alike))


def check_rules_in_policy(policy: Policy) -> Iterator[Finding]:
    for line in policy.rules.deleted:
        yield caused_by("deleted-rule", line, message("reason.rules.deleted"))
    refusal = policy.approvals.refusal("rules")
    denials = policy.sandbox.filesystem.denials
    groups: dict[tuple[str, str], list[Rule]] = {}
    for rule in policy.rules.prefix_rules:
        groups.setdefault((file_of(rule.location), rule.decision), []).append(rule)
    for (_, decision), rules in groups.items():
        place = rules[0].location
        if decision == "prompt" and refusal:
            cause = "cause" if policy.approvals.name == "never" else "granular"
            if refusal.location == Location("exec"):
                cause = "exec"
            words = {"count": len(rules), "other": refusal.location}
            yield found("prompt-never-shown", place, cause, **words)
        elif decision == "allow" and denials:
            yield found("allow-stays-sandboxed", place, other=denials[0].location)


def _is_stricter(rule: Rule, other: Rule) -> bool:
    return DECISIONS.index(rule.decision) > DECISIONS.index(other.decision)


def never_matches(rule: Rule) -> Finding | None:
    programs, *rest = rule.pattern
    # The path of a program may hold a space.
    names = [name for name in programs if not re.match(_PATH_START, name)]
    if rest and programs[0] in _WITH_SUBCOMMANDS:
        names += rest[0]
    if any(" " in name for name in names):
        return found("dead-rule", rule.location)
    for word in chain(*rule.pattern):
        if word in _SHELL_SYNTAX:
            cause = "syntax-allow" if rule.decision == "allow" else "syntax"
            return found("dead-rule", rule.location, cause, text=word)
        # Saved allow rules hold such words because the command had them in quotes.
        if rule.decision != "allow" and (sign := re.match(_EXPANSION, word)):
            return found("dead-rule", rule.location, "syntax", text=sign[0][-1])
    return None


def _holds_a_script(rule: Rule) -> bool:
    """Return whether the rule is for a shell with one whole script, as in `bash -lc SCRIPT`."""
    if len(rule.pattern) < 3 or program_name(rule.pattern[0][0]) not in SHELLS:
        return False
    return rule.pattern[-2][0].lower() in _SCRIPT_FLAGS


def _broad_allow(rule: Rule) -> Iterator[Finding]:
    """Report a rule that allows an interpreter or a wrapper with anything after it."""
    programs, *rest = rule.pattern
    if not rest or (len(rest) == 1 and any(word.lower() in _SCRIPT_FLAGS for word in rest[0])):
        for name in [*filter(runs_what_it_is_given, map(program_name, programs))][:1]:
            yield found("broad-allow-rule", rule.location, program=name)


def _variants(rule: Rule) -> Iterator[tuple[str, str]]:
    """Other common spellings of what a rule means to stop, each with the kind of its change."""
    programs, *rest = rule.pattern
    if "rm" in programs and len(rest) == 1 and {"-rf", "-fr"} & set(rest[0]):
        yield from (("rm", command) for command in _FORCED_RM)
    words = [options[0] for options in rest]
    if (
        "git" in programs
        and 1 <= len(words) <= 2
        and re.fullmatch(_SUBCOMMAND_AND_FLAG, " ".join(words))
    ):
        if words[0] == "push" and words[1:]:
            yield "flag-last", f"git push origin main {words[1]}"
        if not words[0].startswith("-"):
            yield "option-first", f"git -C . {' '.join(words)}"
