"""The table of programs: the lab has run all of it, its fixes work, and its laws hold."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from codex_guide.advice.editing import edited
from codex_guide.claims.evidence import read_evidence, scenario_digest
from codex_guide.claims.loader import load_claims
from codex_guide.model import CODEX_RELEASE, read_data
from codex_guide.model.config.flags import parse_flags
from codex_guide.model.decide.works import follow
from codex_guide.model.evaluate import evaluate
from codex_guide.model.host.machine import machine_for
from codex_guide.model.policy.policy import load_policy
from codex_guide.model.programs.table import rules_of
from codex_guide.model.scenario import parse_scenario
from model.scenario_parts import CONFIG, PROFILE, PROXY, WORKSPACE, run, verdict

ROOT = Path(__file__).parents[2]
TABLES = read_data("model/programs/programs.toml")
READ_ONLY = 'sandbox_mode = "read-only"\n'
ONLINE = WORKSPACE + "[sandbox_workspace_write]\nnetwork_access = true\n"
# A server works if it is still running when its time is up.
STILL_SERVING = " || test $? = 124"
# The verbs for which no sandbox can be named that withholds them.
NEVER_LACKED = {"", "code"}


def findings(scenario):
    policy = load_policy(
        machine_for(scenario.setup), parse_flags(scenario.setup.args, scenario.setup.client)
    )
    return follow(policy, scenario.action.command)


def targets(verb, command, files=None, **keys):
    texts = {CONFIG: WORKSPACE, **(files or {})}
    scenario = parse_scenario({"files": texts, "action": run(command), **keys})
    return [need.target for need in findings(scenario).needs if need.verb == verb]


def with_command(scenario, command):
    return scenario._replace(action=scenario.action._replace(command=command))


@cache
def claimed():
    """Each of the page's scenarios, and whether it worked in the lab."""
    records = read_evidence(ROOT / "docs/evidence", CODEX_RELEASE)
    claims = load_claims(ROOT / "docs/claims").claims
    scenarios = [claim.scenario for claim in claims if claim.id.startswith("programs-")]
    return [(scenario, records[scenario_digest(scenario)].works) for scenario in scenarios]


@cache
def recorded(names=("commands.jsonl", "tool-setups.jsonl")):
    files = (ROOT / "tests/conformance" / name for name in names)
    lines = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    started = (each for each in lines if "works" in each["observed"])
    return [(parse_scenario(each), each["observed"]["works"]) for each in started]


def shown_parts(scenario, works):
    """The commands that a run shows: all of `a && b` worked, and all of `a || b` failed."""
    script = scenario.action.command.removesuffix(STILL_SERVING)
    parts = script.split(" && " if works else " || ")
    if any(
        re.search(r"[;&\n]|\|(?! xargs)|^(!|cd )", re.sub("'[^']*'", "", part)) for part in parts
    ):
        return []
    return [with_command(scenario, part) for part in parts]


def rules_shown(runs, wanted):
    parts = (part for each, works in runs if works is wanted for part in shown_parts(each, works))
    return [rule for part in parts for rule in findings(part).rules]


def can_fail(title, key):
    """Leaves out what a rule needs only with some option, and what a whole program always does."""
    needs = (need.removeprefix("may ") for need in TABLES[title][key].split(", "))
    plain = (need for need in needs if need != "write --output")
    return not {need.partition(" ")[0] for need in plain} <= NEVER_LACKED


def every_rule(works):
    rules = ((title, key) for title, table in TABLES.items() for key, _ in rules_of(table))
    return {rule for rule in rules if works or can_fail(*rule)}


@pytest.mark.parametrize("works", [True, False])
def test_the_lab_has_run_every_rule(works):
    shown = rules_shown(claimed() + recorded(), works)
    assert sorted(every_rule(works) - {(rule.title, rule.key) for rule in shown}) == []


@pytest.mark.parametrize("works", [True, False])
def test_the_lab_has_run_every_name(works):
    shown = rules_shown(claimed() + recorded(), works)
    seen = {(rule.title, name) for rule in shown for name in rule.name.split()}
    names = {(title, name) for title, _ in every_rule(works) for name in re.split("[ |]", title)}
    assert sorted(names - seen) == []


def test_every_table_is_a_claim():
    titles = {rule.title for rule in rules_shown(claimed(), True)}
    assert sorted({title for title, _ in every_rule(True)} - titles) == []


def test_at_least_25_programs_are_known():
    assert len({name for title in TABLES for name in title.split()[0].split("|")}) >= 25


def test_the_model_agrees_with_each_command_that_the_lab_shows():
    """No `before` here warms a cache, so the model is held to the answer without it."""
    for scenario, works in claimed() + recorded(("commands.jsonl",)):
        for part in shown_parts(scenario, works):
            assert evaluate(part.with_setup(before="")).works in (works, None), part


OWN = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'


@pytest.mark.parametrize(
    ("config", "command", "code"),
    [
        (WORKSPACE, "touch ~/data/new", "fix.folder"),
        (WORKSPACE, "echo a >> ~/data/a", "fix.folder"),
        (WORKSPACE, "rm ~/data/a", "fix.folder"),
        (WORKSPACE, "mkdir -p ~/data/b/c", "fix.folder"),
        (ONLINE, "npm install left-pad", "fix.folder"),
        (OWN, "rm -r ~/data/deep", "fix.folder"),
        (OWN, "uv venv", "fix.folder"),
        (WORKSPACE, "curl https://example.org", "fix.network"),
        (OWN, "curl https://example.org", "fix.network"),
        (PROXY, "curl https://example.org", "fix.domain"),
        (
            OWN + "network.enabled = true\n[features]\nnetwork_proxy = true",
            "curl a.test",
            "fix.domain",
        ),
        (WORKSPACE, "python3 -m http.server", "fix.listen"),
        (OWN, "vite", "fix.listen"),
    ],
)
def test_a_suggested_setting_removes_the_lack(config, command, code):
    files = dict.fromkeys(["~/data/a", "~/data/deep/", "~/.npm/_cacache/", "~/.cache/uv/"], "")
    fix = verdict(run(command), config, files=files).reasons[-1]
    assert fix.code == code
    after = verdict(run(command), edited(config, fix.edit), files=files)
    assert after.reasons[-1].code == ("works.not-known" if code == "fix.listen" else "works.met")


@pytest.mark.parametrize(
    ("command", "code", "before", "after", "files"),
    [
        ("touch a", "fix.mode", READ_ONLY, WORKSPACE, {}),
        ("git add a", "fix.git", WORKSPACE, PROFILE + '"~/app/.git" = "write"', {}),
        ("git ls-remote git@a.test:b", "fix.ssh", PROXY, ONLINE, {}),
        ("docker ps", "fix.socket", WORKSPACE, ONLINE, {}),
        ("touch /opt/a/b", "fix.create", *[PROFILE + '"/opt/a" = "write"'] * 2, {"/opt/a/": ""}),
    ],
)
def test_advice_in_words_removes_the_lack(command, code, before, after, files):
    assert verdict(run(command), before).reasons[-1].code == code
    assert verdict(run(command), after, files=files).works is True


def test_approval_is_the_fix_for_a_file_in_the_home_folder():
    action = run("echo a >> ~/.bashrc")
    assert verdict(action, files={"~/.bashrc": ""}).reasons[-1].code == "fix.approve"
    assert verdict(action | {"escalate": True}, answer="accept").works is True


FILES = dict.fromkeys(["a", "src/b", ".env", "~/notes", "~/.npm/"], "")
PATHS = st.sampled_from(["a", "src", ".", ".env", ".git/config", "~/notes", "/tmp/x", "*", "$X"])
ON_A_PATH = ["cat", "touch", "rm -r", "ls", "grep -r x", "mkdir -p", "cp -r a", "mv a", "echo >"]
COMMANDS = st.one_of(
    st.builds("{} {}".format, st.sampled_from([*ON_A_PATH, "git add", "chmod -R u+w"]), PATHS),
    st.sampled_from(["git push", "git clean -fd", "curl a.test", "npm i b", "npm test", "other"]),
)
JOINERS = st.sampled_from([" && ", " || ", " | ", "; ", " & ", "\n"])
# Each gives all that the one before it does.
WIDENING = [
    PROFILE.replace(":workspace", ":read-only") + '"~/app/.env" = "deny"',
    READ_ONLY,
    WORKSPACE,
    ONLINE,
    ONLINE + 'writable_roots = ["~/.npm"]',
    'sandbox_mode = "danger-full-access"',
]


@given(st.lists(COMMANDS | PATHS.map("cd {}".format), min_size=1, max_size=3), JOINERS)
def test_more_access_never_turns_working_into_failing(commands, joiner):
    answers = [verdict(run(joiner.join(commands)), c, files=FILES).works for c in WIDENING]
    assert False not in answers[answers.index(True) :]


@given(st.lists(COMMANDS, min_size=2, max_size=3), JOINERS, st.sampled_from(WIDENING))
def test_a_script_works_only_if_each_command_does(commands, joiner, config):
    if verdict(run(joiner.join(commands)), config, files=FILES).works:
        assert all(verdict(run(command), config, files=FILES).works for command in commands)


NAMES = [name for title in TABLES for name in re.split("[ |]", title)]
OPTIONS = re.findall(r"(?<![\w-])--?[\w-]+", json.dumps(TABLES))
PIECES = [*"'\"$~*{},;&|()<>!=\\\n", "''", "cd", "export", "A=b", "$A", "..", "--", "https://"]
WORDS = st.one_of(*map(st.sampled_from, (NAMES, OPTIONS, PIECES)), st.text(max_size=4))
STARTS = st.sampled_from([re.sub(r"\|\S*", "", title) for title in TABLES])


@given(STARTS, st.lists(WORDS, max_size=6), st.sampled_from(["linux", "macos", "windows"]))
@example("env " * 2000, ["ls"], "linux")
@example("a=b;" + "a=$a$a;" * 200, ["ls $a"], "linux")
def test_any_text_gets_an_answer(start, words, platform):
    config = PROFILE + '"~/app/.env" = "deny"\n[windows]\nsandbox = "elevated"'
    answer = verdict(run(" ".join([start, *words])), config, files=FILES, platform=platform)
    assert answer.works in (True, False, None)


@pytest.mark.parametrize(
    ("platform", "command", "folder"),
    [
        ("macos", "npm install a", "/home/dev/.npm/_cacache"),
        ("macos", "pnpm add a", "/home/dev/Library/pnpm/store"),
        ("macos", "go build", "/home/dev/Library/Caches/go-build"),
        ("macos", "pip install a", "/home/dev/Library/Python"),
        ("windows", "npm install a", "/c:/users/dev/appdata/local/npm-cache/_cacache"),
        ("windows", "uv.exe venv", "/c:/users/dev/appdata/local/uv/cache"),
        ("windows", "go build", "/c:/users/dev/appdata/local/go-build"),
    ],
)
def test_each_platform_has_its_own_cache_folders(platform, command, folder):
    assert folder in targets("cache", command, platform=platform)


def test_the_projects_own_files_are_found_on_windows():
    files = {"package.json": "{}", ".npmrc": "registry=https://a.test"}
    project = "/c:/users/dev/app"
    assert targets("write", "git add a", platform="windows") == [f"{project}/.git"]
    assert f"{project}/node_modules" in targets("change", "npm i a", files, platform="windows")
    assert targets("connect", "npm i a", files, platform="windows")[0] == "a.test"


MIRROR = "https://registry.npmmirror.com"
MIRROR_HOSTS = ["registry.npmmirror.com", "cdn.npmmirror.com"]


@pytest.mark.parametrize(
    ("command", "keys", "hosts"),
    [
        ("npm i a", {"files": {".npmrc": f"registry={MIRROR}\n"}}, MIRROR_HOSTS),
        ("npm i a", {"files": {"~/.npmrc": f"\ufeffregistry = {MIRROR}\r\n"}}, MIRROR_HOSTS),
        (
            "cd b && npm i a",
            {"files": {".npmrc": f"registry={MIRROR}", "package.json": "{}"}},
            MIRROR_HOSTS,
        ),
        ("npm i a", {"env": {"npm_config_registry": MIRROR}}, MIRROR_HOSTS),
        (f"npm i a --registry {MIRROR}", {}, MIRROR_HOSTS),
        (f"export npm_config_registry={MIRROR}; npm i a", {}, MIRROR_HOSTS),
        (f"npm_config_registry={MIRROR}; npm i a", {}, ["registry.npmjs.org"]),
        (f"echo registry={MIRROR} > .npmrc; npm i a", {}, []),
        ("PIP_INDEX_URL=https://mirrors.aliyun.com/a pip install b", {}, ["mirrors.aliyun.com"]),
        ("go get a", {"env": {"GOPROXY": "https://goproxy.cn,direct"}}, ["goproxy.cn"]),
    ],
)
def test_a_mirror_replaces_the_registry(command, keys, hosts):
    assert targets("connect", command, **keys) == hosts


@pytest.mark.parametrize("config", [READ_ONLY, WORKSPACE, PROXY])
@pytest.mark.parametrize(
    "address",
    [
        "https://SECRET@a.test/b",
        "https://me:SECRET@a.test/b.git",
        "https://SECRET:x/y@a.test/b",
        "https://a.test/b?token=SECRET",
        "https://a.test?b=c@SECRET",
        "SECRET:SECRET@a.test:b",
    ],
)
def test_no_reason_quotes_a_token(config, address):
    files = {".npmrc": f"registry={address}", ".git/config": f'[remote "origin"]\nurl = {address}'}
    programs = ("curl -O", "wget", "git clone", "git push", "pip install -i", "npm i")
    for command in (*(f"{program} '{address}'" for program in programs), "npm i a", "git fetch"):
        answer = verdict(run(command), config, files=files)
        assert "secret" not in repr(answer).lower(), command
