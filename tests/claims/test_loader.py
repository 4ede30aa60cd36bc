"""Claim files become claims, or problems with a file and a line; never a crash."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.claims.loader import load_claims

TEXT = """\
[setups.base]
config = 'sandbox_mode = "read-only"'
args = ["--search"]
hosts = { "a.example" = "public" }

[setups.child]
extends = "base"
rules = "# 沒有規則"
hosts = { "b.example" = "private" }

[tables.matrix]
columns = ["base", "child"]
files = { "a" = "1" }

[[tables.matrix.rows]]
args = ["--strict-config"]
action = { op = "run", command = "ls" }
expect = [
  "allow",
  "deny",
]
sandboxed = [true, "-"]
prints = ["", "no"]

[tables.turned]
actions = [{ action = { op = "listen" } }, { action = { op = "read", path = "a" }, code = "a" }]
rows = [{ setup = "child", release = "0.1.0", expect = ["deny", "allow"] }]

[tables.plain]
rows = [{ setup = "base", action = { op = "listen" }, expect = "deny" }]

[sources.manual]
title = "Manual"
url = "https://example.org/"
read = 2027-01-02

[flows.one]
steps = [{ ask = "a", exit = "yes", then = "b", outcome = "deny" }]
otherwise = { then = "c", outcome = "allow" }
"""


@pytest.fixture
def load(tmp_path):
    folder = tmp_path / "docs/claims"
    folder.mkdir(parents=True)

    def load_texts(*texts):
        for name, text in zip("ab", texts, strict=False):
            (folder / f"{name}.toml").write_text(text, encoding="utf-8")
        return load_claims(folder)

    return load_texts


def test_each_cell_is_a_claim_with_its_own_line(load):
    loaded = load(TEXT)
    assert loaded.problems == []
    written = [claim for table in loaded.tables.values() for claim in table.claims]
    assert [(c.id, c.setup, c.expect, c.location.line, c.release) for c in written] == [
        ("matrix/1/1", "base", "allow", 19, ""),
        ("matrix/1/2", "child", "deny", 20, ""),
        ("turned/1/1", "child", "deny", 27, "0.1.0"),
        ("turned/1/2", "child", "allow", 27, "0.1.0"),
        ("plain/1/1", "base", "deny", 30, ""),
    ]
    assert [(c.sandboxed, c.prints) for c in loaded.claims[:2]] == [(True, ""), (None, "no")]


def test_setups_tables_and_rows_add_up_without_leaking(load):
    _, child, *_, plain = (claim.scenario for claim in load(TEXT).claims)
    assert set(child.setup.files) == {"~/.codex/config.toml", "~/.codex/rules/default.rules", "a"}
    assert set(child.setup.hosts) == {"a.example", "b.example"}
    assert child.setup.args == ("--search", "--strict-config")
    assert (set(plain.setup.files), plain.setup.args) == ({"~/.codex/config.toml"}, ("--search",))


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[tables.plain]", "[tables.plain", 29, "not valid TOML"),
        ("[flows.one]", "[flow.one]", 37, "unknown key `flow` (did you mean `flows`?)"),
        ("rules =", "rule =", 8, "unknown key `rule`"),
        ('"private"', '"secret"', 9, "`hosts` must be one of"),
        ('extends = "base"', 'extends = "bass"', 7, "no setup `bass`"),
        ('extends = "base"', 'extends = "child"', 7, "setups extend each other"),
        ('  "deny",', '  "unknown",', 20, "`expect` must be one of allow, ask, deny, invalid"),
        ('  "deny",\n', "", 18, "`expect` needs a list of 2"),
        ('expect = ["deny", "allow"]', 'expect = "deny"', 27, "`expect` needs a list of 2"),
        ('[true, "-"]', "true", 22, "`sandboxed` is for an allowed `run`"),
        (', command = "ls"', "", 17, "`run` needs `command`"),
        ('setup = "base", ', "", 30, "`setup` is missing"),
        ("[tables.plain]", "[tables.plain]\ncompare = true", 30, "at least two columns"),
        ("[tables.plain]", '[tables.plain]\nstyle = "tree"', 31, "needs an `action` with a `path`"),
        ("[tables.plain]", '[tables."a b"]', 29, "may hold only"),
        ("2027-01-02", '"2027-01-02"', 35, "`read` must be a date"),
        ("https://example.org/", "javascript:x", 34, "must start with https://"),
    ],
)
def test_a_mistake_is_told_once_with_its_line(load, old, new, line, message):
    (problem,) = load(TEXT.replace(old, new, 1)).problems
    assert str(problem).startswith(f"docs/claims/a.toml:{line}: ") and message in problem.message


def test_a_name_is_global(load):
    (problem,) = load(TEXT, "\n[setups.base]\n").problems
    assert str(problem) == "docs/claims/b.toml:2: `base` is already defined at docs/claims/a.toml:1"


def test_a_broken_file_does_not_hide_the_others(load):
    loaded = load("a = " + "[" * 5000, TEXT)
    assert len(loaded.tables) == 3 and len(loaded.problems) == 1


def test_a_long_chain_of_setups_needs_no_recursion(load):
    chain = "".join(f'[setups.s{n}]\nextends = "s{n + 1}"\n' for n in range(3000))
    assert load(chain + "[setups.s3000]\ngit = false").setups["s0"].data == {"git": False}


VALUES = [
    '""',
    '"x"',
    '"base"',
    "1",
    "true",
    "[]",
    "[1]",
    "[[]]",
    "[{}]",
    "{}",
    "{ a = 1 }",
    "07:00:00",
]
# The first kind of edit mostly gets past the TOML parser; the second mostly does not.
A_VALUE = re.compile(r'(?<== )(?:"[^"]*"|.*)')
ANY_PIECE = re.compile(r'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|\w+|.*\n')


@st.composite
def mutations(draw, pieces):
    text = TEXT
    for _ in range(draw(st.integers(1, 2))):
        start, end = draw(st.sampled_from([piece.span() for piece in pieces.finditer(text)]))
        text = text[:start] + draw(st.sampled_from([*VALUES, ""])) + text[end:]
    return text


@pytest.mark.parametrize("pieces", [A_VALUE, ANY_PIECE], ids=["values", "anything"])
@settings(max_examples=300)
@given(data=st.data())
def test_no_mutation_crashes_or_drops_a_claim_in_silence(tmp_path_factory, pieces, data):
    text = data.draw(mutations(pieces))
    folder = tmp_path_factory.getbasetemp() / "mutated"
    folder.mkdir(exist_ok=True)
    (folder / "a.toml").write_text(text, encoding="utf-8")
    loaded = load_claims(folder)
    assert all(1 <= p.location.line <= text.count("\n") + 1 for p in loaded.problems)
    if not loaded.problems:
        assert len(loaded.claims) >= text.count("expect")
