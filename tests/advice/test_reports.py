"""Public reports whose cause lies in a config or a rule. Numbers are issues of openai/codex."""

import pytest

from advice.machines import (
    FULL,
    NEVER,
    PATHS,
    PROFILE,
    REVIEW,
    TABLE,
    WRITE,
    check_scenario,
    rule,
    scenario,
    startup,
)
from codex_guide.advice.actions import blind_spots, explain_action
from codex_guide.model.scenario import Action


def run(command, **keys):
    return Action("run", command=command, **keys)


def steps(machine, action, **keys):
    verdict = explain_action(machine, action, **keys).verdict
    return verdict.word, [reason.code for reason in verdict.reasons]


CHECKED = {
    "3454-keys-below-a-table": (
        scenario(TABLE + "network_access = true\n" + WRITE + NEVER),
        "misplaced-key",
    ),
    "40339-profile-ignores-the-table": (
        scenario(PROFILE + TABLE + "network_access = true"),
        "dead-table",
    ),
    "33351-domains-without-proxy": (
        scenario(PROFILE + '[permissions.p.network]\nenabled = true\ndomains.a = "allow"'),
        "domains-without-proxy",
    ),
    "22179-both-systems": (
        scenario(WRITE + PATHS + '":workspace_roots"."**/.env" = "none"'),
        "ignored-sandbox-mode",
    ),
    "41068-prompt-under-never": (
        scenario(FULL + NEVER, rules=rule("prompt", "git")),
        "prompt-never-shown",
    ),
    "CodexPlusPlus-564-provider": (
        scenario(REVIEW + 'model_provider = "deepseek"\nmodel_providers.deepseek.name = "a"'),
        "reviewer-provider",
    ),
    "45756-strictest-wins": (
        scenario(rules=rule("prompt", "tool") + rule("allow", "tool", "fmt")),
        "shadowed-rule",
    ),
    "38318-denial-keeps-the-sandbox": (
        scenario(PATHS + '"~/.ssh" = "deny"', rules=rule("allow", "gh")),
        "allow-stays-sandboxed",
    ),
    "11603-failing-example": (
        scenario(rules='prefix_rule(["tmux capture-pane"], match = ["tmux capture-pane -p"])'),
        "broken-rules",
    ),
    "11603-without-example": (scenario(rules=rule("allow", "tmux capture-pane")), "dead-rule"),
    "36448-profile-beats-mode": (
        scenario('sandbox_mode = "read-only"\ndefault_permissions = ":workspace"'),
        "ignored-sandbox-mode",
    ),
    "10389-untrusted": (scenario(project=WRITE), "untrusted-project"),
    "jetbrains-cc-gui-1702-passed-by-a-plugin": (
        scenario(args="-c approval_policy=untrusted"),
        "retired-untrusted",
    ),
    "ollama-16365-legacy-profile": (scenario('profile = "x"\n[profiles.x]'), "retired-profile"),
}


@pytest.mark.parametrize("report", CHECKED)
def test_check_names_the_cause_first(report):
    machine, code = CHECKED[report]
    assert check_scenario(machine)[0].code == code


EXPLAINED = {
    "cindy-2556-curl-just-fails": (
        WRITE,
        run("curl https://a.com"),
        "runs-sandboxed.fails",
        "network.off",
    ),
    "Ivy-Tendril-1494-port": (WRITE, Action("listen"), "fails-may-ask", "network.off"),
    "7071-commit": (WRITE, run("git commit -m x"), "runs-sandboxed.fails", "path.protected"),
    "uv-16820-cache": (
        WRITE,
        run("uv run a", writes=("~/.cache/uv/a",)),
        "fails-may-ask",
        "path.outside",
    ),
    "5237-reads-above": ("", Action("read", "../other/a"), "allowed", "path.readable"),
    "45952-edit-unasked": (WRITE, Action("write", "a", via="patch"), "allowed", "path.writable"),
    "24325-review-edits": ("", Action("write", "a", via="patch"), "asks-user", "path.outside"),
    "42139-never-refuses": (FULL + NEVER, run("make", escalate=True), "refused", "approval.never"),
}


@pytest.mark.parametrize("report", EXPLAINED)
def test_explain_names_the_cause(report):
    config, action, summary, cause = EXPLAINED[report]
    said, causes = steps(startup(config), action)
    assert said == summary
    assert cause in causes


def test_27418_a_worktree_keeps_its_git_folder_read_only():
    files = {".git": "gitdir: /srv/.git/worktrees/app\n", "/srv/.git/worktrees/app/": ""}
    machine = startup(PATHS + '"/srv/.git" = "write"', files=files, git=False)
    word, causes = steps(machine, run("git add ."))
    assert word == "runs-sandboxed.fails" and "path.protected" in causes


def test_45403_a_forced_delete_is_refused_under_full_access():
    machine = startup(FULL + NEVER, platform="windows")
    summary, causes = steps(machine, run("Remove-Item -Recurse -Force build"))
    assert (summary, causes[-2:]) == ("refused", ["command.forced-delete", "approval.never"])


def test_24135_and_13373_are_among_the_blind_spots():
    machine = startup('[mcp_servers.a]\ncommand = "a"', client="exec")
    assert {"scope.mcp.never", "scope.layers"} <= {spot.key for spot in blind_spots(machine)}


@pytest.mark.parametrize(
    ("script", "kind", "text"),
    [("swift test > log 2>&1", "redirect", ">"), ("CI=1 swift test", "assignment", "CI=")],
)
def test_44576_points_at_what_broke_the_match(script, kind, text):
    machine = startup(WRITE, rules=rule("allow", "swift", "test"))
    obstacle = explain_action(machine, run(script)).obstacle
    assert obstacle.kind == kind
    assert script[obstacle.start : obstacle.end].startswith(text)


def test_37405_shows_the_segment_without_a_rule():
    machine = startup(WRITE, rules=rule("allow", "gh", "auth", "status"))
    _, verdict, _, segments, *_ = explain_action(machine, run("git diff && gh auth status"))
    assert [(s.text, s.rule and s.rule.decision) for s in segments] == [
        *[("git diff", None), ("gh auth status", "allow")]
    ]
    assert "rule.not-every-segment" in [reason.code for reason in verdict.reasons]
