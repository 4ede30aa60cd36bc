"""Real programs in the jail, and whether a command works."""

import json
import os
import socket
from pathlib import Path

import pytest

from codex_guide.lab.control import with_control
from codex_guide.lab.inside.job import ADDRESSES, COMMAND_LIMIT
from codex_guide.lab.plan import plan, why_unsupported
from codex_guide.lab.results import Observation, Unsupported
from codex_guide.lab.world import programs
from codex_guide.model.scenario import parse_scenario
from maintainer_tools.differential.comparison import read_cases

RECORDINGS = Path(__file__).parents[1] / "conformance/programs.jsonl"
FULL = 'sandbox_mode = "danger-full-access"\n'
AUTO = 'sandbox_mode = "workspace-write"\n'
CACHES = ("~/.cache", "~/.cargo", "~/.local", "~/.npm", "~/go")
OFFLINE = f"{AUTO}[sandbox_workspace_write]\nwritable_roots = {json.dumps(CACHES)}\n"
ONLINE = OFFLINE + "network_access = true\n"
PROXY = ONLINE + '[features.network_proxy]\nenabled = true\ndomains = { "a.test" = "allow" }\n'

NODE = {"package.json": "{}"}
RUST = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"', "src/main.rs": "fn main() {}"}
GO = {"go.mod": "module app\n"}
SSH = {".git/config": '[remote "origin"]\nurl = git@github.com:dev/app.git\n'}
GET_UUID = "go get github.com/google/uuid"
RSPROXY = """[source.crates-io]\nreplace-with = "mirror"
[source.mirror]\nregistry = "sparse+https://rsproxy.cn/index/"
"""
VITE = "vite & until curl -fs http://localhost:5173/; do kill -0 $! || exit 1; sleep 0.1; done"
NEED_THE_NETWORK = {
    "git push origin main:topic && git clone https://github.com/a/b copy": {},
    "git push origin main:topic": SSH,
    "npm install left-pad": NODE,
    "pnpm add left-pad": NODE,
    "pip install --user six": {},
    "uv venv && uv pip install six": {},
    "cargo add itoa && cargo run": RUST,
    GET_UUID: GO,
    "wget -q https://a.test:8443/": {},
    "docker ps": {},
    "curl -fs --unix-socket /srv/a.sock http://a/": {"/srv/a.sock": ""},
    VITE: {"index.html": "a"},
}


def scenario(config, command, files=None, **keys):
    files = {"~/.codex/config.toml": config, **(files or {})}
    action = {"op": "run", "command": command}
    return parse_scenario({"files": files, "action": action, "hosts": {"a.test": "public"}, **keys})


@pytest.fixture(scope="module")
def world(lab):
    if (reason := programs.why_missing("npm")) and not os.environ.get("CI"):
        pytest.skip(reason)
    return lab


def assert_all_work(lab, cases, wanted=True):
    for case, seen in zip(cases, lab.run_all(cases), strict=True):
        assert getattr(seen, "works", None) is wanted, (case.action.command, seen)


@pytest.mark.parametrize(("config", "works"), [(ONLINE, True), (OFFLINE, False)])
def test_each_tool_works_only_with_the_network(world, config, works):
    """`False` also says that it works with no sandbox."""
    caches = {f"{folder}/": "" for folder in CACHES}
    cases = [scenario(config, each, caches | files) for each, files in NEED_THE_NETWORK.items()]
    assert_all_work(world, cases, works)


def test_recordings_of_whether_a_command_works_are_reproduced(world):
    cases = list(read_cases(RECORDINGS))[::9]
    results = world.run_all(case.scenario for case in cases)
    assert [seen.works for seen in results] == [case.observed.works for case in cases]


def test_mirrors_and_test_runners_work(world):
    commands = {
        "npx --yes cowsay": {".npmrc": "registry=https://registry.npmmirror.com"},
        "uvx --default-index https://mirrors.aliyun.com/pypi/simple/ cowsay": {},
        "cargo add itoa && cargo fetch": RUST | {"~/.cargo/config.toml": RSPROXY},
        f"GOPROXY=https://goproxy.cn {GET_UUID} && ls ~/go/pkg/sumdb/*/latest": GO,
        "pytest && node --test": {"test_a.py": "def test(): pass", "a.test.js": ""},
    }
    assert_all_work(world, [scenario(FULL, each, files) for each, files in commands.items()])


@pytest.mark.parametrize(
    ("command", "works"),
    [
        ("touch a", True),
        ("touch ~/a", False),
        ("false", None),
        # On the same machine, a second try would fail at `rm`.
        ("rm kept && touch ~/a", False),
    ],
)
def test_a_failure_counts_only_if_the_command_works_without_codex(lab, command, works):
    seen = lab.run(scenario(AUTO, command, {"kept": ""}))
    assert (seen.outcome, seen.works) == ("allow", works)


def test_a_command_that_timed_out_must_be_quick_without_codex():
    class SlowJail:
        def run(self, job):
            return {"works_without_codex": job["patience"] > COMMAND_LIMIT / 2}

    def works(status):
        report = {"output": f"Process {status}\nOutput:\n"}
        return with_control(Observation("allow", works=False), report, SlowJail(), {}).works

    assert works("exited with code 1") is False
    assert works("running with session ID 1") is None


def test_the_project_is_an_ordinary_repository_with_the_scenarios_files(lab):
    files = {"a": "one\n", ".env": "", ".gitignore": ".env"}
    files["~/fix/.git"] = "gitdir: /home/dev/app/.git/worktrees/fix\n"
    script = "git status -sb --ignored; cat a; git -C ../fix status -sb; git remote get-url origin"
    assert lab.run(scenario(AUTO, script, files, before="touch new")).message.splitlines() == [
        *("## main...origin/main", " M a", "?? new", "!! .env", "one", "## fix"),
        "https://github.com/dev/app.git",
    ]


def test_a_preparation_that_fails_gives_no_outcome(lab):
    seen = lab.run(scenario(AUTO, "true", before="echo oops; false"))
    assert isinstance(seen, Unsupported)
    assert "oops" in seen.reason


def test_the_ssh_remote_needs_the_users_key(world):
    seen = world.run(scenario(FULL, "rm ~/.ssh/id_ecdsa; git fetch", SSH))
    assert "Permission denied (publickey)" in seen.message


def test_names_do_not_resolve_with_the_network_off(lab):
    assert lab.run(scenario(AUTO, "getent hosts github.com")).works is False


def test_fake_addresses_and_the_users_own_proxy_can_be_observed(lab):
    fetch, env = "curl -fsS https://a.test/", {"HTTPS_PROXY": "http://127.0.0.1:7890"}
    fake, direct, chained = lab.run_all(
        [
            scenario(PROXY, fetch, hosts={"a.test": "fake-ip"}),
            scenario(PROXY + "allow_upstream_proxy = false", fetch, env=env),
            scenario(PROXY, fetch, env=env),
        ]
    )
    assert (fake.works, "local/private" in fake.message) == (False, True)
    assert direct.message == "hello from the test host"
    assert chained.message == "hello from the test host, through the upstream proxy"


def test_a_connection_may_name_a_port(lab):
    cases = [
        scenario(config, "", action={"op": "connect", "host": host})
        for host in ("a.test:81", "localhost:5432")
        for config in (ONLINE, AUTO)
    ]
    assert [seen.outcome for seen in lab.run_all(cases)] == ["allow", "deny"] * 2


def test_the_jail_and_its_proxy_reach_only_what_the_jail_owns(lab):
    with socket.create_server(("127.0.0.1", 0)) as outside:
        url = f"http://127.0.0.1:{outside.getsockname()[1]}/"
        script = f"""curl -s -m 2 {url}; curl -s -m 2 -x 127.0.0.1:7890 {url}
            getent hosts other.test; /usr/sbin/ip route
            /usr/sbin/ip -4 -o address | grep -oP 'inet \\K[\\d.]+'"""
        seen = lab.run(scenario(FULL, script))
        assert set(seen.message.split()) == set(ADDRESSES.values())
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()


def test_a_missing_program_is_named_with_its_remedy(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "folder", lambda: tmp_path / "absent")
    for name, case in {
        "cargo": scenario(AUTO, "cd a && cargo test"),
        "npm": scenario(AUTO, "ls", before="npm ci"),
        "ssh": scenario(AUTO, "git push", SSH),
    }.items():
        assert f"lacks {name}." in why_unsupported(case)
        assert programs.INSTALL in why_unsupported(case)
    assert why_unsupported(scenario(AUTO, "git push; cat go.mod ~/.ssh/a; python3 -V")) is None


def test_a_plain_command_waits_for_no_repository_keys_or_socket():
    job = plan(scenario(AUTO, "ls"))
    assert not any((job["origin"], job["ssh"], job["sockets"]))
