"""A scenario's form on Windows."""

import pytest
import tomli

from codex_guide.claims.platforms import scenario_on
from codex_guide.model.scenario import parse_scenario

CONFIG = "~/.codex/config.toml"


def on_windows(action=None, **keys):
    return scenario_on("windows", parse_scenario({"action": action or {"op": "listen"}, **keys}))


def test_paths_move_in_settings_flags_and_actions_alike():
    scenario = on_windows(
        {"op": "rename", "path": "/tmp/a", "to": "src/b"},
        files={
            CONFIG: 'projects."/home/dev/app".trust_level = "trusted"\nx = ["~/a", "**/.env"]',
            "/etc/codex/requirements.toml": "",
        },
        args=["--add-dir", "/srv/data", "-c", 'roots=["/srv/a"]'],
    )
    assert tomli.loads(scenario.setup.files[CONFIG]) == {
        "projects": {r"C:\Users\dev\app": {"trust_level": "trusted"}},
        "x": ["~/a", "**/.env"],
        "windows": {"sandbox": "elevated"},
    }
    assert r"C:\ProgramData\OpenAI\Codex\requirements.toml" in scenario.setup.files
    assert scenario.setup.args == ("--add-dir", r"C:\srv\data", "-c", r"roots=['C:\srv\a']")
    assert scenario.action[1:3] == (r"C:\Users\dev\AppData\Local\Temp\a", "src/b")


def test_a_program_keeps_its_rule_under_its_windows_name():
    rules = {"~/.codex/rules/a.rules": 'prefix_rule(["touch"])'}
    scenario = on_windows({"op": "run", "command": "touch touch.txt http://a/b"}, files=rules)
    assert scenario.action.command == "New-Item touch.txt http://a/b"
    assert scenario.setup.files["~/.codex/rules/a.rules"] == 'prefix_rule(["New-Item"])'


def test_the_sandbox_is_chosen_where_codex_will_read_it():
    assert (
        on_windows(args=["exec", "--ignore-user-config"]).setup.args[-1]
        == "windows.sandbox=elevated"
    )
    assert list(on_windows(env={"CODEX_HOME": "/srv/c"}).setup.files) == [r"C:\srv\c\config.toml"]


@pytest.mark.parametrize(
    "keys",
    [
        {"cwd": "/opt/a"},
        {"cwd": "/tmpfiles"},
        {"env": {"TMPDIR": "/tmp"}},
        {"files": {CONFIG: 'a = "/usr"'}},
    ],
)
def test_what_windows_lacks_has_no_form(keys):
    assert on_windows(**keys) is None
