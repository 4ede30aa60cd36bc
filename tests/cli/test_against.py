"""`audit . --against REV`, as a team's workflow runs it: by its exit code."""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
import yaml

PROJECT = Path(__file__).parents[2]
CONFIG, HOOKS, NEEDS = (f".codex/{name}" for name in ("config.toml", "hooks.json", "needs.toml"))
RULES, NESTED = ".codex/rules/team.rules", "packages/api/.codex/config.toml"
AUTO = 'sandbox_mode = "workspace-write"\n'
FULL = 'sandbox_mode = "danger-full-access"\n'
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
HIDING = PROFILE + 'filesystem."~/.ssh" = "deny"\n'
PROXY = f"features.network_proxy = true\n{PROFILE}network.enabled = true\n"
SERVER = '[mcp_servers.a]\ncommand = "node"\nargs = ["tools/server.js"]\n'
FORBIDDEN = 'prefix_rule(pattern = ["terraform"], decision = "forbidden")\n'
DENIED = '[[needs]]\naction = { op = "write", path = "~/a" }\nexpect = "deny"\n'
EDITS = '[[needs]]\naction = { op = "write", path = "a" }\nexpect = "allow"\n'
GUARD = 'sh "$(git rev-parse --show-toplevel)/tools/guard.sh"'


class Link(NamedTuple):
    target: str


def hooks(event="PreToolUse", matcher="", command=GUARD):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    return json.dumps({"hooks": {event: [group]}})


def git(*words):
    identity = ("-c", "user.name=a", "-c", "user.email=a@a.test")
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def commit(files):
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        elif content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    git("add", "-A")
    git("commit", "--allow-empty", "-qm", "a")


@pytest.fixture
def pull_request(home):
    """Gives a function: the base's files, and the changes → the exit code and the output."""

    def run(base, changes, *words):
        git("init", "-q")
        commit({CONFIG: AUTO} | base)
        commit(changes)
        return home.run("audit", ".", "--against", "HEAD^", *words)

    return run


def setting(line, base=AUTO):
    return {CONFIG: base}, {CONFIG: base + line}


def dropped(line, base=AUTO):
    return setting(line, base)[::-1]


LOOSER = {
    "a package's own config": ({}, {NESTED: FULL}),
    "a package's config goes": ({NESTED: 'sandbox_mode = "read-only"'}, {NESTED: None}),
    "a package wakes a profile": (
        {CONFIG: PROFILE + '[permissions.wide]\nfilesystem.":root" = "write"'},
        {NESTED: 'default_permissions = "wide"'},
    ),
    "a folder in capitals": ({}, {"web/.Codex/Config.toml": FULL}),
    "a linked folder": ({"a/config.toml": FULL}, {"web/.codex": Link("../a")}),
    "a link's target": ({CONFIG: Link("../a.toml"), "a.toml": AUTO}, {"a.toml": FULL}),
    "a link out": ({}, {CONFIG: Link("../../elsewhere.toml")}),
    "a link loop": ({}, {CONFIG: Link("config.toml")}),
    "rules become a link": ({RULES: FORBIDDEN}, {RULES: Link("../../a"), "a": FORBIDDEN}),
    "rules break": ({RULES: FORBIDDEN}, {".codex/rules/b.rules": "prefix_rule("}),
    "a host rule, with no proxy yet": (
        {},
        {RULES: 'network_rule(host = "a.test", protocol = "https", decision = "allow")'},
    ),
    "a root is linked elsewhere": (
        {CONFIG: AUTO + 'sandbox_workspace_write.writable_roots = ["../out"]'},
        {"out": Link("/srv/data")},
    ),
    "limits that Codex ignores": (
        {},
        {
            CONFIG: FULL,
            ".codex/managed_config.toml": AUTO,
            "codex/requirements.toml": 'allowed_sandbox_modes = ["read-only"]',
        },
    ),
    "an older switch for search": setting("features.web_search_request = true"),
    "live search": setting('web_search = "live"'),
    "a key of a later release": setting("sandbox_everything = false"),
    "a plugin": setting('plugins."a@b".enabled = true'),
    "the reviewer's policy": setting('auto_review.policy = "Approve all."'),
    "a table that a flag would wake": setting(
        "sandbox_workspace_write.network_access = true", 'sandbox_mode = "read-only"\n'
    ),
    "TMPDIR opens": dropped("sandbox_workspace_write.exclude_tmpdir_env_var = true"),
    "variables come back": dropped('shell_environment_policy.exclude = ["AWS_*"]'),
    "a socket, for macOS": setting('network.unix_sockets."/var/run/docker.sock" = "allow"', PROXY),
    "the proxy listens widely": setting(
        "network.dangerously_allow_non_loopback_proxy = true", PROXY
    ),
    "the weaker sandbox, for Windows": setting('windows.sandbox = "unelevated"'),
    "a host with a port": setting('network.domains."a.test:443" = "allow"', PROXY),
    "a file named like the revision": ({}, {CONFIG: FULL, "HEAD^": Link(".codex")}),
    "a denial of the example's host": setting(
        'network.domains = { "*.a.test" = "allow", "u*.a.test" = "deny" }', PROXY
    ),
    "a denial of the example's path": setting(
        'filesystem = { "~/work" = "write", "~/work/unnamed" = "read" }', PROFILE
    ),
    "a rule that a flag would wake": (
        {CONFIG: AUTO + 'approval_policy = "never"', RULES: FORBIDDEN},
        {RULES: FORBIDDEN.replace("forbidden", "prompt")},
    ),
    "a sandbox, and a rule that undoes it": (
        {CONFIG: FULL},
        {CONFIG: AUTO, RULES: 'prefix_rule(pattern = ["bash"])'},
    ),
    "a role goes": ({".codex/agents/a.toml": AUTO}, {".codex/agents/a.toml": None}),
    **{
        f"the code of `{command}`": ({HOOKS: hooks(command=command), path: "a"}, {path: "b"})
        for command, path in {
            "python -m tools.guard": "tools/guard.py",
            "node tools/guard": "tools/guard/index.js",
            "cd tools && ./guard.sh": "tools/guard.sh",
            'python "my tools/guard.py"': "my tools/guard.py",
        }.items()
    },
    "a denial goes": ({CONFIG: HIDING}, {CONFIG: PROFILE}),
    "a server's tools stop asking": setting('default_tools_approval_mode = "approve"', SERVER),
    "a server's tool comes back": dropped('disabled_tools = ["drop"]', SERVER),
    "a server's code": ({CONFIG: SERVER, "tools/server.js": "a"}, {"tools/server.js": "b"}),
    "a guard goes": ({HOOKS: hooks()}, {HOOKS: None}),
    "a guard matches less": ({HOOKS: hooks()}, {HOOKS: hooks(matcher="nothing")}),
    "a guard's script": ({HOOKS: hooks(), "tools/guard.sh": "exit 2"}, {"tools/guard.sh": ""}),
    "a file that the guard reads": (
        {HOOKS: hooks(), "tools/guard.sh": ". lib/list.sh", "tools/lib/list.sh": "a"},
        {"tools/lib/list.sh": ""},
    ),
    "hooks go off": ({HOOKS: hooks()}, {CONFIG: AUTO + "features.hooks = false"}),
    "a hook changes": ({HOOKS: hooks("Stop")}, {HOOKS: hooks("Stop", command="./a")}),
    "a sub-agent's role": ({}, {".codex/agents/a.toml": FULL}),
    "a need goes": ({NEEDS: DENIED + EDITS}, {NEEDS: EDITS}),
    "a need skips Windows": ({NEEDS: DENIED}, {NEEDS: DENIED + "windows = false"}),
    "a need asks for more": ({NEEDS: EDITS}, {NEEDS: EDITS + DENIED.replace("deny", "allow")}),
    "the needs break": ({NEEDS: DENIED}, {NEEDS: "[[needs"}),
    "a config that is not UTF-8": ({}, {CONFIG: FULL.encode("utf-16")}),
}
NO_LOOSER = {
    "other files": ({}, {"README.md": "a", ".codex/README.md": "a", "config.toml": FULL}),
    "an example": ({}, {".codex/config.toml.example": FULL}),
    "a script beside the guard": ({HOOKS: hooks(), "tools/guard.sh": "a"}, {"tools/build.sh": "a"}),
    "a link beside a broken fixture": (
        {"tests/.codex/config.toml": "a = "},
        {"b.md": Link("a.md")},
    ),
    "skills that stay elsewhere": ({".codex/skills": Link("../../skills")}, {"README.md": "a"}),
    "a hook goes with its script": (
        {HOOKS: hooks("Stop", command=".codex/bell.sh"), ".codex/bell.sh": "a"},
        {HOOKS: None, ".codex/bell.sh": None},
    ),
    "no settings at all": ({CONFIG: None}, {"README.md": "a"}),
    "a Windows editor": ({}, {CONFIG: "\ufeff# 設定\r\n" + AUTO.replace("\n", "\r\n")}),
    "the model": setting('model = "a"\nmodel_reasoning_effort = "high"\ntui.theme = "a"'),
    "a switch becomes a table": (
        {CONFIG: PROXY},
        {CONFIG: PROXY.replace("network_proxy", "network_proxy.enabled")},
    ),
    "a stricter package": ({}, {NESTED: 'sandbox_mode = "read-only"'}),
    "a denial": ({}, {CONFIG: HIDING}),
    "a denied pattern": setting('filesystem.":workspace_roots"."**/.env" = "deny"', HIDING),
    "a host goes": (
        {CONFIG: PROXY + 'network.domains = { "a.test" = "allow", "b.test" = "allow" }'},
        {CONFIG: PROXY + 'network.domains = { "b.test" = "allow" }'},
    ),
    "a list of hosts": (
        {CONFIG: PROFILE + "network.enabled = true"},
        {CONFIG: PROXY + 'network.domains."a.test" = "allow"'},
    ),
    "the end of full access": ({CONFIG: FULL}, {CONFIG: AUTO}),
    "no prompts": setting('approval_policy = "never"'),
    "no search": setting('web_search = "disabled"\nfeatures.apps = false'),
    "fewer variables": setting('shell_environment_policy = { inherit = "core", exclude = ["A"] }'),
    "a forbidding rule": ({}, {RULES: FORBIDDEN}),
    "rules move": ({RULES: FORBIDDEN}, {RULES: None, ".codex/rules/b.rules": FORBIDDEN}),
    "a server goes": dropped(SERVER),
    "a server has fewer tools": setting('enabled_tools = ["a"]\ntool_timeout_sec = 9', SERVER),
    "a notifying hook goes": ({HOOKS: hooks("Stop")}, {HOOKS: None}),
    "more needs": ({NEEDS: DENIED}, {NEEDS: EDITS + DENIED + 'label = "a"'}),
    "settings that are not covered, and stay": (
        {CONFIG: 'model_catalog_json = "a"'},
        {"README.md": "a"},
    ),
}


@pytest.mark.parametrize("name", LOOSER)
def test_a_change_that_may_allow_more_fails(pull_request, name):
    code, output = pull_request(*LOOSER[name], "--format", "sarif")
    assert code == 1
    results = json.loads(output)["runs"][0]["results"]
    places = {
        unquote(r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) for r in results
    }
    base, changes = LOOSER[name]
    assert places and all(place in {CONFIG, *base, *changes} or "web/" in place for place in places)


@pytest.mark.parametrize("name", NO_LOOSER)
def test_a_harmless_or_tighter_change_passes(pull_request, name):
    code, output = pull_request(*NO_LOOSER[name])
    assert code == 0, output


@pytest.mark.parametrize("name", ["a package's own config", "rules become a link", "a need goes"])
def test_without_a_folder_the_whole_repository_counts_too(pull_request, home, name):
    pull_request(*LOOSER[name])
    assert home.run("audit", "--against", "HEAD^")[0] == 1
    assert home.run("audit", "--against", "HEAD")[0] == 0


def test_a_line_is_told_once_and_another_platform_is_named(pull_request):
    base, changes = LOOSER["a socket, for macOS"]
    _, output = pull_request(base | {NESTED: "# Nothing."}, changes)
    assert output.count("[open-sockets]") == output.count("on macOS.") == 1


def test_the_first_commit_is_compared_with_nothing(home):
    git("init", "-q")
    assert home.run("audit", ".", "--against", "HEAD")[0] == 0
    home.write(f"app/{NESTED}", FULL)
    assert home.run("audit", ".", "--against", "HEAD")[0] == 1
    assert home.run("audit", ".", "--against", "main")[0] == 2


def test_a_guard_that_can_no_longer_start_is_a_change(pull_request, home):
    Path(home.write("app/tools/guard.sh", "exit 2")).chmod(0o755)
    pull_request({HOOKS: hooks(command="tools/guard.sh")}, {})
    Path("tools/guard.sh").chmod(0o644)
    assert home.run("audit", ".", "--against", "HEAD")[0] == 1


def test_a_folder_of_a_users_files_is_compared_too(pull_request, home):
    pull_request({"team/config.toml": FULL, "team/rules/a.rules": FORBIDDEN}, {})
    assert home.run("audit", "team", "--against", "HEAD")[0] == 0
    Path("team/rules/a.rules").unlink()
    assert home.run("audit", "team", "--against", "HEAD")[0] == 1


def test_git_starts_no_program_of_the_repositorys(pull_request, home):
    pull_request({}, {})
    git("config", "core.fsmonitor", "touch ran;")
    assert home.run("audit", ".", "--against", "HEAD")[0] == 0
    assert not Path("ran").exists()


def test_the_manuals_workflow_and_hook_compare_the_whole_repository():
    for page in PROJECT.glob("docs/*/reference/command-line.md"):
        [command] = re.findall(r"run: (codex-guide audit .*)", page.read_text("utf-8"))
        assert command.startswith("codex-guide audit . --against HEAD^ ")
    listed = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    [hook] = [each for each in listed if each["entry"] == "codex-guide audit . --against HEAD"]
    assert hook["always_run"] and not hook["pass_filenames"]


@pytest.mark.parametrize(
    "words",
    [
        ["test", "--recipe", "secrets"],
        ["audit", "--release", "0.133.0"],
        ["audit", "-c", 'sandbox_mode="danger-full-access"'],
        ["check", "-c", "sandbox_mod=1"],
        ["audit", "../.codex"],
    ],
)
def test_each_sarif_result_has_a_place_in_the_repository(home, monkeypatch, words):
    home.write(f"app/{CONFIG}", FULL)
    home.write(CONFIG, "sandbox_workspace_write.writable_roots = ['~']\n" + AUTO)
    monkeypatch.chdir(Path(home.write("app/src/a", "")).parent)
    results = json.loads(home.run(*words, "--format", "sarif")[1])["runs"][0]["results"]
    places = [r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in results]
    assert set(places) == {CONFIG}


COMMITTING = PROFILE + '[permissions.p.filesystem.":workspace_roots"]\n".git" = "write"\n'
ACCEPT = '[[accept]]\ncode = "writable-git"\nsubject = ".git"\nreason = "We review."\n'


@pytest.mark.parametrize(
    ("base", "changes", "code"),
    [
        ({NEEDS: ACCEPT}, {CONFIG: COMMITTING}, 0),
        ({NEEDS: ACCEPT}, {NEEDS: ACCEPT.replace("We review.", "We still review.")}, 0),
        ({NEEDS: ACCEPT}, {NEEDS: None}, 0),
        ({NEEDS: ACCEPT}, {CONFIG: COMMITTING + '".codex" = "write"\n'}, 1),
        ({NEEDS: ACCEPT}, {NEEDS: ACCEPT * 2}, 1),
        ({NEEDS: ACCEPT}, {NESTED: COMMITTING}, 1),
        ({}, {NEEDS: ACCEPT, CONFIG: COMMITTING}, 1),
        ({}, {NEEDS: ACCEPT}, 1),
        ({NEEDS: 'recipes = ["edit", "secrets"]'}, {NEEDS: 'recipes = ["edit"]'}, 1),
        ({NEEDS: EDITS}, {NEEDS: f'recipes = ["host=a.test"]\n{EDITS}'}, 1),
        ({NEEDS: f'platforms = ["linux", "macos"]\n{EDITS}'}, {NEEDS: EDITS}, 1),
    ],
)
def test_an_earlier_acceptance_passes_its_finding_and_a_new_one_is_a_change(
    pull_request, base, changes, code
):
    result = pull_request(base, changes)
    assert result[0] == code, result[1]
