"""What the recordings cannot show: where a program comes from, and what is left unknown."""

import json

import pytest

from codex_guide.model.config.flags import parse_flags
from codex_guide.model.evaluate import decide, evaluate
from codex_guide.model.fields import FieldError
from codex_guide.model.host.machine import machine_for
from codex_guide.model.policy.policy import load_policy
from codex_guide.model.policy.started import started_programs
from codex_guide.model.scenario import parse_scenario, scenario_data

USER, PROJECT = "~/.codex/config.toml", ".codex/config.toml"
TRUST = '[projects."/home/dev/app"]\ntrust_level = "trusted"\n'
SERVER = '[mcp_servers.a]\ncommand = "node"\nargs = ["--token", "hunter2"]\n'
HOOKS = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}})
HASH = '[hooks.state."/home/dev/app/.codex/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:0"\n'
LIST = {"op": "run", "command": "ls"}
ESCALATED = {"op": "run", "command": "ls && pwd", "escalate": True}


def start(program):
    return {"op": "start", "program": program, "writes": ["~/marker"]}


def programs(files):
    machine = machine_for(parse_scenario({"files": files, "action": LIST}).setup)
    return started_programs(load_policy(machine, parse_flags((), "interactive")))


def test_a_project_that_changes_a_servers_arguments_supplies_it():
    (server,) = programs({USER: SERVER + TRUST, PROJECT: '[mcp_servers.a]\nargs = ["x.js"]\n'})
    assert (server.layer, server.words) == ("project", ("node", "x.js"))
    assert server.location == ("/home/dev/app/.codex/config.toml", 2)


@pytest.mark.parametrize(("holder", "needs_review"), [(USER, False), (PROJECT, True)])
def test_only_the_user_can_trust_a_hook(holder, needs_review):
    files = {USER: TRUST, PROJECT: "", ".codex/hooks.json": HOOKS}
    files[holder] += HASH
    assert [hook.needs_review for hook in programs(files)] == [needs_review]


@pytest.mark.parametrize(
    "text",
    ["", "[]", "null", '{"hooks": 1}', '{"hooks": {"Stop": [1]}}', "[" * 100_000]
    + [HOOKS.replace('"make"', value) for value in ("null", "1", '" "')],
    ids=lambda text: text[-20:],
)
def test_a_malformed_hooks_file_gives_no_programs(text):
    assert programs({"~/.codex/hooks.json": text}) == []


def test_no_reason_quotes_a_programs_words():
    verdict = evaluate(parse_scenario({"files": {USER: SERVER}, "action": start("mcp")}))
    assert verdict.outcome == "allow"
    assert "hunter2" not in json.dumps(verdict.data())


@pytest.mark.parametrize(
    "data",
    [
        {"files": {USER: TRUST + HASH, ".codex/hooks.json": HOOKS}, "action": start("hook")},
        {"files": {USER: '[plugins."a@b"]\nenabled = true\n'}, "action": start("mcp")},
        {"first": [ESCALATED], "answer": "always", "action": LIST},
        {"first": [ESCALATED], "answer": "session", "action": LIST},
        {"first": [{"op": "write", "path": USER}], "args": ["--yolo"], "action": start("mcp")},
        {"action": {"op": "variable", "name": "NOT_GIVEN"}},
        {"action": {"op": "write", "path": "a", "via": "code"}},
    ],
)
def test_what_has_not_been_shown_is_unknown(data):
    assert evaluate(parse_scenario(data)).outcome == "unknown"


def test_earlier_actions_survive_being_saved():
    scenario = parse_scenario({"first": [ESCALATED], "answer": "once", "action": start("hook")})
    assert parse_scenario(json.loads(json.dumps(scenario_data(scenario)))) == scenario


@pytest.mark.parametrize(
    "data",
    [
        {"first": LIST, "action": LIST},
        {"first": ["ls"], "action": LIST},
        {"first": [start("mcp")], "action": LIST},
        {"action": start("plugin")},
        {"action": {"op": "start", "program": "mcp"}},
        {"action": {"op": "variable", "name": "A; ls"}},
        {"action": {"op": "call", "name": "a.delete"}},
        {"action": LIST | {"name": "A"}},
        {"action": LIST | {"via": "code"}},
    ],
)
def test_a_malformed_action_is_refused(data):
    with pytest.raises(FieldError):
        parse_scenario(data)


def test_a_tilde_in_a_servers_folder_leads_into_the_project():
    (server,) = programs({USER: SERVER + 'cwd = "~/tools"\n', "~/tools/": ""})
    assert (server.folder, server.can_start) == ("/home/dev/app/~/tools", False)


def test_an_earlier_step_may_make_a_servers_folder():
    data = {"files": {USER: SERVER + 'cwd = "tools"\n'}, "action": start("mcp")}
    assert evaluate(parse_scenario(data)).outcome == "deny"
    assert evaluate(parse_scenario(data | {"before": "mkdir tools"})).outcome == "unknown"


def test_a_hook_that_may_end_the_turn_is_named_before_the_steps_of_an_action():
    files = {"/etc/codex/hooks.json": HOOKS.replace("Stop", "UserPromptSubmit")}
    scenario = parse_scenario({"files": files, "action": LIST})
    policy = load_policy(machine_for(scenario.setup), parse_flags((), "interactive"))
    tried = decide(policy, scenario.action)
    assert tried.outcome == "allow"
    assert "hook.may-end-turn" in [reason.code for reason in tried.reasons]
    assert evaluate(scenario).outcome == "unknown"


def test_a_hook_that_may_end_the_turn_leaves_notify_unknown():
    files = {"/etc/codex/hooks.json": HOOKS.replace("Stop", "UserPromptSubmit")}
    data = {"files": files | {USER: 'notify = ["true"]'}, "action": start("notify")}
    assert evaluate(parse_scenario(data)).outcome == "unknown"
