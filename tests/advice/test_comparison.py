"""`audit --against` misses nothing that is newly allowed."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from codex_guide.advice.changes import change
from codex_guide.advice.compare.comparison import compare
from codex_guide.model.evaluate import decide
from codex_guide.model.release import key_effects
from codex_guide.model.scenario import Action, Setup
from codex_guide.model.syntax.toml_text import inline
from codex_guide.workspace.disks import assuming
from codex_guide.workspace.sources import exactly
from maintainer_tools.differential import keys as sweep

FOLDERS = ["~/a", "~/a/b", "~/c", "~/app/d", "~/app/d/e", "~/app/.git"]
PATTERNS = ["~/app/**/*.env", "~/app/*.env", "~/a/**/k?y", "~/app/**/x*.env"]
DOMAINS = ["a.test", "*.a.test", "**.a.test", "b.a.test", "*.b.a.test", "localhost"]
COMMANDS = [["git"], ["git", "push"], ["git", ["push", "pull"], "-f"], ["rm"], ["make"]]
HOSTS = ["a.test", "b.a.test", "c.a.test", "c.b.a.test", "z.test", "localhost"]


def table(keys, values):
    return st.dictionaries(st.sampled_from(keys), st.sampled_from(values), max_size=3)


PARTS = {
    "base": st.sampled_from([":workspace", ":read-only"]),
    "approval": st.sampled_from(["on-request", "never"]),
    "paths": table(FOLDERS, ["read", "write", "write", "deny"]),
    "patterns": table(PATTERNS, ["deny"]),
    "network": st.booleans(),
    "proxy": st.booleans(),
    "local": st.booleans(),
    "domains": table(DOMAINS, ["allow", "allow", "deny"]),
    "rules": st.lists(
        st.tuples(st.sampled_from(COMMANDS), st.sampled_from(["allow", "prompt", "forbidden"])),
        max_size=3,
    ),
}
PLAIN = {name: {} for name in ("paths", "patterns", "domains", "rules")} | {
    "base": ":workspace",
    "approval": "on-request",
    **dict.fromkeys(("network", "proxy", "local"), False),
}
PATHS = [
    f"{f}/{n}" for f in (*FOLDERS, "~/app", "~", "/tmp") for n in ("f", "a.env", "z/x.env", "key")
]
ACTIONS = [
    *(Action(op, path) for path in PATHS for op in ("read", "write")),
    *(Action("connect", host=host) for host in HOSTS),
    Action("listen"),
    *(
        Action("run", command=command, escalate=escalate)
        for command in ("git log", "git push a", "git pull -f", "rm a", "rm -f a", "make b", "ls")
        for escalate in (False, True)
    ),
]


def startup(parts):
    network = {"enabled": parts["network"], "allow_local_binding": parts["local"]}
    profile = {
        "extends": parts["base"],
        "filesystem": parts["paths"] | parts["patterns"],
        "network": network | {"domains": parts["domains"]},
    }
    config = f"""default_permissions = "p"
        approval_policy = "{parts["approval"]}"
        features.network_proxy = {inline(parts["proxy"])}
        permissions.p = {inline(profile)}"""
    rules = (f"prefix_rule(pattern={json.dumps(p)}, decision='{d}')" for p, d in parts["rules"])
    files = {"~/.codex/config.toml": config, "~/.codex/rules/a.rules": "\n".join(rules)}
    files |= dict.fromkeys((f"{folder}/" for folder in FOLDERS), "")
    hosts = dict.fromkeys(HOSTS[:-1], "public")
    return exactly(Setup(files=files, hosts=hosts)).start()


def verdict(policy, action):
    machine = policy.machine
    if action.path:
        machine = assuming(machine, [machine.path(action.path, machine.cwd)])
    return decide(policy._replace(machine=machine), action)._replace(works=None)


def sort_of(action):
    return {"read": "read", "write": "write", "run": "run"}.get(action.op, "network")


@st.composite
def changes(draw):
    """One part changes, so that one opening cannot hide the lack of another."""
    old = draw(st.fixed_dictionaries(PARTS))
    name = draw(st.sampled_from(list(PARTS)))
    return old, old | {name: draw(PARTS[name])}


@pytest.mark.long
@settings(max_examples=150, derandomize=True, deadline=None)
@given(changes())
@example((PLAIN | {"patterns": {PATTERNS[0]: "deny"}}, PLAIN | {"patterns": {PATTERNS[1]: "deny"}}))
def test_no_newly_allowed_action_is_missed(pair):
    old, new = map(startup, pair)
    openings, ways, *_ = compare(old, new)
    if any(way.code == "not-checked" for way in ways):
        return
    looser = {
        sort_of(action)
        for action in ACTIONS
        if change(verdict(old.policy, action), verdict(new.policy, action)) == "looser"
    }
    assert looser <= {sort_of(opening.action) for opening in openings}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.fixed_dictionaries(PARTS))
def test_no_change_allows_nothing_new(parts):
    same = startup(parts)
    assert same.policy is None or compare(same, same) == ([], [], [], [])


def test_an_opening_is_an_example_of_just_what_changed():
    new = startup(PLAIN | {"paths": {"~/c": "write"}})
    assert [each.action for each in compare(startup(PLAIN), new).openings] == [
        Action("write", "~/c/unnamed")
    ]
    assert compare(new, startup(PLAIN))[:2] == ([], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {"rules": [(["rm"], "forbidden")]}),
        ({"rules": [(["cp"], "allow"), (["make"], "allow")]}, {"rules": [(["make"], "allow")]}),
        ({"paths": {"~": "write"}}, {"paths": {"~/.config": "write"}}),
    ],
)
def test_tightening_allows_nothing_new(old, new):
    assert compare(startup(PLAIN | old), startup(PLAIN | new))[:2] == ([], [])


@pytest.mark.parametrize(
    "project", ['sandbox_mode = "danger-full-access"', 'mcp_servers.a.command = "a"']
)
def test_trusting_a_project_is_a_change(project):
    def side(config):
        files = {"~/.codex/config.toml": config, ".codex/config.toml": project}
        return exactly(Setup(files=files)).start()

    auto = 'sandbox_mode = "workspace-write"\n'
    untrusted, trusted = side(auto), side(auto + "projects.'/home/dev/app'.trust_level = 'trusted'")
    assert {way.code for way in compare(untrusted, trusted).ways} & {
        "full-access",
        "project-program",
    }
    assert compare(untrusted, untrusted) == compare(trusted, trusted) == ([], [], [], [])


def names_in_the_sweep(pattern):
    """The keys of Codex's that a pattern of `key_effects` stands for."""
    wanted = pattern.split(".")
    return [key for key in sweep.settings() if str(key).split(".")[: len(wanted)] == wanted]


@pytest.mark.parametrize("pattern", key_effects.HARMLESS.split())
def test_a_harmless_key_is_one_that_the_sweep_finds_irrelevant(pattern):
    assert {key.treatment() for key in names_in_the_sweep(pattern)} == {"irrelevant"}


def test_every_key_with_a_known_direction_is_one_of_codexs():
    lists = (key_effects.DENYING_LISTS, key_effects.GRANTING_LISTS, key_effects.LIMITING_LISTS)
    patterns = " ".join([*key_effects.STRICTEST_FIRST, *lists]).split()
    known = {str(key) for key in sweep.all_keys()}
    unknown = [each for each in patterns if each not in known]
    assert unknown == ["shell_environment_policy.set.UV_CACHE_DIR"]
