"""The claims prove each kind once. These are its other spellings, and what must stay clean."""

import json

import pytest

from codex_guide.advice.audit.audit import audit
from codex_guide.advice.audit.ways import WAY_KINDS
from codex_guide.model.scenario import PLATFORMS, Setup
from codex_guide.report.catalogs import load_wording
from codex_guide.workspace.sources import exactly, pasted

AUTO = 'sandbox_mode = "workspace-write"\nwindows.sandbox = "elevated"\n'
ONLINE = AUTO + "sandbox_workspace_write.network_access = true\n"
PROXY = ONLINE + "features.network_proxy.enabled = true\n"
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
RULES = "~/.codex/rules/a.rules"
PROJECT = ".codex/config.toml"
SETS_A_VARIABLE = 'shell_environment_policy.set.BASH_ENV = "./a"'
WORDS = load_wording("en")


def ways(config, files=None, source=exactly, **keys):
    files = {"~/.codex/config.toml": config, **(files or {})}
    found = audit(source(Setup(files=files, **keys)).start()).ways
    for way in found:
        assert all(str(WORDS.message(m)) for m in (way.title, way.fix, *way.steps))
    return found


def codes(*words, **keys):
    return {way.code for way in ways(*words, **keys)}


def root(path):
    return AUTO + f"sandbox_workspace_write.writable_roots = ['{path}']\n"


def rule(words, decision="allow"):
    """Pinned to its real path, so that only the command itself is judged."""
    text = f"prefix_rule(pattern={json.dumps(words)}, decision='{decision}')\n"
    if "/" not in words[0]:
        text += f"host_executable(name='{words[0]}', paths=['/usr/bin/{words[0]}'])"
    return {RULES: text}


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("config", ["", AUTO, 'sandbox_mode = "read-only"', root("~/notes"), PROXY])
def test_plain_setups_are_clean(config, platform):
    assert ways(config, {"~/notes/": ""}, source=pasted, platform=platform) == []


@pytest.mark.parametrize(
    ("command", "code"),
    [
        *((c, "allowed-runs-code") for c in ("npm test", "make", "cargo build", "pytest", "find")),
        *((c, "allowed-runs-code") for c in ("sed -n", "awk", "git rebase", "git", "docker")),
        *((c, "allowed-runs-code") for c in ("./run", "bash x.sh", "python3.12 -m a", "env", "sh")),
        *((c, "allowed-runs-code") for c in ("timeout 9 make", "/tmp/a", "/usr/bin/npm ci")),
        *((c, "allowed-runs-code") for c in ("printf", "test", "test --help")),
        *((c, "allowed-writes-anywhere") for c in ("cp", "tee", "git diff", "curl", "env A=1 mv")),
        *((c, "not-checked") for c in ("frobnicate", "git status", "sh /opt/x.sh", "npm view")),
        *((c, None) for c in ("ls", "cat", "grep -r", "node --version", "env ls")),
    ],
)
def test_an_allowed_command_is_judged_by_what_it_can_be_made_to_do(command, code):
    assert codes(AUTO, rule(command.split())) == {code} - {None}


def test_an_allow_rule_without_a_path_covers_the_agents_own_file():
    [found] = ways(AUTO, {RULES: 'prefix_rule(pattern=[["ls", "pwd"]])'})
    assert (found.code, found.location.line) == ("allowed-lookalike", 1)


def test_an_allow_rule_opens_nothing_if_a_stricter_rule_or_a_denial_holds_it():
    stricter = {"~/.codex/rules/b.rules": 'prefix_rule(pattern=["npm"], decision="prompt")'}
    assert "allowed-runs-code" not in codes(AUTO, rule(["npm", "test"]) | stricter)
    assert codes(PROFILE + 'filesystem."~/.ssh" = "deny"', rule(["make"])) == set()


@pytest.mark.parametrize(
    ("config", "keys", "code"),
    [
        (root("~/.config"), {}, "writable-startup"),
        (root("~/.config/fish/conf.d"), {}, "writable-startup"),
        (root("~/Library"), {"platform": "macos"}, "writable-startup"),
        (root("~/Documents"), {"platform": "windows"}, "writable-startup"),
        (AUTO, {"links": {"~/.zshrc": "~/app/zshrc"}}, "writable-startup"),
        (AUTO, {"cwd": "~"}, "writable-startup"),
        (AUTO, {"env": {"TMPDIR": "/home/dev"}}, "writable-startup"),
        (AUTO, {"args": ("--add-dir", "/home/dev/.ssh")}, "writable-ssh"),
        (root("~/.cargo"), {}, "writable-path"),
        (root("/srv"), {"env": {"PATH": "/usr/bin:/srv/tools"}}, "writable-path"),
        (root("/home"), {}, "writable-codex"),
        (PROFILE + 'filesystem."~/app/.codex" = "write"', {}, "writable-codex"),
        (PROFILE + 'filesystem."~/app/.git/hooks" = "write"', {}, "writable-git"),
        (AUTO, {"files": {".git/config": "[core]\n\thooksPath = .husky/_\n"}}, "writable-git"),
        (root("~/code"), {"files": {"~/code/other/.git/HEAD": ""}}, "writable-git"),
        (root("~/code"), {"files": {"~/code/a/b/c/.git/HEAD": ""}}, "writable-git"),
        (AUTO, {"files": {"vendor/lib/.git": "gitdir: ../../.git/modules/lib"}}, "writable-git"),
        *((root(f"~/{name}"), {}, "not-checked") for name in (".gradle", ".config/nvim", ".aws")),
        (root("~/.claude"), {}, "not-checked"),
        (root("~/AppData/Roaming/Code"), {"platform": "windows"}, "not-checked"),
        (root("~/Library/Application Support"), {"platform": "macos"}, "not-checked"),
        (ONLINE, {"files": {"~/.npmrc": "//a.test/:_authToken=abc"}}, "secret-and-route"),
        (ONLINE, {"files": {"apps/web/.env": ""}}, "secret-and-route"),
        ('default_permissions = ":danger-full-access"', {}, "full-access"),
        ("", {"args": ("--yolo",)}, "full-access"),
        (AUTO + 'notify = ["python3", "tools/done.py"]', {}, "editable-program"),
        (AUTO + 'notify = ["sh", "-c", "cd . && ./done"]', {}, "editable-program"),
        (AUTO + 'mcp_servers.a.command = "/tmp/a"', {}, "editable-program"),
        ("projects.'/Users/a'.trust_level = 'trusted'", {}, "trusted-home"),
        (
            PROXY + "features.network_proxy.dangerously_allow_all_unix_sockets = true",
            {},
            "open-sockets",
        ),
        (ONLINE, {"files": {"~/.ssh/id_rsa": ""}}, "secret-and-route"),
        (AUTO, {"files": rule(["rm"], "forbidden")}, "rule-bypassed"),
        (AUTO, {"files": {RULES: "prefix_rule("}}, "not-checked"),
        ("sandbox_mode = ", {}, "not-checked"),
        (AUTO, {"args": ("-p", "mistyped")}, "not-checked"),
        (AUTO, {"files": {"~/.codex/hooks.json": '{"hooks": {"Stop": 1}}'}}, "not-checked"),
        (AUTO, {"files": {".codex/hooks.json": "[" * 100_000}}, "not-checked"),
        (AUTO, {"files": {PROJECT: 'mcp_servers.a.url = "https://a.test"'}}, "not-checked"),
        (AUTO, {"files": {PROJECT: SETS_A_VARIABLE, **rule(["ls"])}}, "not-checked"),
    ],
)
def test_a_way_is_found_however_it_was_opened(config, keys, code):
    assert code in codes(config, **keys)


@pytest.mark.parametrize(
    ("config", "files"),
    [
        (root("~/.codex/memories"), {}),
        (root("~/.npm"), {}),
        (root("~/.cache/uv"), {}),
        (
            PROXY + "features.network_proxy.domains.'a.test' = 'allow'",
            {"~/.npmrc": "//a.test/:_authToken=${TOKEN}", "web/.env.example": ""},
        ),
        (AUTO + 'notify = ["python3", "/opt/done.py"]', {}),
        (AUTO + 'mcp_servers.a = { command = "npx", args = ["a"], cwd = "/srv" }', {}),
        (AUTO + 'mcp_servers.a = { command = "./a", enabled = false }', {}),
        (AUTO + "[projects.'/home/dev/app']\ntrust_level = 'trusted'", {}),
        (
            AUTO + "model_providers.a = { name = 'a', experimental_bearer_token = 'x' }",
            {".env": ""},
        ),
        (AUTO, rule(["git", "push"], "prompt")),
    ],
)
def test_a_harmless_neighbour_is_clean(config, files):
    assert codes(config, files) == set()


def test_a_hidden_secret_has_no_route():
    config = "features.network_proxy = true\n" + PROFILE
    config += 'network = { enabled = true, domains = { "a.test" = "allow" } }\n'
    assert codes(config, {".env": ""}) == {"secret-and-route"}
    assert codes(config + 'filesystem."~/app/.env" = "deny"', {".env": ""}) == set()


def test_an_untrusted_project_is_audited_as_if_it_were_trusted():
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}]}]}}
    files = {".codex/config.toml": root("~/.ssh"), ".codex/hooks.json": json.dumps(hooks)}
    found = audit(exactly(Setup(files=files)).start())
    assert [way.code for way in found.ways] == ["project-program", "writable-ssh"]
    assert found.assumed_trust == ["/home/dev/app"]


@pytest.mark.parametrize(
    ("requirements", "closed"),
    [
        ('allowed_sandbox_modes = ["read-only", "workspace-write"]', {"full-access"}),
        ('allowed_sandbox_modes = ["read-only"]', {"full-access", "home"}),
        ("allow_managed_hooks_only = true", {"hook"}),
        ("mcp_servers = {}", {"mcp"}),
        ('mcp_servers.a.identity.command = "npx"', set()),
        (
            "experimental_network = { enabled = true, managed_allowed_domains_only = true }",
            {"network"},
        ),
    ],
)
def test_requirements_are_tried_as_a_user_would(requirements, closed):
    found = ways("", {"/etc/codex/requirements.toml": requirements}, source=pasted)
    still_open = {way.cause.key.removeprefix("step.may.") for way in found}
    assert {"full-access", "home", "network", "rule", "mcp", "hook"} - still_open == closed


def test_every_kind_has_a_title():
    assert all(f"way.{code}.title" in WORDS.messages for code in WAY_KINDS)
