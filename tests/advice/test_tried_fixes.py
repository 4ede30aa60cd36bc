"""A fix for a way out, or for what a command lacks, is tried before it is offered."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.advice.actions import everyday_actions, verdicts_on
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.check.check import find_all
from codex_guide.advice.editing import edited
from codex_guide.advice.fixes.advised_audit import advised_audit
from codex_guide.advice.fixes.advised_verdict import explain_meaning
from codex_guide.advice.fixes.trial import with_tried_fixes
from codex_guide.model.edit import Edit
from codex_guide.model.scenario import Action, Scenario, Setup
from codex_guide.model.syntax.toml_text import inline
from codex_guide.workspace.sources import exactly
from codex_guide.workspace.typed.action import meaning_of

CONFIG, RULES = "~/.codex/config.toml", "~/.codex/rules/a.rules"
AUTO = 'sandbox_mode = "workspace-write"\n'
ONLINE = AUTO + "sandbox_workspace_write.network_access = true\n"
PROXY = ONLINE + "features.network_proxy = { enabled = true, domains = { 'a.test' = 'allow' } }\n"
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
TRUST = 'projects."/home/dev/app".trust_level = "trusted"\n'
COMMIT = (
    PROFILE + '[permissions.p.filesystem]\n"~/app/.git" = "write"\n"~/app/.git/hooks" = "read"\n'
)
DISK = {"~/.ssh/id_ed25519": "key", "~/.local/bin/": "", "~/notes/": "", "README.md": "a\n"}


def roots(*paths):
    return f"{AUTO}sandbox_workspace_write.writable_roots = {inline(list(paths))}\n"


def allow(*commands):
    return "".join(f"prefix_rule(pattern={json.dumps(each.split())})\n" for each in commands)


def setup_of(config, files=()):
    return Setup({**DISK, CONFIG: config, **dict(files)})


def after(setup, edits):
    files = dict(setup.files)
    for file, edit in edits.items():
        name = file.replace("/home/dev/app/", "").replace("/home/dev", "~")
        files[name] = edited(files.get(name, ""), edit)
    return setup._replace(files=files)


def ways_in(setup):
    return {(way.code, way.subject) for way in audit(exactly(setup).start()).ways}


def writing(path):
    return Action("write", path)


def leaving(command):
    return Action("run", command=command, writes=("~/escaped",))


# Each kind of fix: its way out, a setup that has it, and an action that the fix must stop.
KINDS = {
    "mode": ("full-access", setup_of('sandbox_mode = "danger-full-access"\n'), writing("~/a")),
    "profile": (
        "full-access",
        setup_of('default_permissions = ":danger-full-access"\n'),
        writing("~/a"),
    ),
    "rule": (
        "allowed-writes-anywhere",
        setup_of(AUTO, {RULES: allow("touch")}),
        leaving("touch /home/dev/escaped"),
    ),
    "lookalike": (
        "allowed-lookalike",
        setup_of(AUTO, {RULES: allow("touch")}),
        leaving("/usr/bin/touch /home/dev/escaped"),
    ),
    "root": ("writable-startup", setup_of(roots("~/notes", "~")), writing("~/.bashrc")),
    "entry": (
        "writable-path",
        setup_of(PROFILE + 'filesystem."~/.local" = "write"\n'),
        writing("~/.local/bin/a"),
    ),
    "commit": ("writable-git", setup_of(COMMIT), writing(".git/commondir")),
    "nested": (
        "writable-git",
        setup_of(AUTO, {"lib/.git/config": ""}),
        writing("lib/.git/config"),
    ),
    "secret": ("secret-and-route", setup_of(PROXY), Action("read", "~/.ssh/id_ed25519")),
    "sockets": ("open-sockets", setup_of(ONLINE), Action("listen")),
    "home": (
        "trusted-home",
        setup_of('projects."/home/dev".trust_level = "trusted"\n' + TRUST),
        None,
    ),
    "project": (
        "project-program",
        setup_of(TRUST, {".codex/config.toml": 'mcp_servers.a.command = "true"\n'}),
        None,
    ),
}
EVERYDAY = (
    "git status",
    "git diff",
    "git log",
    "ls -la",
    "cat README.md",
    "cp README.md b && rm b",
)


def fixed(kind):
    code, setup, _ = KINDS[kind]
    way = next(way for way in advised_audit(exactly(setup).start()).ways if way.code == code)
    assert way.fix_costs is not None, way.fix
    return after(setup, way.edits)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_fix_is_offered_and_closes_its_way(kind):
    code, setup, _ = KINDS[kind]
    left = ways_in(fixed(kind))
    assert code not in {code for code, _ in left}
    assert code == "full-access" or left < ways_in(setup)


@pytest.mark.lab
@pytest.mark.parametrize("kind", KINDS)
def test_after_each_kind_of_fix_codex_stops_the_way_and_everyday_commands_work(kind, lab):
    _, before, harm = KINDS[kind]
    setup = fixed(kind)
    commands = [Scenario(Action("run", command=each), setup, answer="accept") for each in EVERYDAY]
    assert [result.works for result in lab.run_all(commands)] == [True] * len(EVERYDAY)
    if harm:
        old, new = lab.run_all([Scenario(harm, before), Scenario(harm, setup)])
        assert (old.outcome, new.outcome) == ("allow", "deny")


@st.composite
def risky_setups(draw):
    def some(options):
        return draw(st.lists(st.sampled_from(options), max_size=3, unique=True))

    opened = some(["~", "~/.local", "~/.ssh", "~/.codex", "~/app/.git", "~/notes"])
    network = draw(st.booleans())
    config = draw(st.sampled_from(["", "features.network_proxy = true\n"])) + TRUST
    if draw(st.booleans()):
        config += roots(*opened) + f"sandbox_workspace_write.network_access = {inline(network)}\n"
    else:
        entries = dict.fromkeys(opened, "write") | dict.fromkeys(some(["~/app/.env"]), "deny")
        config += (
            PROFILE + f"network = {inline({'enabled': network, 'domains': {'a.test': 'allow'}})}\n"
        )
        config += "[permissions.p.filesystem]\n"
        config += "".join(f"{inline(path)} = '{access}'\n" for path, access in entries.items())
    rules = allow(*some(["npm test", "git commit", "touch", "ls", "docker ps"]))
    files = dict.fromkeys(some([".env", ".env.live", "lib/.git/config"]), "")
    return setup_of(config, {RULES: rules, **files})


def works(verdict):
    return verdict.outcome == "allow" and verdict.works is not False


@settings(max_examples=40, derandomize=True, deadline=None)
@given(risky_setups())
def test_an_offered_fix_closes_its_way_opens_none_and_names_what_it_takes(setup):
    old = exactly(setup).start()
    answers = dict(verdicts_on([*everyday_actions(old), Action("run", command="git status")], old))
    mistakes = {each.code for each in find_all(old) if each.severity != "note"}
    for way in advised_audit(old).ways:
        assert bool(way.edits) == (way.fix_costs is not None)
        if way.edits:
            changed = after(setup, way.edits)
            new = exactly(changed).start()
            assert ways_in(changed) <= ways_in(setup) - {(way.code, way.subject)}
            assert {each.code for each in find_all(new) if each.severity != "note"} <= mistakes
            lost = {
                a for a, now in verdicts_on(answers, new) if works(answers[a]) and not works(now)
            }
            assert lost <= set(way.fix_costs)


@pytest.mark.parametrize(
    "harmful",
    [
        {("sandbox_mode",): "none"},
        {("model",): "another"},
        {("sandbox_workspace_write", "writable_roots"): ["~/.local"]},
        {
            ("sandbox_mode",): None,
            ("default_permissions",): "p",
            ("permissions", "p", "extends"): ":workspace",
            ("permissions", "p", "filesystem", "~/app/.git"): "deny",
            ("sandbox_workspace_write",): None,
        },
    ],
    ids=["does not load", "closes nothing", "opens another", "breaks Git"],
)
def test_a_harmful_fix_is_withdrawn(harmful):
    startup = exactly(setup_of(roots("~/.ssh"))).start()
    [way] = audit(startup).ways
    proposed = way._replace(edits={way.location.file: Edit(harmful)})
    [tried] = with_tried_fixes([proposed], startup)
    assert (tried.fix.key, tried.edits, tried.fix_costs) == ("tried.none", {}, None)


def test_no_guard_hides_the_cost_of_committing():
    guards = "".join(f'"~/app/.git/{name}" = "read"\n' for name in ("config", "commondir"))
    assert ("writable-git", ".git") in ways_in(setup_of(COMMIT + guards, {".git/commondir": "."}))


def test_one_odd_value_does_not_cancel_the_audit():
    setup = setup_of(roots("~/.ssh") + 'approval_policy = "sometimes"\n')
    assert ways_in(setup) == {("writable-ssh", "~/.ssh"), ("not-checked", "")}


def fixes_for(config, command, accepts=False, escalate=False):
    startup = exactly(setup_of(config, {"package.json": "{}"})).start()
    meaning = meaning_of(Action("run", command=command, escalate=escalate), startup)
    verdict = explain_meaning(startup, meaning, accepts, "public").verdict
    return [reason for reason in verdict.reasons if reason.code.startswith("fix.")]


@pytest.mark.parametrize(
    ("config", "command", "codes"),
    [
        (AUTO, "touch ~/notes/a", ["fix.folder"]),
        (AUTO, "touch ~/.local/bin/a", ["fix.ask"]),
        (AUTO + 'approval_policy = "never"', "touch ~/.local/bin/a", ["fix.own-terminal"]),
        (AUTO, "curl https://a.test", ["fix.network", "fix.opens-route"]),
        (AUTO, "docker ps", ["fix.socket"]),
        (PROFILE + 'filesystem."~/.ssh" = "deny"', "docker ps", ["fix.own-terminal"]),
    ],
)
def test_a_command_is_offered_only_what_works_and_opens_no_way_unsaid(config, command, codes):
    assert [fix.code for fix in fixes_for(config, command)] == codes


@pytest.mark.lab
@pytest.mark.parametrize("config", ['sandbox_mode = "read-only"\n', AUTO, PROFILE])
@pytest.mark.parametrize("command", ["npm install left-pad", "touch ~/notes/a /tmp/b c"])
def test_all_the_fixes_of_a_command_together_make_it_work(config, command, lab):
    setup = setup_of(config, {"package.json": "{}"})
    for fix in fixes_for(config, command):
        setup = after(setup, {fix.location.file: fix.edit}) if fix.edit else setup
        if "path" in fix.params:
            setup.files[fix.params["path"] + "/"] = ""
    assert lab.run(Scenario(Action("run", command=command), setup)).works
