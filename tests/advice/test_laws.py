"""Laws of the advice."""

from hypothesis import given, settings
from hypothesis import strategies as st

from advice.machines import (
    SAMPLES,
)
from codex_guide.advice.actions import everyday_actions, verdicts_on
from codex_guide.advice.check.check import find_all
from codex_guide.advice.check.dead_keys import dead_keys
from codex_guide.advice.effective import effective_policy
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import DECISIONS, Rule, strictest
from codex_guide.report.catalogs import load_wording
from codex_guide.workspace.sources import exactly

WORDING = load_wording("en")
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


MACHINES = st.sampled_from([each for code, _, each in SAMPLES if code != "not-checked"])
FLAGS = st.sampled_from([(), ("-c", f"model={TOKEN}"), ("-c", "sandbox_mode=read-only")])


@st.composite
def mixed_machines(draw):
    """Two samples, with lines swapped between them, retyped, and mixed with tokens."""
    first, second = draw(MACHINES), draw(MACHINES)
    files = {**second.setup.files, **first.setup.files}
    for name in [name for name in files if name.endswith(".toml")]:
        lines = files[name].split("\n")
        extra = second.setup.files.get(name, "").split("\n")
        lines += [line for line in extra if line not in lines and draw(st.booleans())]
        index = draw(st.integers(0, len(lines) - 1))
        if "=" in lines[index] and draw(st.booleans()):
            lines[index] = f"{lines[index].partition('=')[0]}= {draw(st.sampled_from(ODD_VALUES))}"
        lines.insert(draw(st.integers(0, len(lines))), draw(st.sampled_from(SECRET_LINES)))
        files[name] = "\n".join(lines)
    return first.with_setup(files=files, args=(*first.setup.args, *draw(FLAGS)))


def test_errors_agree_with_the_model_and_no_token_is_repeated():
    started = []

    @settings(max_examples=600)
    @given(mixed_machines())
    def check(scenario):
        machine = exactly(scenario.setup).start()
        found, policy = find_all(machine), machine.policy
        said = [WORDING.text(f.cause.key, **f.cause.params) for f in found]
        has_error = any(f.severity == "error" and f.code != "broken-sandbox" for f in found)
        if machine.stop and machine.stop.outcome == "unknown":
            assert "not-checked" in {finding.code for finding in found}
        else:
            assert has_error == bool(policy is None or policy.rules.error)
        started.append(policy is not None)
        if policy:
            said += [*effective_policy(policy), *dead_keys(policy)]
            said += verdicts_on(everyday_actions(machine), machine)
        # An edit holds the reader's own values, and is never printed.
        assert TOKEN not in repr([[f._replace(edits={}) for f in found], said])

    check()
    assert 1 / 6 < sum(started) / len(started) < 5 / 6


OPTIONS = st.lists(st.sampled_from("abcd"), min_size=1, max_size=3, unique=True).map(tuple)
PATTERNS = st.lists(OPTIONS, min_size=1, max_size=3).map(tuple)
RULES = st.builds(
    lambda pattern, word: Rule(pattern, word, None), PATTERNS, st.sampled_from(DECISIONS)
)


def covers(wide, narrow):
    pairs = zip(wide, narrow, strict=False)
    return len(wide) <= len(narrow) and all(set(w) >= set(n) for w, n in pairs)


@settings(max_examples=300)
@given(st.lists(RULES, max_size=6), PATTERNS)
def test_the_index_finds_what_comparing_every_rule_finds(rules, probe):
    expected = strictest(each for each in rules if covers(each.pattern, probe))
    indexed = RuleIndex(rules).covering(probe)
    assert (indexed and indexed.decision) == (expected and expected.decision)
