"""Our PowerShell reader agrees with tree-sitter-powershell, the grammar that Codex uses."""

import re
from collections import Counter

import pytest
import tree_sitter_powershell
from hypothesis import given, settings
from hypothesis import strategies as st
from tree_sitter import Language, Parser

from codex_guide.model.syntax.powershell import read_powershell

PARSER = Parser(Language(tree_sitter_powershell.language()))
# Doubt is safe, but a reader that always doubted would pass. The words below are the hard ones.
MAX_SHARE_IN_DOUBT = 0.25
PLAIN_NODES = {
    *("program", "statement_list", "pipeline", "pipeline_chain", "pipeline_chain_tail", "command"),
    *("command_name", "command_elements", "command_argument_sep", "command_parameter", "comment"),
    *("generic_token", "array_literal_expression", "unary_expression", "string_literal"),
    *("verbatim_string_characters", "expandable_string_literal", "empty_statement"),
    *("integer_literal", "decimal_integer_literal", "expression_with_unary_operator"),
}
# Only words that Codex would take as literal, so that the grammar alone decides.
NAMES = [
    *("git", "Get-Item", "npm.cmd", r".\a.bat", r"..\a", r"C:\a.exe", "中文", "docker", "format"),
    *("./a", "exit", "exit-x", "%"),
]
ARGUMENTS = [
    *(".", "..", r".\a", "../a", ".git", "*.py", r"C:\a", "/c", "~/a", "%A%", "a=b", "a:b", "a+b"),
    *("5", "-1", "中文", "http://a.b/c?d=e", "-a", "-Force", "-not", "-eq", "-?", "--a", "--a-b"),
    *("--a:b", "--a=b", "--a=5", "--a=x.y", "-", "--", "-n5", "-a.b", "--sha1", "-join"),
    *("'a b'", "'it''s'", '"a # b"', '"a`nb"', "'a\nb'", "'--a=b'", '"it\'s"'),
]
JOINERS = ["; ", ";", " | ", "|", " && ", " || ", "\n", "\r\n", " # c\n", " |\n", ";;", "\n\n"]


@st.composite
def scripts(draw):
    script = ""
    for joiner in ["", *draw(st.lists(st.sampled_from(JOINERS), max_size=2))]:
        arguments = draw(st.lists(st.sampled_from(ARGUMENTS), max_size=3))
        script += joiner + " ".join([draw(st.sampled_from(NAMES)), *arguments])
    return script + draw(st.sampled_from(["", "", ";", "\n", " ", " # c"]))


def nodes(node):
    yield node
    for child in node.named_children:
        yield from nodes(child)


def command_names(text):
    """None if Codex would not accept the tree."""
    masked = re.sub(r"(?<![^\s;|&])(--[\w-]+)=", r"\1 ", text)
    found = list(nodes(PARSER.parse(masked.encode()).root_node))
    if found[0].has_error or any(node.type not in PLAIN_NODES for node in found):
        return None
    return [node.text.decode() for node in found if node.type == "command_name"]


def test_scripts_are_split_where_the_grammar_splits_them():
    kinds = Counter()

    @settings(max_examples=2000)
    @given(scripts())
    def check(text):
        script = read_powershell(text)
        if script.is_doubtful:
            kinds["in doubt"] += 1
            return
        kinds["whole" if script.obstacle else "split"] += 1
        assert ([words[0] for words in script.commands] or None) == command_names(text)

    check()
    assert kinds["whole"] and kinds["split"]
    assert kinds["in doubt"] <= MAX_SHARE_IN_DOUBT * kinds.total()


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("$env:CI='1'; npm test", "$env:CI='1'"),
        ("git push > out.txt", ">"),
        ("Remove-Item a -Force:$true", "-Force:$true"),
        ("npm i left-pad@1", "left-pad@1"),
        ("git commit -m “a”", "“"),
        ("& git push", "&"),
    ],
)
def test_the_obstacle_is_pointed_at(text, spelt):
    obstacle = read_powershell(text).obstacle
    assert text[obstacle.start : obstacle.end] == spelt
