import json
from collections import Counter

from codex_guide.lab.plan import why_unsupported
from codex_guide.lab.results import Observation
from codex_guide.lab.world.plan import why_missing
from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import Action, Scenario, Setup
from maintainer_tools.differential.__main__ import main, smallest
from maintainer_tools.differential.comparison import Case
from maintainer_tools.differential.generate import features, generate
from maintainer_tools.differential.shrink import shrink

CONFIG = "~/.codex/config.toml"
BUSY = Scenario(
    Action("write", path="a"),
    Setup(
        files={
            CONFIG: 'model = "x"\nsandbox_mode = "workspace-write"\n[tui]\nnotifications = true\n',
            "~/.codex/rules/a.rules": 'for p in ["ls"]:\n    prefix_rule([p])\n',
        },
        args=("-c", "model=y"),
    ),
    answer="accept",
)
SMALL = Scenario(BUSY.action, Setup(files={CONFIG: 'sandbox_mode = "workspace-write"\n'}))


def test_a_seed_fixes_the_scenarios():
    assert generate(1, 5) == generate(1, 5) != generate(2, 5)


def test_scenarios_are_varied_mostly_valid_and_runnable():
    scenarios = [generate(1, index) for index in range(500)]
    outcomes = Counter(evaluate(scenario).outcome for scenario in scenarios)
    assert min(outcomes[name] for name in ("allow", "ask", "deny")) > 40
    assert 10 < outcomes["invalid"] < 75
    # Only a program that is not installed here may keep one from running.
    assert all(why_unsupported(each) == why_missing(each) for each in scenarios)
    assert {name for scenario in scenarios for name in features(scenario)} >= {
        *("project-layer", "profile-file", "deny-globs", "starlark", "managed-network", "exec"),
        *("permission-flags", "automatic-review", "accepted-prompts", "links", "op-listen"),
        *("any-keys", "environment-policy", "patch-in-command", "saved-rule", "proxy-mode"),
    }


def test_shrinking_keeps_only_what_matters():
    assert shrink(BUSY, lambda scenario: evaluate(scenario).outcome == "allow") == SMALL


def test_shrinking_in_the_lab_keeps_both_answers(lab):
    small = smallest(lab, Case(BUSY, lab.run(BUSY)))
    assert (small.scenario._replace(id=""), small.observed.outcome) == (SMALL, "allow")


def test_a_replay_finds_a_wrong_answer_without_the_lab(tmp_path, capsys):
    saved = tmp_path / "saved.jsonl"
    ran = SMALL._replace(action=Action("run", command="ls"))
    right, wrong = (Case(ran, Observation("allow", sandboxed)) for sandboxed in (True, False))
    saved.write_text(f"{right.line()}\n{wrong.line()}\n")
    assert main(["--replay", str(saved)]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["observed"] == {"outcome": "allow", "sandboxed": False}
    assert "Compared: 2. Wrong: 1." in printed.err


def test_a_short_run_agrees_and_can_be_replayed(lab, tmp_path):
    saved = str(tmp_path / "saved.jsonl")
    assert main(["--seed", "1", "--count", "20", "--shrink", "0", "--save", saved]) == 0
    assert main(["--replay", saved]) == 0
