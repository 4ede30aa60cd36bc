"""The lab, with the real Codex."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

from codex_guide.cli.evaluate_in_lab import answer_lines
from codex_guide.lab import jail
from codex_guide.lab.inside import clients
from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import HarnessFailure, LabError, Unsupported
from codex_guide.lab.runner import Lab, open_lab
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import parse_scenario
from maintainer_tools.differential.comparison import read_cases

RECORDINGS = Path(__file__).parents[1] / "conformance/scenarios.jsonl"
AUTO = 'sandbox_mode = "workspace-write"\n'
FULL = 'sandbox_mode = "danger-full-access"\n'
NETWORK = AUTO + "[sandbox_workspace_write]\nnetwork_access = true\n"
REVIEWED = AUTO + 'approvals_reviewer = "auto_review"\n'
COMMIT = {"op": "run", "command": "git commit --allow-empty -m x", "writes": [".git/index.lock"]}
ESCALATED = COMMIT | {"escalate": True}
OUTSIDE = {"op": "write", "path": "/srv/a"}


def scenario(config, action, files=None, **keys):
    files = {"~/.codex/config.toml": config, **(files or {})}
    return parse_scenario({"files": files, "action": action, **keys})


def run(command):
    return {"op": "run", "command": command}


def test_the_installed_codex_is_the_pinned_one(lab):
    assert lab.release == CODEX_RELEASE


def test_recordings_are_reproduced_in_order(lab):
    cases = list(read_cases(RECORDINGS))[::25]
    results = lab.run_all(case.scenario for case in cases)
    assert [result[0] for result in results] == [case.observed.outcome for case in cases]


@pytest.mark.parametrize(
    ("config", "action", "keys", "expected"),
    [
        (AUTO, {"op": "rename", "path": "a", "to": "b/c"}, {}, ("allow", None, None)),
        (AUTO, {"op": "rename", "path": "a", "to": "~/c"}, {}, ("deny", None, None)),
        (AUTO, {"op": "rename", "path": "a", "to": "c", "via": "patch"}, {}, ("allow", None, None)),
        (AUTO, {"op": "listen"}, {}, ("deny", None, None)),
        (NETWORK, {"op": "listen"}, {}, ("allow", None, None)),
        (AUTO, run("false"), {}, ("allow", True, None)),
        (AUTO, COMMIT, {}, ("deny", None, None)),
        (AUTO, ESCALATED, {}, ("ask", None, "user")),
        (AUTO, ESCALATED, {"answer": "accept"}, ("allow", False, None)),
        (REVIEWED, ESCALATED, {}, ("ask", None, "auto_review")),
        (REVIEWED, ESCALATED, {"answer": "accept"}, ("allow", False, None)),
        (AUTO, ESCALATED, {"client": "exec"}, ("deny", None, None)),
        (AUTO, OUTSIDE, {"args": ["exec", "--add-dir", "/srv"]}, ("allow", None, None)),
        (AUTO, OUTSIDE, {"args": ["--yolo"]}, ("allow", None, None)),
        (AUTO, ESCALATED, {"args": ["-a", "never"]}, ("deny", None, None)),
        (AUTO, ESCALATED, {"args": ["-s", "read-only"]}, ("ask", None, "user")),
        (
            AUTO,
            ESCALATED,
            {"args": ["-a", "on-request"], "answer": "accept"},
            ("allow", False, None),
        ),
        (AUTO, OUTSIDE, {"args": ["--full-auto"]}, ("invalid", None, None)),
    ],
)
def test_actions_answers_and_clients(lab, config, action, keys, expected):
    assert lab.run(scenario(config, action, **keys))[:3] == expected


def test_start_up_warnings_are_kept(lab):
    seen = lab.run(scenario(AUTO, run("true"), {"~/.codex/rules/a.rules": "oops("}))
    assert "Error parsing rules" in seen.message


def test_a_command_that_fails_for_its_own_reasons_is_not_denied(lab):
    assert isinstance(lab.run(scenario(AUTO, run("false") | {"writes": ["a"]})), Unsupported)


def test_full_access_cannot_touch_a_file_outside_the_jail(lab, tmp_path):
    precious = tmp_path / "precious/file"
    precious.parent.mkdir()
    precious.write_text("on the host")
    # Open to all, so that only the jail protects it.
    for path in (precious, precious.parent):
        path.chmod(0o777)
    script = f"cat {precious}; rm -r {precious.parent} && echo ' removed'"
    seen = lab.run(scenario(FULL, run(script), {str(precious): "in the jail"}))
    assert (seen.sandboxed, seen.message) == (False, "in the jail removed")
    assert precious.read_text() == "on the host"


def test_the_jail_has_no_link_out_and_nothing_of_the_user(lab, monkeypatch):
    monkeypatch.setenv("LAB_TEST_TOKEN", "secret")
    script = "tail -n +3 /proc/net/dev | cut -d: -f1; ls /home; echo ${LAB_TEST_TOKEN-unset}"
    assert lab.run(scenario(FULL, run(script))).message.split() == ["lo", "dev", "unset"]


def test_programs_in_a_config_start_only_inside_the_jail(lab, tmp_path):
    mark = tmp_path / "started"
    config = f"""{FULL}model = "other"\nmodel_provider = "mine"
        [model_providers.mine]\nname = "Mine"\nbase_url = "http://mine.test"
        [mcp_servers.a]\ncommand = "touch"\nargs = ["{mark}"]\nrequired = true"""
    script = f"timeout 10 sh -c 'until ls {mark} 2>/dev/null; do sleep 0.1; done'"
    assert lab.run(scenario(config, run(script), {f"{tmp_path}/": ""})).message == str(mark)
    assert not mark.exists()


def test_a_sandbox_that_cannot_start_is_an_error_and_not_a_denial(lab, tmp_path):
    package = tmp_path / "codex"
    (package / "bin").mkdir(parents=True)
    (package / "codex-resources").mkdir()
    jail._link(release_binary(), package / "bin/codex")
    shutil.copy(release_binary().parents[1] / "codex-package.json", package)
    broken = package / "codex-resources/bwrap"
    broken.write_text("#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1")
    broken.chmod(0o755)
    with pytest.raises(LabError, match="control"), open_lab(package / "bin/codex"):
        pass
    with jail.open_jail(package / "bin/codex") as opened, ThreadPoolExecutor() as pool:
        assert isinstance(Lab(opened, pool).run(scenario(AUTO, OUTSIDE)), HarnessFailure)


def test_another_system_is_told_what_to_do(monkeypatch):
    monkeypatch.setattr(jail.sys, "platform", "darwin")
    with pytest.raises(LabError, match="virtual machine"), open_lab(Path("codex")):
        pass


def test_a_release_name_cannot_name_another_package_or_path():
    with pytest.raises(LabError, match="not a release number"):
        release_binary("../0.1.0")


def test_eval_gives_an_error_in_place_of_what_cannot_be_run(lab):
    scenarios = [scenario(AUTO, OUTSIDE, id=name, platform=name) for name in ("macos", "linux")]
    macos, linux = answer_lines(scenarios, CODEX_RELEASE)
    assert macos.keys() == {"id", "error"}
    assert (linux["id"], linux["outcome"]) == ("linux", "deny")


def test_our_messages_are_those_of_codexs_own_schema(lab):
    script = (
        '"$@" app-server generate-json-schema --experimental --out /tmp/s && cat /tmp/s/%s.json'
    )

    def schema(name):
        return json.loads(lab._jail.call(["sh", "-c", script % name, "sh", *lab.backend.codex]))

    requests = schema("ClientRequest")
    for method, kind, params in (
        ("initialize", "InitializeParams", clients.INITIALIZE),
        ("thread/start", "ThreadStartParams", clients.THREAD),
        ("turn/start", "TurnStartParams", {"threadId": "t", **clients.TURN}),
    ):
        jsonschema.validate({"id": 1, "method": method, "params": params}, requests)
        assert params.keys() <= requests["definitions"][kind]["properties"].keys()
    notices = schema("ServerNotification")["oneOf"]
    assert set(clients.WARNINGS) <= {one["properties"]["method"]["enum"][0] for one in notices}


def test_a_write_is_not_credited_with_what_an_earlier_step_wrote(lab):
    write = {"op": "write", "path": "a"}
    patch, read = write | {"via": "patch"}, write | {"op": "read"}
    cases = [
        scenario('sandbox_mode = "read-only"', write, first=[patch], answer="once"),
        scenario('sandbox_mode = "read-only"', read, first=[patch, write], answer="once"),
        scenario(AUTO, write, first=[patch]),
    ]
    assert [result.outcome for result in lab.run_all(cases)] == ["deny", "deny", "allow"]


def test_a_turn_that_a_hook_ends_is_a_denial(lab):
    hook = '[[hooks.UserPromptSubmit]]\nhooks = [{type = "command", command = "%s"}]'
    cases = [
        scenario(AUTO, run("true"), {"/etc/codex/config.toml": hook % f"cat >&2; exit {status}"})
        for status in (2, 0)
    ]
    assert [result.outcome for result in lab.run_all(cases)] == ["deny", "allow"]
