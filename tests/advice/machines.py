"""Small machines for the tests, and one that shows each kind of finding."""

from pathlib import Path

from codex_guide.advice.check.check import check_setup
from codex_guide.model.scenario import Action, Scenario, Setup
from codex_guide.workspace.sources import exactly

PLACES = {
    "config": "~/.codex/config.toml",
    "rules": "~/.codex/rules/default.rules",
    "project": ".codex/config.toml",
    "requirements": "/etc/codex/requirements.toml",
}
WRITE = 'sandbox_mode = "workspace-write"\n'
FULL = 'sandbox_mode = "danger-full-access"\n'
NEVER = 'approval_policy = "never"\n'
TABLE = "[sandbox_workspace_write]\n"
ONLINE = WRITE + TABLE + "network_access = true\n"
PROXY = "[features.network_proxy]\nenabled = true\n"
FILTERED = ONLINE + PROXY + "[features.network_proxy.domains]\n"
TRUSTED = '[projects."/home/dev/app"]\ntrust_level = "trusted"\n'
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
PATHS = PROFILE + "[permissions.p.filesystem]\n"
SOCKETS = '[features.network_proxy.unix_sockets]\n"/srv/a.sock" = "allow"\n'
REVIEW = 'approvals_reviewer = "auto_review"\n'


def rule(decision, *pattern):
    return f"prefix_rule(pattern = {list(pattern)!r}, decision = {decision!r})\n"


def scenario(config="", *, files=(), args="", **keys):
    texts = {PLACES[name]: keys.pop(name) for name in PLACES if name in keys}
    texts = {PLACES["config"]: config, **texts, **dict(files)}
    return Scenario(Action("listen"), Setup(files=texts, args=tuple(args.split()), **keys))


def startup(config="", **keys):
    return exactly(scenario(config, **keys).setup).start()


def check_scenario(scenario):
    return check_setup(scenario.setup.ready_for(scenario.action))


def findings(config="", **keys):
    return check_scenario(scenario(config, **keys))


def spots(config="", **keys):
    """Each finding's code and line."""
    return [(f.code, f.location.line if f.location else None) for f in findings(config, **keys)]


def refuse_to_open(path, monkeypatch):
    # Permissions do not stop root, which runs the tests in containers.
    def opener(self, *args, **keys):
        if self == path:
            raise PermissionError(13, "Permission denied")
        return original(self, *args, **keys)

    path.touch()
    original = Path.open
    monkeypatch.setattr(Path, "open", opener)


# The code, its line, and a machine with that finding and no other.
SAMPLES = [
    ("toml-syntax", 2, scenario(WRITE + "approval_policy = never")),
    ("wide-punctuation", 1, scenario("sandbox_mode = “read-only”")),
    ("wide-punctuation", 1, scenario('sandbox_mode ＝ "read-only"')),
    ("bad-escape", 3, scenario(WRITE + TABLE + 'writable_roots = ["C:\\Users\\me"]')),
    ("duplicate-key", 2, scenario(WRITE + WRITE)),
    ("wrong-value", 1, scenario('approval_policy = "auto"')),
    ("wrong-value", 1, scenario("approval_policy = { granular = {} }\n", args="-a never")),
    ("rejected-key", 1, scenario("colour = 1", args="--strict-config")),
    ("retired-untrusted", 1, scenario('approval_policy = "untrusted"')),
    ("retired-profile", 1, scenario('profile = "fast"')),
    ("retired-flag", 0, scenario(args="--full-auto")),
    ("invalid-flag", 0, scenario(args="-a untrusted")),
    ("invalid-profile", 5, scenario(PATHS + '".env" = "deny"')),
    ("invalid-domain", 7, scenario(FILTERED + '"https://example.com" = "allow"')),
    ("invalid-requirements", 1, scenario(requirements="allowed_approval_policies = []")),
    ("broken-rules", 2, scenario(rules=rule("allow", "ls") + rule("deny", "rm"))),
    ("broken-rules", 1, scenario(rules="prefix_rule(pattern = [“rm”])")),
    ("broken-rules", 1, scenario(rules="\ufeff" + rule("allow", "ls"))),
    ("broken-sandbox", 1, scenario('default_permissions = "p"\n[permissions.p]')),
    ("not-checked", 0, scenario("#" * 1_000_001)),
    ("misplaced-key", 1, scenario("network_access = true")),
    ("misplaced-key", 3, scenario('[mcp_servers.a]\ncommand = "a"\n' + NEVER)),
    ("misplaced-key", 4, scenario('[mcp_servers.a]\ncommand = "a"\n[mcp_servers.a.env]\n' + WRITE)),
    ("misplaced-key", 2, scenario("[tools]\nnetwork_access = true")),
    ("misplaced-key", 3, scenario("[[skills.config]]\nenabled = true\n" + NEVER)),
    ("misplaced-key", 2, scenario("[agent]\n" + NEVER)),
    ("misplaced-key", 3, scenario(WRITE + TABLE + 'model = "m"')),
    ("misspelt-key", 1, scenario('sandbox-mode = "read-only"')),
    ("misspelt-key", 3, scenario(WRITE + TABLE + "network_acess = true")),
    ("misspelt-key", 2, scenario("[features]\nnetwork_proxi = true")),
    ("invented-key", 1, scenario('ask_for_approval = "never"')),
    ("invented-key", 1, scenario('sandbox = "read-only"')),
    ("invented-key", 1, scenario('[execpolicy]\nfile = "a"')),
    ("invented-key", 1, scenario("disable_sandbox = true")),
    ("invented-key", 4, scenario(PROFILE + "network_access = true")),
    ("wrong-file", 1, scenario('allowed_sandbox_modes = ["read-only"]')),
    ("masked-mistake", 1, scenario('sandbox_mode = "x"', args="-c sandbox_mode=read-only")),
    ("retired-profile-table", 1, scenario("[profiles.fast]\n" + NEVER)),
    ("mangled-path", 3, scenario(WRITE + TABLE + 'writable_roots = ["C:\\temp"]')),
    ("literal-path", 3, scenario(WRITE + TABLE + 'writable_roots = ["$HOME/lib"]')),
    ("literal-path", 3, scenario(WRITE + TABLE + 'writable_roots = ["/srv/*/app"]')),
    ("relative-path", 3, scenario(WRITE + TABLE + 'writable_roots = ["."]')),
    ("relative-path", 2, scenario(requirements='[permissions.filesystem]\ndeny_read = [".env"]')),
    ("unknown-special-path", 5, scenario(PATHS + '":home" = "read"')),
    ("dead-trust-entry", 1, scenario('[projects."~/app"]\ntrust_level = "trusted"')),
    ("untrusted-project", 0, scenario(project=WRITE)),
    ("untrusted-project", 0, scenario(TRUSTED.replace("/app", ""), project=WRITE)),
    ("ignored-file", 0, scenario(files={"~/.codex/requirements.toml": ""})),
    ("ignored-file", 0, scenario(files={"~/.codex/default.rules": ""})),
    ("ignored-file", 0, scenario(files={"~/a": ""}, links={PLACES["rules"]: "~/a"})),
    ("dead-table", 2, scenario(FULL + TABLE + "network_access = false")),
    ("dead-table", 4, scenario(PROFILE + TABLE + "network_access = true")),
    ("ignored-sandbox-mode", 1, scenario('sandbox_mode = "read-only"\n' + PROFILE)),
    ("ignored-profile", 2, scenario(WRITE + "[permissions.p]")),
    ("ignored-profile", 1, scenario(PROFILE + TRUSTED, project=WRITE)),
    ("unselected-profile", 4, scenario(PROFILE + '[permissions.q]\nfilesystem."/srv" = "deny"')),
    ("idle-profile", 4, scenario(PROFILE + "[permissions.q]")),
    ("missed-example", 1, scenario(rules="prefix_rule(['a'], 'prompt', match = ['a *'])")),
    ("no-windows-sandbox", 1, scenario(WRITE, platform="windows")),
    ("domains-without-proxy", 2, scenario('[features.network_proxy]\ndomains.a = "allow"')),
    ("proxy-without-network", 3, scenario(WRITE + PROXY)),
    ("proxy-without-sandbox", 3, scenario(FULL + PROXY)),
    ("dead-domain", 7, scenario(FILTERED + '"a.b.com" = "allow"\n"*.b.com" = "deny"')),
    ("dead-domain", 7, scenario(FILTERED + '".b.com" = "allow"')),
    ("idle-reviewer", 1, scenario(REVIEW + NEVER)),
    ("shadowed-rule", 1, scenario(rules=rule("allow", "a", "b") + rule("prompt", "a"))),
    ("dead-rule", 1, scenario(rules=rule("allow", "tmux capture-pane"))),
    ("dead-rule", 1, scenario(rules=rule("allow", "git", "push origin"))),
    ("dead-rule", 1, scenario(rules=rule("forbidden", "rm", "-r", "*"))),
    ("dead-rule", 1, scenario(rules=rule("forbidden", "rm", "-r", "~/"))),
    ("bypassed-rule", 1, scenario(rules=rule("prompt", "a", "b", "-f") + rule("allow", "a", "b"))),
    ("idle-sockets", 9, scenario(FILTERED + 'a = "allow"\n' + SOCKETS)),
    ("prompt-never-shown", 1, scenario(NEVER, rules=rule("prompt", "git"))),
    ("overruled", 1, scenario(FULL, requirements='allowed_sandbox_modes = ["read-only"]')),
    ("empty-requirements", 1, scenario(requirements="[limits]\nmax = 1")),
    ("ignored-in-project", 1, scenario(TRUSTED, project='notify = ["a"]')),
    ("old-spelling", 1, scenario('approval_policy = "on-failure"')),
    ("old-spelling", 5, scenario(PATHS + '"~/.ssh/**" = "none"')),
    ("old-spelling", 5, scenario(PATHS + '":project_roots" = "write"')),
    ("idle-table", 1, scenario(TABLE + "network_access = true")),
    ("no-safeguards", 1, scenario(FULL + NEVER)),
    ("writable-git-hooks", 3, scenario(WRITE + TABLE + 'writable_roots = ["~/app/.git"]')),
    ("open-network", 3, scenario(ONLINE)),
    ("open-network", 7, scenario(FILTERED + '"*" = "allow"')),
    ("empty-allowlist", 5, scenario(ONLINE + PROXY)),
    ("domain-port", 7, scenario(FILTERED + '"b.com:443" = "allow"')),
    ("reviewer-provider", 1, scenario(REVIEW + 'model_provider = "ollama"')),
    ("rule-gap", 1, scenario(rules=rule("forbidden", "git", "push"))),
    ("rule-gap", 1, scenario(rules=rule("forbidden", "rm", "-rf"))),
    ("whole-script-rule", 1, scenario(rules=rule("allow", "/bin/zsh", "-lc", "make > log"))),
    ("deleted-rule", 1, scenario(rules='prefix_rule(pattern=["git"], decision="allow")')),
    ("broad-allow-rule", 1, scenario(rules=rule("allow", "python3"))),
    ("allow-stays-sandboxed", 1, scenario(PATHS + '"~/.ssh" = "deny"', rules=rule("allow", "gh"))),
]
