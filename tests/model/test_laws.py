"""Laws that hold for every input."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario, scenario_data
from model.scenario_parts import PROFILE, PROXY, run, verdict, write

RECORDED = [
    parse_scenario(json.loads(line))
    for line in (Path(__file__).parents[1] / "conformance/scenarios.jsonl")
    .read_bytes()
    .splitlines()
]
WORDS = st.sampled_from(["git", "push", "rm", "-f", "ls", "a"])
RULE = st.builds(
    "prefix_rule(pattern={}, decision={!r})\n".format,
    st.lists(WORDS, min_size=1, max_size=2),
    st.sampled_from(["allow", "prompt", "forbidden"]),
)
RULES = st.lists(RULE, min_size=1, max_size=8)
COMMANDS = st.lists(WORDS, min_size=3, max_size=3).map(" ".join)
SCRIPTS = st.lists(COMMANDS, min_size=1, max_size=3).map(" && ".join)
MATCHING = st.sampled_from(["a.b.test", "*.b.test", "**.b.test", "*.test", "?.b.test", "a.*.test"])
ABOVE_KEY = st.sampled_from(["/srv", "/srv/a", "/srv/a/b", "~"])


def with_configs(scenario, change):
    files = {
        n: change(t) if n.endswith("config.toml") else t for n, t in scenario.setup.files.items()
    }
    return scenario.with_setup(files=files)


@given(RULES, SCRIPTS, st.data())
def test_rule_order_is_irrelevant(rules, script, data):
    shuffled = data.draw(st.permutations(rules))
    first, second = (verdict(run(script), rules="".join(order)) for order in (rules, shuffled))
    assert first.summary == second.summary


@given(RULES, SCRIPTS)
def test_a_forbidden_rule_beats_all_others(rules, script):
    ban = f"prefix_rule(pattern=[{script.split()[0]!r}], decision='forbidden')"
    assert verdict(run(script), rules="".join(rules) + ban).summary == "refused-by-rule"


@given(st.lists(MATCHING, min_size=2, unique=True), st.integers(0, 5))
def test_a_denied_domain_beats_every_allow(patterns, position):
    action, hosts = {"op": "connect", "host": "a.b.test"}, {"a.b.test": "public"}
    denied, *allowed = patterns
    lines = [f'"{pattern}" = "allow"\n' for pattern in allowed]
    assert verdict(action, PROXY + "".join(lines), hosts=hosts).outcome == "allow"
    lines.insert(position, f'"{denied}" = "deny"\n')
    assert verdict(action, PROXY + "".join(lines), hosts=hosts).outcome == "deny"


@given(st.dictionaries(ABOVE_KEY, st.sampled_from(["read", "write"])), st.booleans())
def test_a_denied_file_stays_unread_whatever_is_granted_and_approved(grants, escalate):
    entries = "".join(f'"{path}" = "{access}"\n' for path, access in grants.items())
    action = {"op": "read", "path": "/srv/a/b/key", "escalate": escalate}
    config = PROFILE + entries + '"/srv/a/b/key" = "deny"'
    rules = 'prefix_rule(pattern=["cat"])'
    assert verdict(action, config, rules, answer="accept").outcome == "deny"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "hide_agent_reasoning = true\nnew_key = 1\n" + text.removeprefix("\ufeff"),
        lambda text: text + '\n[mcp_servers.x]\ncommand = "x"\n',
        lambda text: "\ufeff# 說明\r\n" + "\r\n".join(text.removeprefix("\ufeff").splitlines()),
    ],
    ids=["keys above", "table below", "saved on Windows"],
)
def test_unrelated_keys_and_file_encoding_change_nothing(change):
    for scenario in RECORDED:
        assert evaluate(with_configs(scenario, change)).summary == evaluate(scenario).summary


def test_never_never_asks():
    for scenario in RECORDED:
        if not any("requirements" in name for name in scenario.setup.files):
            silent = scenario.with_setup(args=(*scenario.setup.args, "-a", "never"))
            assert evaluate(silent).outcome != "ask", scenario.id


def test_a_scenario_survives_being_written_out():
    for scenario in RECORDED:
        assert parse_scenario(json.loads(json.dumps(scenario_data(scenario)))) == scenario


def test_a_reason_points_at_the_line_that_decides():
    config = '# 註解\nsandbox_mode = "workspace-write"\n[sandbox_workspace_write]\n'
    config += 'writable_roots = [\n  "/a",\n  "/srv",\n]\n'
    places = [str(reason.location) for reason in verdict(write("/srv/x"), config).reasons]
    assert places == ["/home/dev/.codex/config.toml:2", "/home/dev/.codex/config.toml:6"]
