"""What the shared writers write reads back as the same thing."""

import tomli
from hypothesis import example, given
from hypothesis import strategies as st

from codex_guide.model.scenario import CLIENTS, join_client, split_client
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.report.markdown import markdown_table

VALUES = st.recursive(
    st.text() | st.booleans() | st.integers(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.text(), st.text(), VALUES)
@example("a.b", "", "\x7f")
def test_inline_toml_is_one_line_that_reads_back(table, key, value):
    line = f"{toml_key(table, key)} = {inline(value)}"
    assert "\n" not in line
    assert tomli.loads(line) == {table: {key: value}}


@given(st.sampled_from(CLIENTS), st.lists(st.sampled_from(["-p", "exec", "e"])))
def test_a_client_survives_its_command_line(client, words):
    args = ("-c", *words)
    assert split_client(join_client(client, args)) == (client, args)


def test_e_is_exec():
    assert split_client(["e", "-p", "e"]) == ("exec", ("-p", "e"))


def test_a_bar_stays_in_its_cell():
    assert markdown_table(["a"], [["b | c"]]) == "| a |\n| --- |\n| b \\| c |"
