"""The same files give the same answer through every interface.

`AGREEMENT_SEEDS=1000:3000 pytest tests/cli/test_agreement.py` tries other setups.
"""

import json
import os
import random
import shutil
import tempfile
from pathlib import Path

import pytest

from codex_guide.advice.audit.ways import WAY_KINDS
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.syntax.toml_text import document, inline
from codex_guide.report.catalogs import load_wording
from playground.helpers import ask, attributes

SEEDS = range(*map(int, os.environ.get("AGREEMENT_SEEDS", "0:25").split(":")))
CONFIG, RULES = "~/.codex/config.toml", "~/.codex/rules/default.rules"
FOLDERS = ("~/lib", "~/.npm", "~/.gradle", "~/app/.git", "~/app/build", "~/.ssh")
PATTERNS = {"**/*.pem": "x.pem", "**/.env": ".env", "**/*.{p12,key}": "x.p12"}
# All that an interface without a disk takes to exist is on the real disk too.
PRESENT = (
    *(*PATTERNS.values(), "README.md", "~/.ssh/id_ed25519", "~/.aws/credentials"),
    *("~/.codex/auth.json", "~/.codex/.sandbox_migration"),
)
COMMANDS = ("git status", "git push", "npm install left-pad", "rm -rf build", "cp -r . /tmp/copy")
ACTIONS = (
    *({"op": "read", "path": path} for path in ("README.md", "x.pem", "~/.ssh/id_ed25519")),
    *({"op": "write", "path": f"{folder}/a"} for folder in (".", "~", *FOLDERS)),
    *({"op": "write", "path": path, "via": "patch"} for path in ("README.md", "~/lib/a")),
    *({"op": "connect", "host": host} for host in ("a.test", "b.a.test", "localhost")),
    *({"op": "run", "command": command} for command in COMMANDS),
    {"op": "run", "command": "git push", "escalate": True},
    {"op": "delete", "path": "README.md"},
    {"op": "listen"},
)
HOSTS = dict.fromkeys(("a.test", "b.a.test"), "public")
RECIPES = ("edit", "commit", "npm", "secrets", "ask-before-pushing", "dev-server", "folder=~/lib")


def some(draw, keys, values):
    return {key: draw.choice(values) for key in draw.sample(list(keys), draw.randint(0, 2))}


def draw_config(draw):
    config = {"approval_policy": draw.choice(["on-request", "on-request", "never"])}
    is_online = draw.random() < 0.5
    if draw.random() < 0.4:
        config["sandbox_mode"] = draw.choice(["read-only", "workspace-write", "danger-full-access"])
        roots = list(some(draw, FOLDERS, [""]))
        config["sandbox_workspace_write"] = {"writable_roots": roots, "network_access": is_online}
    else:
        paths = some(draw, FOLDERS, ["read", "write", "write", "deny"])
        profile = {
            "extends": draw.choice([":workspace", ":workspace", ":read-only"]),
            "filesystem": paths | {":workspace_roots": some(draw, PATTERNS, ["deny"])},
            "network": {"enabled": is_online},
        }
        config |= {"default_permissions": "p", "permissions": {"p": profile}}
    if draw.random() < 0.5:
        hosts = some(draw, ["a.test", "*.a.test", "registry.npmjs.org"], ["allow", "allow", "deny"])
        config["features"] = {"network_proxy": {"enabled": True, "domains": hosts}}
    return config


def draw_files(draw):
    words = some(draw, ["git", "git push", "npm", "rm", "php"], ["allow", "prompt", "forbidden"])
    rules = (
        f'prefix_rule(pattern={inline(w.split())}, decision="{d}")\n' for w, d in words.items()
    )
    files = {CONFIG: document(draw_config(draw)), RULES: "".join(rules)}
    if draw.random() < 0.3:
        files[".codex/config.toml"] = document(draw_config(draw))
    return files


def trusting(files, home):
    return files | {CONFIG: f'{files[CONFIG]}\n[projects."{home}/app"]\ntrust_level = "trusted"\n'}


@pytest.fixture
def tmp_path():
    """Codex makes `/tmp` writable, so a home folder there would not be like a scenario's."""
    folder = Path(tempfile.mkdtemp(dir="/var/tmp")).resolve()
    yield folder
    shutil.rmtree(folder)


def put_on_disk(home, files, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setenv("PATH", "/usr/bin")
    on_disk = dict.fromkeys([*PRESENT, ".git/config"], "") | trusting(files, home.folder)
    for name, text in on_disk.items():
        home.write(name[2:] if name.startswith("~") else f"app/{name}", text)
    for name in (*FOLDERS, "~/app/.git/hooks", "~/app/.git/objects", "~/app/.git/refs"):
        (home.folder / name[2:]).mkdir(exist_ok=True)


def in_the_playground(files, action):
    target = action.get("path") or action.get("host") or action.get("command", "")
    flags = {"patch": action.get("via") == "patch", "escalate": action.get("escalate", False)}
    sheet = {
        "setups": [{"files": files}],
        "question": {"op": action["op"], "target": target, **flags},
    }
    return ask("view", sheet=sheet)["slots"]


def word(answer):
    """A verdict of the commands, as the playground's markup names it."""
    if answer["sandboxed"] is None or answer["works"]:
        return answer["summary"]
    return answer["summary"] + (".starts" if answer["works"] is None else ".fails")


def explain_flags(action):
    flags = [f"--{action['op']}", *(action[k] for k in ("path", "host", "command") if k in action)]
    return flags + ["--patch"] * ("via" in action) + ["--escalate"] * ("escalate" in action)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_interface_gives_the_same_answers(home, monkeypatch, seed):
    draw = random.Random(seed)
    files = draw_files(draw)
    put_on_disk(home, files, monkeypatch)
    pasted = trusting(files, "/home/dev")
    whole = dict.fromkeys([*PRESENT, *(f"{folder}/" for folder in FOLDERS)], "") | pasted
    for action in draw.sample(ACTIONS, 4):
        scenario = {"files": whole, "hosts": HOSTS, "action": action}
        evaluated = json.loads(home.run("eval", home.write("a.jsonl", json.dumps(scenario)))[1])
        needs = home.write("a.toml", f'[[needs]]\naction = {inline(action)}\nexpect = "allow"')
        slots = in_the_playground(pasted, action)
        answers = {
            "explain": word(home.json("explain", *explain_flags(action))["verdict"]),
            "test": word(home.json("test", needs)["needs"][0]),
            "playground": attributes(slots["explanation"], "data-summary")[0],
        }
        assert answers == dict.fromkeys(answers, word(evaluated)), action
    ways = [each["code"] for each in home.json("audit")["findings"]]
    assert attributes(slots["audit"], "data-way") == (
        ways if evaluated["outcome"] != "invalid" else []
    )
    assert attributes(slots["findings"], "data-code") == home.codes()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_builder_hands_over_what_suggest_writes(home, monkeypatch, seed):
    draw = random.Random(seed)
    config, recipes = document(draw_config(draw)), draw.sample(RECIPES, 2)
    put_on_disk(home, {CONFIG: config}, monkeypatch)
    config = (home.folder / CONFIG[2:]).read_text()
    order = {"recipes": recipes, "platform": "linux", "release": CODEX_RELEASE, "config": config}
    built = ask("build", order=order)
    accepting = [f"--accept={code}" for code in WAY_KINDS]
    written = home.json("suggest", "--write", *accepting, *(f"--recipe={r}" for r in recipes))
    texts = [Path(each["file"]).read_text() for each in written["files"]]
    # The last text to copy is the needs file.
    assert built["copies"][:-1] == texts
    assert bool(built["copies"]) is not bool(written["conflicts"] or written["stop"])


WORKSPACE = 'sandbox_mode = "workspace-write"\n'
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'


def denying(pattern):
    return f'{PROFILE}[permissions.p.filesystem.":workspace_roots"]\n"{pattern}" = "deny"\n'


def test_a_copy_of_a_folder_with_hidden_files_fails_for_a_need_as_in_the_playground(home):
    config, action = denying("**/*.pem"), {"op": "run", "command": "cp -r . /tmp/copy"}
    needs = home.write("a.toml", f'[[needs]]\naction = {inline(action)}\nexpect = "allow"')
    home.write(CONFIG[2:], config)
    home.write("app/x.pem", "")
    tested = home.json("test", needs)["needs"][0]
    slots = in_the_playground({CONFIG: config}, action)
    assert attributes(slots["explanation"], "data-summary")[0] == word(tested)
    assert tested["works"] is False


def test_the_shared_folder_of_macos_is_nobodys_home(home):
    config = WORKSPACE + '[sandbox_workspace_write]\nwritable_roots = ["/Users/Shared"]'
    assert home.json("audit", "--platform", "macos", home.write("c.toml", config))["findings"] == []


def test_the_example_of_a_pattern_with_braces_is_a_file_that_it_matches(home):
    home.write(".codex/config.toml", denying("**/*.{pem,key}"))
    rows = [row for row in home.json("explain")["everyday"] if "x." in str(row["action"])]
    assert {(Path(row["action"]["path"]).name, row["outcome"]) for row in rows} == {
        ("x.pem", "deny")
    }


@pytest.mark.parametrize("program", ["python3", "python3.12", "php"])
def test_check_and_audit_know_the_same_interpreters(home, program):
    home.write(RULES[2:], f'prefix_rule(pattern=["{program}"], decision="allow")')
    home.write(".codex/.sandbox_migration", "")
    assert home.codes() == ["broad-allow-rule"]
    assert "allowed-runs-code" in [each["code"] for each in home.json("audit")["findings"]]


def test_audit_knows_each_token_that_is_masked(home):
    token = "hf_" + "aB3dE5" * 6
    server = f'[mcp_servers.a]\ncommand = "/usr/bin/a"\nargs = ["{token}"]'
    online = "sandbox_workspace_write.network_access = true\n"
    home.write(".codex/config.toml", WORKSPACE + online + server)
    answer = home.json("audit")
    assert ("secret-and-route", 5) in [(each["code"], each["line"]) for each in answer["findings"]]
    assert token not in json.dumps(answer)


def test_a_fix_keeps_the_writable_roots_that_are_set_as_suggest_does(home):
    home.write("a/x", ""), home.write("b/x", "")
    home.write(".codex/config.toml", WORKSPACE + 'sandbox_workspace_write.writable_roots = ["~/a"]')
    line = 'writable_roots = ["~/a", "~/b"]'
    assert line in home.run("explain", "--run", "touch ~/b/new")[1]
    assert line in home.run("suggest", "--recipe", "folder=~/b")[1]


def test_check_counts_the_ways_out_that_audit_lists(home):
    programs = ("bash", "git", "npm", "ls", "an-unheard-of-tool", "another")
    rules = (f'prefix_rule(pattern=["{name}"], decision="allow")\n' for name in programs)
    home.write(RULES[2:], "".join(rules))
    codes = [each["code"] for each in home.json("audit")["findings"]]
    unchecked = codes.count("not-checked")
    assert 0 < unchecked < len(codes)
    said = load_wording("en")("audit.pointer", count=len(codes) - unchecked, unchecked=unchecked)
    assert said.backticked in " ".join(home.run("check")[1].split())
