"""A tool is said to work only where nothing that the model has not read can matter."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.scenario_parts import PROFILE, PROXY, WORKSPACE, run, verdict

CACHES = [
    *("~/.npm/_cacache", "~/.local/share/pnpm/store", "~/.cache/uv", "~/.cargo/registry"),
    *("~/.cache/go-build", "~/go/pkg/mod", "~/go/pkg/sumdb"),
]
FILES = {
    **{f"{cache}/": "" for cache in CACHES},
    "package.json": "{}",
    "pyproject.toml": '[project]\nname = "app"',
    "Cargo.toml": '[package]\nname = "app"',
    "go.mod": "module app",
}
NETWORK = "[permissions.p.network]\nenabled = true\n"
# Each command, its settings files, and the project's files that it writes.
TOOLS = {
    "git commit -m x": (["~/.gitconfig", "~/.config/git/config", ".git/config"], [".git/refs"]),
    "npm install a": ([".npmrc", "~/.npmrc"], ["package.json", "package-lock.json"]),
    "pnpm add a": ([".npmrc", "~/.config/pnpm/rc"], ["package.json", "pnpm-lock.yaml"]),
    "pip install -t lib a": (["~/.config/pip/pip.conf", "/etc/pip.conf"], ["lib"]),
    "uv add a": (["uv.toml", "~/.config/uv/uv.toml"], ["pyproject.toml", "uv.lock", ".venv"]),
    "cargo add a": ([".cargo/config.toml", "~/.cargo/config.toml"], ["Cargo.toml", "Cargo.lock"]),
    "go get a.test/b": (["~/.config/go/env"], ["go.mod", "go.sum"]),
    "curl -o page a.test": (["~/.curlrc"], ["page"]),
}
COMMANDS = st.sampled_from(sorted(TOOLS))


def answer(command, files=None, limits=None, **keys):
    """Return the verdict in a sandbox that gives every tool all it needs, but for the limits."""
    entries = {**dict.fromkeys([*CACHES, ".git"], "write"), **(limits or {})}
    paths = {path: path if path[0] in "~/" else f"~/app/{path}" for path in entries}
    lines = "".join(f'"{paths[path]}" = "{access}"\n' for path, access in entries.items())
    return verdict(run(command), PROFILE + lines + NETWORK, files=FILES | (files or {}), **keys)


def named(result, code):
    return [value for each in result.reasons if each.code == code for value in each.params.values()]


@pytest.mark.parametrize("command", TOOLS)
def test_a_denial_that_a_tool_never_meets_leaves_it_working(command):
    assert answer(command, {"~/.aws/key": ""}, {"~/.aws": "deny"}).works is True


@given(COMMANDS, st.data())
def test_no_tool_works_with_a_login_in_its_settings_hidden(command, data):
    file = data.draw(st.sampled_from(TOOLS[command][0]))
    result = answer(command, {file: 'password = "x"'}, {file: "deny"})
    assert result.works is not True
    assert file.lstrip("~") in repr(result.reasons)


@given(COMMANDS, st.data())
def test_no_tool_works_where_it_cannot_write_its_files(command, data):
    path = data.draw(st.sampled_from(TOOLS[command][1]))
    assert answer(command, limits={path: "read"}).works is not True


@given(COMMANDS, st.from_regex("zz[a-z]{1,8}", fullmatch=True), st.data())
def test_no_tool_works_with_a_setting_that_the_model_does_not_know(command, key, data):
    file = data.draw(st.sampled_from(TOOLS[command][0]))
    result = answer(command, {file: f'{key} = "SECRET"\n'})
    assert result.works is None
    assert named(result, "works.unread")[0].endswith(f"{file.lstrip('~')}: {key}")
    assert "SECRET" not in repr(result)


@given(COMMANDS, st.text(max_size=40) | st.sampled_from(["[]", "[[index]]", "workspace = 1"]))
def test_any_text_in_a_tools_files_gets_an_answer(command, text):
    names = [*TOOLS[command][0], "pnpm-workspace.yaml", *(n for n in FILES if n[-1] != "/")]
    for name in names:
        assert answer(command, {name: text}).outcome == "allow"


MONOREPO = {
    "package.json": "{}",
    "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n",
    "packages/web/package.json": '{"dependencies": {"@corp/ui": "1", "own": "workspace:*"}}',
    ".npmrc": "@corp:registry=https://npm.corp.example\n",
    "pyproject.toml": '[project]\ndependencies = ["a"]\n'
    '[[tool.uv.index]]\nurl = "https://pypi.corp.example/simple"\ndefault = true\n',
}


@pytest.mark.parametrize(
    ("command", "host", "cache"),
    [
        ("pnpm install", "npm.corp.example", "/home/dev/.local/share/pnpm/store"),
        ("uv sync", "pypi.corp.example", "/home/dev/.cache/uv"),
    ],
)
def test_a_private_registry_and_the_cache_are_named_as_lacking(command, host, cache):
    result = verdict(run(command), PROXY, files=MONOREPO)
    assert result.works is False
    assert (named(result, "domain.unlisted"), named(result, "path.outside")) == ([host], [cache])


def test_a_likely_lack_names_its_host_and_its_folder():
    result = verdict(run("pnpm install"), WORKSPACE, files=MONOREPO | {"node_modules/": ""})
    assert result.works is None
    assert named(result, "needs.maybe-host")[0] == "npm.corp.example"
    assert named(result, "needs.maybe-write") == ["/home/dev/.local/share/pnpm/store"]


@pytest.mark.parametrize(
    ("limit", "access", "code"),
    [
        (".git/commondir", "read", "works.git-placeholder"),
        (".git/commondir", "deny", "works.git-placeholder"),
        (".git/config", "deny", "path.denied"),
        (".git/objects", "deny", "path.denied"),
    ],
)
def test_git_fails_where_the_sandbox_breaks_its_folder(limit, access, code):
    result = answer("git status", limits={limit: access})
    assert (result.works, result.cause.code) == (False, code)
