"""The loader goes on past a mistake, and `check` reports each."""

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from advice.machines import FILTERED, PATHS, WRITE, check_scenario, findings, rule, scenario, spots
from codex_guide.model.config.layers import merge
from codex_guide.model.evaluate import evaluate
from codex_guide.model.limits import MAX_MISTAKES
from maintainer_tools.differential.keys import all_keys

ODD_VALUES = [1, -1, True, "", "x", [], [1], ["x"], {}, {"a": 1}, [{"a": 1}], [{}]]


def error_lines(config="", **keys):
    return [f.location.line for f in findings(config, **keys) if f.severity == "error"]


@pytest.mark.parametrize(
    ("config", "lines"),
    [
        ('model = “a”\nweb_search = 1\nlog_dir = "C:\\Users"', [1, 2, 3]),
        (PATHS + '"a" = "read"\n"/b/*" = "write"\n"/c" = "red"\n"d" = "read"', [5, 6, 7, 8]),
        (FILTERED + '"https://a.test" = "allow"\n"*" = "deny"\n"[" = "allow"', [7, 8, 9]),
        ("[mcp_servers.a]\n[mcp_servers.b]\nargs = []\n[history]\nmax_bytes = -1", [1, 2, 5]),
    ],
)
def test_each_mistake_in_a_config_is_reported(config, lines):
    assert error_lines(config) == lines


def test_a_mistake_in_the_config_does_not_hide_one_in_the_requirements():
    found = findings("[mcp_servers.a]", requirements="allowed_approval_policies = []")
    assert {finding.code for finding in found} == {"wrong-value", "invalid-requirements"}


def test_each_mistake_in_a_rules_file_is_reported_and_the_rest_is_checked():
    faulty = [rule("deny", "a"), "prefix_rule([b])\n", "prefix_rule([“c”])\n"]
    rules = "".join(faulty) + 'prefix_rule(["d"], match = ["e"])\n' + rule("prompt", "f g")
    assert spots(WRITE, rules=rules) == [
        *(("broken-rules", n) for n in range(1, 5)),
        ("dead-rule", 5),
    ]


def test_a_definition_that_fails_is_not_blamed_again_where_it_is_used():
    assert error_lines(rules='words = ["a"] + 1\nprefix_rule(words)\n') == [1]


def test_the_mistakes_in_one_rules_file_are_bounded():
    assert len(error_lines(rules=rule("deny", "a") * 1000)) == MAX_MISTAKES


@settings(max_examples=500)
@given(
    st.lists(st.tuples(st.sampled_from(list(all_keys())), st.sampled_from(ODD_VALUES)), max_size=4)
)
def test_going_on_past_any_wrong_values_ends_in_findings(chosen):
    files = {}
    for key, value in chosen:
        if key.path:
            files[key.file] = merge(files.get(key.file, {}), key.set_to(value))
    machine = scenario(files={name: tomli_w.dumps(table) for name, table in files.items()})
    is_refused = evaluate(machine).outcome == "invalid"
    has_error = any(finding.severity == "error" for finding in check_scenario(machine))
    assert has_error or not is_refused
