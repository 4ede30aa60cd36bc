"""Rules that miss their own `match` examples when the agent runs them.

Codex tests an example by splitting it into words (execpolicy/src/parser.rs). A real command is
split only if it holds no shell syntax; otherwise rules see the shell with the whole script.
"""

import re
from collections.abc import Iterator

from codex_guide.advice.check.causes import caused_by, declare, found
from codex_guide.advice.finding import Finding
from codex_guide.model.decide.segments import read_for
from codex_guide.model.host.machine import Machine
from codex_guide.model.message import reason_message
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import Rule
from codex_guide.model.verdict import UnknownError

_SHELL_SIGN = r"""[~*?$`<>{}\[\]()^#\\&=!]"""

declare("warning", {"missed-example": "rules.md"})


def check_examples(machine: Machine, rules: list[Rule]) -> Iterator[Finding]:
    index = RuleIndex(rule for rule in rules if rule.decision != "allow")
    # With a rule for the shell itself, no command that is not split runs unasked.
    is_shell_held = all(index.covering([["bash"], [flag]]) for flag in ("-c", "-lc"))
    for rule in rules:
        if rule.decision == "allow" or not is_shell_held or machine.platform == "windows":
            try:
                yield from _first_miss(machine, rule)
            except UnknownError as error:
                yield caused_by("not-checked", rule.location, reason_message(error.reason))


def _first_miss(machine: Machine, rule: Rule) -> Iterator[Finding]:
    for number, example in enumerate(rule.examples, 1):
        script = read_for(machine, example)
        if script.is_doubtful:
            raise UnknownError("unmodelled.script")
        if script.obstacle is None:
            continue
        # The fix for such a rule names POSIX shells.
        if machine.platform == "windows" and rule.decision != "allow":
            raise machine.not_established()
        # Only the sign is shown, since an example can hold a token.
        sign = re.search(_SHELL_SIGN, example[script.obstacle.start :])
        cause = "allow" if rule.decision == "allow" else "cause"
        words = {"number": number, "text": sign[0] if sign else "…", "decision": rule.decision}
        yield found("missed-example", rule.location, cause, **words)
        return
