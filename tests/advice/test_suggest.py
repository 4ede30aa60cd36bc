"""The least change that meets some needs, or the fewest of them that conflict."""

from itertools import combinations

import pytest
import tomli
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from advice.machines import (
    FILTERED,
    FULL,
    NEVER,
    ONLINE,
    PATHS,
    PROFILE,
    REVIEW,
    TABLE,
    TRUSTED,
    WRITE,
    rule,
)
from advice.needing import machine, need
from codex_guide.advice.changes import change
from codex_guide.advice.check.check import find_all
from codex_guide.advice.needs.judge import judge_all
from codex_guide.advice.needs.recipes import recipe_needs
from codex_guide.advice.suggest.suggest import side_effects, suggest
from codex_guide.model.scenario import PLATFORMS, Setup
from codex_guide.workspace.sources import shared, trusted
from maintainer_tools.recipes import RECIPES, suggestion

COMMIT = need("run git commit -m x", "allow")
HIDE = need("read .env", "deny")
PRIVATE = need("connect npm.corp", "allow", hosts={"npm.corp": "private"})
SSH = need("run git push git@github.com:a/b.git", "allow", escalate=True, answer="accept")
INHERITING = PROFILE.replace(":workspace", "q") + '[permissions.q]\nextends = ":workspace"\n'
UNELEVATED = '[windows]\nsandbox = "unelevated"\n'


def added(config, *needs, **keys):
    found = suggest(needs, machine(config, **keys))
    assert found.is_proved
    lines = (line for file in found.files for line in file.diff)
    return [line[1:] for line in lines if line[0] == "+" and line[1] != "["]


@pytest.mark.parametrize(
    ("config", "wanted", "lines"),
    [
        (WRITE, need("write a", "allow"), []),
        (WRITE, need("write ~/lib/src/a.py", "allow"), ['writable_roots = ["~/lib/src"]']),
        ('sandbox_mode = "read-only"\n', need("write a", "allow"), [WRITE.strip()]),
        (WRITE, need("patch **", "ask"), ['sandbox_mode = "read-only"']),
        (FULL, need("write ~/.bashrc", "deny"), [WRITE.strip()]),
        (ONLINE, need("connect *", "deny"), ["network_access = false"]),
        (FILTERED, need("connect https://me:pw@A.test/x", "allow"), ['"a.test" = "allow"']),
        (
            WRITE,
            need("connect a.test", "allow"),
            ["network_access = true", "enabled = true", '"a.test" = "allow"'],
        ),
        # Other hosts stay as they were.
        (
            ONLINE,
            need("connect a.test", "deny"),
            ["enabled = true", '"*" = "allow"', '"a.test" = "deny"'],
        ),
        (PROFILE, need("patch package.json", "ask"), ['"~/app/package.json" = "read"']),
        # Only `deny` takes a pattern.
        (PROFILE, need("write db/old/*.sql", "deny"), ['"~/app/db/old" = "read"']),
        (PROFILE, need("write web/[id]/a.ts", "deny"), ['"~/app/web" = "read"']),
        (WRITE + REVIEW, need("patch ~/a", "ask"), ['approvals_reviewer = "user"']),
        (
            PROFILE,
            COMMIT,
            [
                '"~/app/.git" = "write"',
                '"~/app/.git/hooks" = "read"',
                '"~/app/.git/config" = "read"',
            ],
        ),
        (
            PROFILE,
            need("run git remote add a b", "allow"),
            ['"~/app/.git" = "write"', '"~/app/.git/hooks" = "read"'],
        ),
        (
            WRITE + NEVER,
            need("run git push", "ask"),
            [
                'approval_policy = "on-request"',
                'prefix_rule(pattern = ["git", "push"], decision = "prompt")',
            ],
        ),
        # No sandbox setting spares this prompt.
        (
            WRITE,
            need("run rm -rf build", "allow"),
            [
                'prefix_rule(pattern = ["rm", "-rf", "build"], decision = "allow")',
                'host_executable(name = "rm", paths = [])',
            ],
        ),
    ],
)
def test_the_change_is_the_narrowest_in_the_form_that_the_config_has(config, wanted, lines):
    assert added(config, wanted) == lines


def test_a_worktree_gets_its_own_line():
    files = {".git/worktrees/fix/": "", "~/fix/.git": "gitdir: /home/dev/app/.git/worktrees/fix"}
    lines = added(PROFILE, need("run git commit -m x", "allow", cwd="~/fix"), files=files)
    assert '"~/app/.git/worktrees/fix" = "write"' in lines


def test_a_pattern_is_made_to_reach_the_deepest_file():
    config = PATHS + 'glob_scan_max_depth = 2\n"~/app/**/.env" = "deny"\n'
    lines = added(config, need("read **/.env", "deny"), files={"a/b/c/.env": ""})
    assert lines == ["glob_scan_max_depth = 4"]


def test_two_absent_files_in_an_absent_folder_can_be_hidden():
    found = suggest([need(f"read keys/{name}", "deny") for name in "ab"], machine(WRITE))
    assert (found.is_proved, found.folders) == (True, ["/home/dev/app/keys"])


def test_every_hook_is_closed_where_git_was_open_already():
    lines = added(PATHS + '"~/app/.git" = "write"\n', *recipe_needs(["commit"], "linux"))
    assert lines == ['"~/app/.git/hooks" = "read"', '"~/app/.git/config" = "read"']


@pytest.mark.parametrize(
    ("config", "wanted", "kept"),
    [
        (
            PATHS + '"~/d" = { "." = "read", k = "deny" }\n',
            need("write ~/d/a", "allow"),
            "read ~/d/k",
        ),
        (
            INHERITING + '[permissions.q.filesystem]\n"~/app/.git/hooks" = "deny"\n',
            COMMIT,
            "read .git/hooks/a",
        ),
        (
            INHERITING + '[permissions.q.network.domains]\n"a.test" = "deny"\n',
            need("connect a.test", "allow"),
            "connect a.test",
        ),
    ],
)
def test_no_denial_of_the_readers_is_lifted(config, wanted, kept):
    before = machine(config)
    after = suggest([wanted], before).after or before
    assert judge_all([need(kept, "deny")], after)[0].status == "met"


def test_hiding_a_file_in_an_untrusted_project_opens_nothing():
    before = machine(TRUSTED.replace('"trusted"', '"untrusted"'))
    found = suggest([HIDE], before)
    assert found.is_proved and not side_effects(found, before).openings


def test_what_opens_is_told_for_the_trust_that_the_project_has():
    before = machine(WRITE, project='sandbox_mode = "read-only"\n')
    found = suggest([need("listen", "allow")], before)
    assert "connect" in {each.action.op for each in side_effects(found, before).openings}


@pytest.mark.parametrize(
    ("path", "links", "lines"),
    [
        (".env", {".env": "~/dot/k"}, ['"~/dot/k" = "deny"']),
        ("~/.ssh/**", {"~/.ssh": "~/dot"}, ['"~/dot" = "deny"']),
        ("~/.ssh/**", {"~/.ssh/k": "~/dot/k"}, ['"~/.ssh" = "deny"', '"~/dot/k" = "deny"']),
        ("~/.ssh/**", {"~/.ssh/keys": "~/dot"}, ['"~/.ssh" = "deny"', '"~/dot" = "deny"']),
        ("**/.env", {"a/.env": "~/dot/k"}, ['"~/app/**/.env" = "deny"', '"~/dot/k" = "deny"']),
    ],
)
def test_what_lies_behind_a_link_is_hidden(path, links, lines):
    assert added(PROFILE, need(f"read {path}", "deny"), files={"~/dot/k": ""}, links=links) == lines


@pytest.mark.parametrize(
    ("workspace", "wanted", "cost"),
    [
        (machine(), HIDE, "read-only"),
        (shared(Setup(platform="linux")), HIDE, "overrides"),
        (machine(WRITE), need("patch ~/a", "deny"), "untrusted"),
    ],
)
def test_what_a_change_does_to_other_projects_and_people_is_a_cost(workspace, wanted, cost):
    assert f"cost.{cost}" in [each.key for each in suggest([wanted], workspace).costs]
    assert f"cost.{cost}" not in [each.key for each in suggest([HIDE], machine(WRITE)).costs]


@pytest.mark.parametrize("needs", [[COMMIT], [need("write a", "allow"), COMMIT]])
def test_distrust_of_a_project_is_never_undone(needs):
    before = machine(TRUSTED.replace('"trusted"', '"untrusted"'))
    found = suggest(needs, before)
    assert [each.trade_off for each in found.conflicts] == ["untrusted"]


def test_a_name_with_brackets_can_be_hidden():
    assert added(PROFILE, need("read app/[id]/s.ts", "deny")) == ['"~/app/app/?id?/s.ts" = "deny"']


def test_a_users_config_still_loads_outside_the_project_whose_profile_it_adds_to():
    before = machine(TRUSTED, project=PROFILE)
    after = suggest([HIDE], before, user_only=True).after
    assert judge_all([need("read ~/a", "allow", cwd="~/other")], after)[0].status == "met"


def test_no_denial_is_put_inside_another():
    lines = added(PROFILE, need("read ~/.ssh/id", "deny"), need("read ~/.ssh/**", "deny"))
    assert lines == ['"~/.ssh" = "deny"']


def test_the_file_that_would_override_the_others_is_changed():
    workspace = machine(WRITE + TRUSTED, project='sandbox_mode = "workspace-write"\n')
    [file] = suggest([HIDE], workspace).files
    assert file.path == "/home/dev/app/.codex/config.toml"
    assert "/home/dev" not in file.text and "~" not in file.text
    assert suggest([HIDE], workspace, user_only=True).conflicts


@pytest.mark.parametrize(
    ("workspace", "needs", "trade_off"),
    [
        (machine(WRITE), [PRIVATE, need("connect localhost", "allow")], "local"),
        (machine(WRITE), [need("read ~/.ssh/**", "deny"), SSH], "ssh"),
        (machine(WRITE), [need("listen", "allow"), need("connect *", "deny")], "listen"),
        (machine(WRITE), [need("write a", "allow"), need("write a", "deny")], "opposed"),
        (machine(WRITE + UNELEVATED, platform="windows"), [HIDE], "unelevated"),
        (
            machine(WRITE + UNELEVATED, platform="windows"),
            [need("connect a.test", "allow")],
            "unelevated",
        ),
        (
            machine(requirements='allowed_sandbox_modes = ["read-only"]\n'),
            [COMMIT],
            "administrator",
        ),
        (machine(PATHS + '"~/a" = "deny"\n'), [need("read ~/a/b", "allow")], "hidden"),
        (machine(PATHS + '"~/a" = "deny"\n'), [need("write ~/a/b/c", "allow")], "hidden"),
        (machine(WRITE, rules=rule("forbidden", "ls")), [need("run ls", "allow")], "own-line"),
        (machine(WRITE), [need("write ~/.bashrc", "allow")], "home"),
        (machine(WRITE), [need("read a", "ask")], "no-prompt"),
        (machine(WRITE), [need("run echo a > b", "ask")], "rules"),
        (machine(WRITE), [need("run rm -r a && echo done", "deny")], "rules"),
        (machine(WRITE), [need("variable API_KEY", "deny")], "other-setting"),
        (shared(Setup(platform="linux")), [need("read .env", "deny", cwd="web")], "project"),
    ],
)
def test_a_conflict_names_only_its_own_needs_and_the_trade_off(workspace, needs, trade_off):
    bystanders = [need("read README.md", "allow"), need("run git push -f", "deny")]
    found = suggest([bystanders[0], *needs, bystanders[1]], workspace)
    assert [(each.needs, each.trade_off) for each in found.conflicts] == [(needs, trade_off)]
    assert not found.files


def test_on_windows_a_denial_is_written_but_not_called_proved():
    found = suggest([HIDE], trusted(Setup(platform="windows")))
    assert tomli.loads(found.files[0].text)["windows"] == {"sandbox": "elevated"}
    assert ([each.status for each in found.results], found.is_proved) == (["unknown"], False)


PAIRS_IN_CONFLICT = {
    *(("review-edits", other) for other in ("edit", "npm", "pnpm", "pip", "uv", "cargo", "go")),
    ("dev-server", "private-host"),
    *(
        ("start-server", other)
        for other in (
            *("ask-before-pushing", "dev-server", "host", "private-host"),
            *("npm", "pnpm", "pip", "uv", "cargo", "go"),
        )
    ),
}
SOME_RECIPES = st.lists(st.sampled_from(RECIPES), min_size=1, max_size=6, unique=True)


@settings(max_examples=30)
@given(SOME_RECIPES)
def test_recipes_add_up_unless_two_of_them_are_known_to_conflict(choices):
    found, names = suggestion(choices), [choice.partition("=")[0] for choice in choices]
    clashes = [pair for pair in combinations(names, 2) if {pair, pair[::-1]} & PAIRS_IN_CONFLICT]
    assert (bool(found.conflicts), found.is_proved) == (bool(clashes), not clashes)


@pytest.mark.long
@settings(max_examples=30)
@given(SOME_RECIPES, st.sampled_from(PLATFORMS))
def test_without_any_one_line_of_a_recipe_a_need_is_broken(choices, platform):
    needs, workspace = recipe_needs(choices, platform), trusted(Setup(platform=platform))
    found = suggest(needs, workspace)
    texts = {file.path: file.text for file in found.files}
    statuses = [result.status for result in found.results]
    # A need that cannot be shown gets its lines too, and no verdict would miss those.
    assume(not any(r.status == "unknown" and r.need.expect == "allow" for r in found.results))
    for path, text in texts.items():
        for line in (line for line in text.splitlines() if line and line[0] != "["):
            if line == "network_proxy = true" and "start-server" in choices:
                # On macOS a port opens without it too, but so would every host.
                continue
            less = workspace.with_files(texts | {path: text.replace(line, "", 1)}, found.folders)
            assert [result.status for result in judge_all(needs, less)] != statuses, line


CONFIGS = (
    *(
        "",
        WRITE,
        FULL,
        ONLINE,
        NEVER + WRITE,
        'sandbox_mode = "read-only"\n' + TABLE + "network_access = true\n",
    ),
    *(TRUSTED, FILTERED + '"old.test" = "allow"\n', PATHS + '"~/old" = "write"\n'),
    WRITE + TABLE + 'writable_roots = ["~/old", "/srv"]\nexclude_slash_tmp = true\n',
    'default_permissions = ":workspace"\n[features]\nnetwork_proxy = true\n',
)
NEEDS = (
    *(COMMIT, HIDE, PRIVATE, need("write ~/lib/a", "allow"), need("write docs/a", "deny")),
    *(need("connect a.test", "allow"), need("connect b.test", "deny"), need("run git push", "ask")),
    *(need("run npm install a", "allow"), need("write a", "allow"), need("read ~/.aws/**", "deny")),
)
# None of the needs is about these.
OTHERS = [
    need(action, "allow")
    for action in (
        "write /tmp/a",
        "write ~/old/a",
        "write /srv/a",
        "write ~/old/.git/a",
        "write b",
        "write ~/b",
    )
] + [
    need(action, "allow")
    for action in ("read ~/b", "connect old.test", "connect new.test", "listen")
]


@settings(max_examples=30)
@given(st.sampled_from(CONFIGS), st.lists(st.sampled_from(NEEDS), min_size=1, max_size=4))
def test_a_suggestion_holds_once_made_and_reports_whatever_else_it_changes(config, needs):
    before = machine(config, files={"~/old/": ""})
    found = suggest(needs, before)
    if found.conflicts:
        return
    assert found.is_proved
    assert not suggest(needs, found.after).files
    problems = [
        {f.code for f in find_all(s.start()) if f.severity != "note"} for s in (before, found.after)
    ]
    assert problems[1] <= problems[0]
    effects = side_effects(found, before)
    for old, new in zip(judge_all(OTHERS, before), judge_all(OTHERS, found.after), strict=True):
        direction = change(old.verdict, new.verdict)
        told = {"looser": effects.openings, "tighter": effects.closings}.get(direction)
        assert told is None or old.action.op in {each.action.op for each in told}


@pytest.mark.parametrize("config", [c for c in CONFIGS if "sandbox_mode" in c])
def test_turning_a_mode_into_a_profile_keeps_every_other_answer(config):
    before = machine(config, files={"~/old/": ""})
    after = suggest([HIDE], before).after
    assert after.start().policy.sandbox.is_profile
    old, new = ([each.verdict.outcome for each in judge_all(OTHERS, s)] for s in (before, after))
    assert new == old
