"""Laws that hold for every input, checked on seeded random ones."""

import json
import random
from pathlib import Path

import pytest

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario, scenario_data
from model.scenario_parts import PROFILE, PROXY, run, verdict, write

SEEDS = range(5)
RECORDED = [
    parse_scenario(json.loads(line))
    for line in (Path(__file__).parents[1] / "conformance/scenarios.jsonl")
    .read_bytes()
    .splitlines()
]
WORDS = ["git", "push", "rm", "-f", "ls", "a"]


def some_rules(rng):
    return [
        f"prefix_rule(pattern={rng.choices(WORDS, k=rng.randint(1, 2))}, "
        f"decision={rng.choice(['allow', 'prompt', 'forbidden'])!r})\n"
        for _ in range(rng.randint(1, 8))
    ]


def some_script(rng):
    return " && ".join(" ".join(rng.choices(WORDS, k=3)) for _ in range(rng.randint(1, 3)))


def with_configs(scenario, change):
    files = {n: change(t) if n.endswith("config.toml") else t for n, t in scenario.files.items()}
    return scenario._replace(files=files)


@pytest.mark.parametrize("seed", SEEDS)
def test_rule_order_is_irrelevant(seed):
    rng = random.Random(seed)
    for _ in range(40):
        rules, action = some_rules(rng), run(some_script(rng))
        shuffled = rng.sample(rules, len(rules))
        assert (
            verdict(action, rules="".join(rules)).summary
            == verdict(action, rules="".join(shuffled)).summary
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_forbidden_rule_beats_all_others(seed):
    rng = random.Random(seed)
    for _ in range(40):
        script = some_script(rng)
        ban = f"prefix_rule(pattern=[{script.split()[0]!r}], decision='forbidden')"
        rules = "".join(some_rules(rng)) + ban
        assert verdict(run(script), rules=rules).summary == "refused-by-rule"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_denied_domain_beats_every_allow(seed):
    rng = random.Random(seed)
    matching = ["a.b.test", "*.b.test", "**.b.test", "*.test", "?.b.test", "a.*.test"]
    action, hosts = {"op": "connect", "host": "a.b.test"}, {"a.b.test": "public"}
    for _ in range(40):
        denied, *allowed = rng.sample(matching, rng.randint(2, 6))
        lines = [f'"{pattern}" = "allow"\n' for pattern in allowed]
        assert verdict(action, PROXY + "".join(lines), hosts=hosts).outcome == "allow"
        lines.insert(rng.randint(0, len(lines)), f'"{denied}" = "deny"\n')
        assert verdict(action, PROXY + "".join(lines), hosts=hosts).outcome == "deny"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_denied_file_stays_unread_whatever_is_granted_and_approved(seed):
    rng = random.Random(seed)
    for _ in range(20):
        grants = rng.sample(["/srv", "/srv/a", "/srv/a/b", "~"], 2)
        entries = "".join(f'"{path}" = "{rng.choice(["read", "write"])}"\n' for path in grants)
        action = {"op": "read", "path": "/srv/a/b/key", "escalate": rng.random() < 0.5}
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
        if not any("requirements" in name for name in scenario.files):
            silent = scenario._replace(args=(*scenario.args, "-a", "never"))
            assert evaluate(silent).outcome != "ask", scenario.id


def test_a_scenario_survives_being_written_out():
    for scenario in RECORDED:
        assert parse_scenario(json.loads(json.dumps(scenario_data(scenario)))) == scenario


def test_a_reason_points_at_the_line_that_decides():
    config = '# 註解\nsandbox_mode = "workspace-write"\n[sandbox_workspace_write]\n'
    config += 'writable_roots = [\n  "/a",\n  "/srv",\n]\n'
    places = [str(reason.location) for reason in verdict(write("/srv/x"), config).reasons]
    assert places == ["/home/dev/.codex/config.toml:2", "/home/dev/.codex/config.toml:6"]
