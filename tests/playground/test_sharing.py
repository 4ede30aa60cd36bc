"""A share link holds permission settings, and nothing else."""

import json
import random
import string

import pytest

from codex_guide.model.evaluate import evaluate
from codex_guide.playground.engine.allow_list import Rewriter
from codex_guide.playground.engine.explanation import explain
from codex_guide.playground.engine.masking import mask
from codex_guide.playground.engine.scenarios import exact_question_of, setup_of, survey_setup
from playground.helpers import AUTO, CONFIG, RULES, ask, recorded_scenarios, sheet, text, view

# Short and plain, so that only the allow-list can keep it out.
SECRET = "hunter"
TOKEN = "ghp_Zx81kQ0mPa7Lw3Rt9Ybc"
REQUIREMENTS = "/etc/codex/requirements.toml"
SAME = "gives the same verdicts"


def shared(data, with_question=False):
    """What the link's reader gets, and what its maker is shown."""
    reply = ask("share", sheet=data, withQuestion=with_question)
    return ask("open", fragment=reply["fragment"]), text(reply["preview"])


@pytest.mark.parametrize(
    "setup",
    [
        {"config": f"# {SECRET}\nsandbox_mode = 'read-only' # {SECRET}"},
        {"config": f"[mcp_servers.a]\ncommand = 'a'\nenv.KEY = '{SECRET}'"},
        {"config": f"[model_providers.a]\nexperimental_bearer_token = '{SECRET}'"},
        {"config": f"[shell_environment_policy.set]\nA = '{SECRET}'"},
        {"config": f"[sandbox_workspace_write]\napi = '{SECRET}'\n{SECRET} = true"},
        {"config": f"[features]\n{SECRET} = true"},
        {"config": f"sandbox_mode = '{SECRET}'"},
        {"config": f"[tui]\n[windows]\nsandbox_mode = '{SECRET}'"},
        {"config": f"[projects.'/home/dev/{SECRET}']\ntrust_level = 'trusted'"},
        {"config": f"[permissions.p]\ndescription = '{SECRET}'\nnetwork.mitm.a = '{SECRET}'"},
        {"config": f"[features.network_proxy]\nproxy_url = 'http://{SECRET}'"},
        {"config": f"[features.network_proxy.domains]\n'https://a:{SECRET}@b.c' = 'allow'"},
        {"config": f"broken {SECRET}"},
        {"name": SECRET},
        {"files": {".env": SECRET, "~/.codex/auth.json": SECRET, ".git": SECRET}, "git": False},
        {"files": {".codex/config.toml": f"model = '{SECRET}'"}},
        {"files": {RULES: f"# {SECRET}\nunused = '{SECRET}'"}},
        {"files": {RULES: f"prefix_rule(['a'], justification='{SECRET}', match=['a {SECRET}'])"}},
        {"files": {RULES: f"prefix_rule(['curl', '-H', 'X-Mine: {SECRET}'])"}},
        {"files": {RULES: f"prefix_rule(['tool', '--api-key', '{SECRET}'])"}},
        {"files": {RULES: f"prefix_rule(['mysql', '-p{SECRET}'])"}},
        {"files": {RULES: f"prefix_rule(['bash', '-lc', 'DB={SECRET} make'])"}},
        {"files": {RULES: f"prefix_rule(['gh', 'api', '{TOKEN}'])"}},
        {"files": {RULES: f"broken {SECRET}"}},
        {"files": {REQUIREMENTS: f"guardian_policy_config = '{SECRET}'"}},
        {
            "files": {
                REQUIREMENTS: "[[rules.prefix_rules]]\npattern = [{token = 'a'}]\n"
                f"decision = 'prompt'\njustification = '{SECRET}'"
            }
        },
        {"command": f"KEY={SECRET} codex -m {SECRET} -c mcp_servers.a.url={SECRET}"},
        {"command": f"codex -c 'sandbox_workspace_write={{network_access=true, a=\"{SECRET}\"}}'"},
        {"command": f"codex -c 'sandbox_mode=\"read-only\" # {SECRET}'"},
        {"command": f"codex exec '{SECRET}'"},
        {"question": {"target": f"login {SECRET}"}},
    ],
)
def test_nothing_private_enters_a_link(setup):
    opened, _ = shared(sheet(**setup))
    assert SECRET not in json.dumps(opened)
    assert TOKEN[4:] not in json.dumps(opened)


def test_the_question_goes_in_on_request_without_tokens_or_hidden_fields():
    question = {"op": "run", "target": f"gh api {TOKEN}", "to": SECRET}
    opened, preview = shared(sheet(question=question), with_question=True)
    assert (opened["question"]["target"], opened["question"]["to"]) == ("gh api …", "")
    assert "gh api …" in preview
    assert "may be a secret" in preview


def test_the_preview_shows_every_file_and_flag_of_the_link():
    files = {RULES: "[prefix_rule([p, ['a', 'b']], 'prompt') for p in ['git', 'hg']]"}
    command = "codex --add-dir /srv -c sandbox_workspace_write.network_access=true -m big"
    opened, preview = shared(sheet("model = 'big'\n" + AUTO, files=files, command=command))
    [setup] = opened["setups"]
    assert setup["files"][CONFIG] == AUTO
    assert setup["files"][RULES].count('["a", "b"]], decision = "prompt")\n') == 2
    assert setup["command"] == command.removesuffix(" -m big")
    assert all(part.strip() in preview for part in [*setup["files"].values(), setup["command"]])
    assert SAME in preview


@pytest.mark.parametrize(
    "setup",
    [
        {"config": AUTO + "model = 1"},
        {"config": AUTO + "oops"},
        {"command": "codex --full-auto"},
        {"files": {RULES: "prefix_rule(['rm', '-rf'], 'forbidden')\nprefix_rule()"}},
    ],
)
def test_a_link_that_answers_differently_says_so(setup):
    _, preview = shared(sheet(**setup))
    assert SAME not in preview
    assert "different verdicts" in preview or "has an error" in preview


def test_a_key_under_the_wrong_table_is_still_there_to_be_found():
    config = "[sandbox_workspace_write]\nnetwork_access = true\n" + AUTO
    opened, _ = shared(sheet(config))
    assert ask("view", sheet=opened)["slots"]["findings"] == view(config)["slots"]["findings"] != []


def test_rewriting_keeps_the_verdict_of_every_recording_that_starts():
    for scenario in recorded_scenarios():
        setup = setup_of(scenario)
        survey = survey_setup(setup)
        rewriter = Rewriter(survey.machine)
        rewritten = rewriter.setup(setup)
        if survey.policy and not rewriter.unreadable:
            question = exact_question_of(scenario)
            verdict = explain(rewritten, survey_setup(rewritten), question, scenario.action).verdict
            assert verdict.summary == evaluate(scenario).summary, scenario.id


@pytest.mark.parametrize(
    "plain",
    ["~/.ssh/id_ed25519", "**/*.key", "gh auth status", "/srv/my-project-2027", r"C:\Users\阿明"],
)
def test_ordinary_text_is_not_masked(plain):
    assert mask(plain) == plain


def test_random_tokens_are_masked_wherever_they_stand():
    rng = random.Random(6)
    for _ in range(300):
        token = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(24, 60)))
        before, after = ("".join(rng.choices("ab /:=.'\"-_?@", k=5)) for _ in range(2))
        assert token[:12] not in mask(before + token + after)
