"""`code` quotes what ran, and nothing replaces a part of its setup."""

import pytest

from codex_guide.claims.loader import load_claims

SETUP = """\
[setups.base]
config = '''
sandbox_mode = "read-only"  # not network_access = true
project_root_markers = ["never", "a#b"]
approval_policy = "on-request"
'''
args = ["exec", "--sandbox", "read-only"]
env = { A = "1" }
hosts = { "a.test" = "private" }
links = { b = "/srv" }
platform = "linux"
client = "exec"
answer = "accept"
cwd = "pkg"
git = false
release = "0.1.0"
"""
ACTION = 'action = { op = "listen" }'
# The line that is tested comes last.
PLACES = {
    "table": f'[tables.t]\ncolumns = ["base"]\nrows = [{{ {ACTION}, expect = "deny" }}]\nLINE',
    "row": f'[tables.t]\ncolumns = ["base"]\n[[tables.t.rows]]\n{ACTION}\nexpect = "deny"\nLINE',
    "row with a setup": f'[[tables.t.rows]]\nsetup = "base"\n{ACTION}\nexpect = "deny"\nLINE',
    "action": '[tables.t]\nrows = [{ setup = "base", expect = "deny" }]\n'
    f"[[tables.t.actions]]\n{ACTION}\nLINE",
}


@pytest.fixture
def misleading(tmp_path):
    def messages(text):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        found = load_claims(tmp_path)
        assert found.problems == []
        assert all(problem.location.line == text.count("\n") + 1 for problem in found.misleading)
        return [problem.message for problem in found.misleading]

    return messages


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("line", "replaced"),
    [
        ('config = ""', "~/.codex/config.toml"),
        ('files = { "~/.codex/config.toml" = "" }', "~/.codex/config.toml"),
        ('files = { "/home/dev/.codex/config.toml" = "" }', "/home/dev/.codex/config.toml"),
        ('files = { "../.codex/./config.toml" = "" }', "../.codex/./config.toml"),
        ('env = { A = "2", B = "2" }', "A"),
        ('hosts = { "a.test" = "public" }', "a.test"),
        ('links = { b = "/tmp" }', "b"),
        ('platform = "macos"', "platform"),
        ('client = "interactive"', "client"),
        ('answer = "decline"', "answer"),
        ('cwd = "~"', "cwd"),
        ("git = true", "git"),
        ('release = "0.2.0"', "release"),
        ('env = { A = "1", B = "2" }', None),
        ('rules = "# more"', None),
        ('args = ["--search"]', None),
    ],
)
def test_a_part_may_add_to_a_setup_but_not_replace(misleading, place, line, replaced):
    found = misleading(SETUP + PLACES[place].replace("LINE", line))
    wanted = [f"this replaces `{replaced}` of setup `base`"] if replaced else []
    assert [message.partition(",")[0] for message in found] == wanted


@pytest.mark.parametrize("place", ["row", "row with a setup", "action"])
@pytest.mark.parametrize(
    ("code", "command", "is_true"),
    [
        ("git commit -m x", "git commit -m x", True),
        ("git commit", "git commit -m x", True),
        ("ls | wc", "ls | wc", True),
        ("git status", "git commit -m x", False),
        ("git c", "git commit", False),
        ("commit", "git commit", False),
        ("git status", "git status && git commit", False),
        ("git status", "git status > ~/a", False),
        ("git push --force", "git push", False),
    ],
)
def test_code_over_a_command(misleading, place, code, command, is_true):
    text = PLACES[place].replace(ACTION, f'action = {{ op = "run", command = "{command}" }}')
    found = misleading(SETUP + text.replace("LINE", f'code = "{code}"'))
    assert len(found) == (0 if is_true else 1)


@pytest.mark.parametrize(
    ("code", "is_true"),
    [
        ('sandbox_mode = "read-only"', True),
        ("read-only + on-request", True),
        ('"a#b"]', True),
        ("codex exec --sandbox read-only", True),
        ("--sandbox read-only", True),
        ("~/.codex/config.toml", True),
        ("Linux", True),
        ("A=1", True),
        ('sandbox_mode = "workspace-write"', False),
        ('mode = "read-only"', False),
        ("read-only + never", False),
        ("network_access = true", False),
        ("read", False),
        ("codex exec", False),
        ("codex --sandbox read-only", False),
        ("--sandbox workspace-write", False),
        ("macOS", False),
    ],
)
def test_code_over_a_setup(misleading, code, is_true):
    assert len(misleading(f"{SETUP}code = '{code}'")) == (0 if is_true else 1)
