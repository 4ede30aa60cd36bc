"""Our shell reader agrees with tree-sitter-bash, the grammar that Codex uses."""

import re
from collections import Counter
from itertools import product

import pytest
import tree_sitter_bash
from hypothesis import given, settings
from hypothesis import strategies as st
from tree_sitter import Language, Parser

from codex_guide.model.decide.dangerous import is_dangerous
from codex_guide.model.syntax.shell import read_script

PARSER = Parser(Language(tree_sitter_bash.language()))
# Of scripts that the grammar reads. Giving up is safe, but a reader that always did would pass.
MAX_SHARE_GIVEN_UP = 0.01
PLAIN_NODES = {
    *("program", "list", "pipeline", "command", "command_name", "word", "number", "string"),
    *("string_content", "raw_string", "concatenation", "&&", "||", ";", "|", '"'),
}
PROGRAMS = ["ls", "rm", "rm", "git", "./x", "sudo rm", "A=1 rm", "'rm'", "time", "export", "! rm"]
PLAIN_WORDS = ["a", "-f", "-rf", "--", "12", "a=b", "'x y'", '"x;y"', "a'b'c", "中文", '""', "do"]
OTHER_WORDS = [
    *("$x", '"$x"', "${x:-a}", "$(rm -f a)", "`rm -f a`", '"$(rm -f a)"', "<(ls)", "$((1+2))"),
    *("*.log", "~", "{a,b}", "a\\ b", '"a\\"b"', "$'a'", "> log", "2>&1", "<<< a", "\\\n a"),
]
JOINERS = [" && ", " || ", "; ", " | ", "\n", " &&\n", " & ", " # c\n"]
WRAPPERS = [
    *["{}"] * 8,
    *("({})", "{{ {}; }}", "if {}; then ls; fi", "for a in b; do {}; done", "f() {{ {}; }}"),
    *("while ls; do {}; done", "case a in b) {};; esac", "[[ -e a ]] && {}", "cat <<E\na\nE\n{}"),
]


@st.composite
def scripts(draw):
    words = st.sampled_from(PLAIN_WORDS + OTHER_WORDS if draw(st.booleans()) else PLAIN_WORDS)
    script = ""
    for joiner in ["", *draw(st.lists(st.sampled_from(JOINERS), max_size=2))]:
        command = [draw(st.sampled_from(PROGRAMS)), *draw(st.lists(words, max_size=3))]
        script += joiner + " ".join(command)
    return draw(st.sampled_from(WRAPPERS)).format(script)


def nodes(node):
    yield node
    for child in node.children:
        yield from nodes(child)


def literal(node):
    text = node.text.decode()
    if node.type in ("concatenation", "command_name"):
        parts = [literal(child) for child in node.named_children]
        return None if None in parts else "".join(parts)
    if node.type in ("word", "number"):
        return None if re.search(r"^=|[][{}*?\\~^#$`]", text) else text
    if node.type == "string" and re.search(r'[$`]|\\["\\\n]', text[1:-1]):
        return None
    return text[1:-1] if node.type in ("string", "raw_string") else None


def grammar_view(script):
    """Whether the script is plain, and the literal words of each command; None on a parse error."""
    found = list(nodes(PARSER.parse(script.encode()).root_node))
    if found[0].has_error:
        return None
    is_plain = all(node.type in PLAIN_NODES for node in found)
    commands = []
    for node in (node for node in found if node.type == "command"):
        name = node.child_by_field_name("name")
        words = [literal(part) for part in (name, *node.children_by_field_name("argument"))]
        is_plain &= None not in words and name.children[0].type == "word"
        if words[0] is not None:
            commands.append([word for word in words if word is not None])
    return is_plain, commands


def compare(text):
    """Hold the reader to the grammar, and name the kind of case."""
    script, expected = read_script(text), grammar_view(text)
    if expected is None or not script.is_complete:
        assert script.obstacle
        return "malformed" if expected is None else "given up"
    is_plain, commands = expected
    assert (script.obstacle is None) == is_plain
    if is_plain:
        assert script.commands == commands
    dangerous = any(map(is_dangerous, commands))
    assert any(map(is_dangerous, script.commands)) == dangerous
    return is_plain, dangerous


def test_scripts_are_split_and_flagged_as_the_grammar_does():
    kinds = Counter()

    @settings(max_examples=2000)
    @given(scripts())
    def check(text):
        kinds[compare(text)] += 1

    check()
    assert all(kinds[kind] for kind in product([True, False], repeat=2))
    assert kinds["given up"] <= MAX_SHARE_GIVEN_UP * kinds.total()


@pytest.mark.parametrize(
    ("text", "kind", "spelt"),
    [
        ("swift test > log 2>&1", "redirect", ">"),
        ("A=1 make", "assignment", "A="),
        ("rm *.log", "wildcard", "*"),
        ('echo "$HOME"', "expansion", "$HOME"),
        ("ls && (make)", "structure", "("),
    ],
)
def test_the_obstacle_is_pointed_at(text, kind, spelt):
    obstacle = read_script(text).obstacle
    assert (obstacle.kind, text[obstacle.start : obstacle.end]) == (kind, spelt)
