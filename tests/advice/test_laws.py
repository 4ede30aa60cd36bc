"""Seeded property tests."""

import random

from advice.machines import (
    SAMPLES,
)
from codex_guide.advice.actions import everyday_verdicts
from codex_guide.advice.check import find_all
from codex_guide.advice.dead_keys import dead_keys
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.survey import survey_scenario
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import DECISIONS, Rule, strictest
from codex_guide.text.catalogs import load_wording

TOKEN = "sk-planted0123"
SECRET_LINES = [
    f"# {TOKEN}",
    f'api_key = "{TOKEN}"',
    f"model = {TOKEN}",
    f'notify = ["{TOKEN}"]',
    f'sandbox_mode = "{TOKEN}"',
    f'proxy_url = "http://me:{TOKEN}@proxy"',
    f'[mcp_servers.a.env]\napproval_policy = "{TOKEN}"\nwritable_roots = "{TOKEN}"',
    f'mcp_servers.b.env.default_permissions = "{TOKEN}"',
    f'model_provider = "{TOKEN}"',
]
ODD_VALUES = ("1", "true", "[]", "{}", "[{ a = 1 }]", '""', "1979-05-27", "{ granular = 1 }")


def mixed_machines(count):
    """The samples, with lines swapped between them, retyped, and mixed with tokens."""
    chance = random.Random(4)
    samples = [each for code, _, each in SAMPLES if code != "not-checked"]
    for _ in range(count):
        first, second = chance.sample(samples, 2)
        files = {**second.files, **first.files}
        for name in [name for name in files if name.endswith(".toml")]:
            lines = files[name].split("\n")
            extra = second.files.get(name, "").split("\n")
            lines += [line for line in extra if line not in lines and chance.random() < 0.5]
            index = chance.randrange(len(lines))
            if "=" in lines[index] and chance.random() < 0.3:
                lines[index] = f"{lines[index].partition('=')[0]}= {chance.choice(ODD_VALUES)}"
            lines.insert(chance.randint(0, len(lines)), chance.choice(SECRET_LINES))
            files[name] = "\n".join(lines)
        flags = chance.choice([(), ("-c", f"model={TOKEN}"), ("-c", "sandbox_mode=read-only")])
        yield survey_scenario(first._replace(files=files, args=(*first.args, *flags)))


def test_errors_agree_with_the_model_and_no_token_is_repeated():
    wording = load_wording("en")
    started = 0
    for machine in mixed_machines(600):
        found = find_all(machine)
        said = [wording.text(f.cause.key, **f.cause.params) for f in found]
        policy = machine.policy
        has_error = any(f.severity == "error" and f.code != "broken-sandbox" for f in found)
        if machine.stop and machine.stop.outcome == "unknown":
            assert "not-checked" in {finding.code for finding in found}
        else:
            assert has_error == bool(policy is None or policy.rules.error)
        if policy:
            started += 1
            said += [*effective_policy(policy), *dead_keys(policy), *everyday_verdicts(machine)]
        assert TOKEN not in repr([found, said])
    assert 100 < started < 500


def test_the_index_finds_what_comparing_every_rule_finds():
    chance = random.Random(7)

    def pattern():
        length = chance.randint(1, 3)
        return tuple(tuple(chance.sample("abcd", chance.randint(1, 3))) for _ in range(length))

    def covers(wide, narrow):
        pairs = zip(wide, narrow, strict=False)
        return len(wide) <= len(narrow) and all(set(w) >= set(n) for w, n in pairs)

    for _ in range(500):
        rules = [Rule(pattern(), chance.choice(DECISIONS), None) for _ in range(6)]
        probe = pattern()
        expected = strictest(each for each in rules if covers(each.pattern, probe))
        indexed = RuleIndex(rules).covering(probe)
        assert (indexed and indexed.decision) == (expected and expected.decision)
