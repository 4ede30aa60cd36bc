"""Input past a limit, or built to hurt, gets an answer that names the cause."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.model.verdict import SUMMARIES
from model.scenario_parts import PROFILE, PROXY, WORKSPACE, run, verdict, write


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ("#" * 1_000_001, "limit.file-size"),
        ("a = " + "[" * 101 + "]" * 101, "limit.nesting"),
        ("a = " + "[" * 100_000, "limit.nesting"),
        ("a" + ".a" * 200_000 + " = 1", "limit.nesting"),
        ("a = " + "9" * 5000, "config.huge-number"),
        (PROFILE + '"/srv/' + "{a,b}" * 40 + '*" = "deny"', "unmodelled.glob"),
    ],
    ids=range(6),
)
def test_a_config_past_a_limit_is_refused(config, code):
    assert verdict({"op": "read", "path": "/srv/a"}, config).reasons[-1].code == code


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ("for i in range(1000000000):\n    pass", "limit.starlark-steps"),
        ("x = 'a' * 1000000000000", "limit.starlark-steps"),
        ("x = 'a'\nfor i in range(99):\n    x += x", "limit.starlark-steps"),
        ("x = [1]\nfor i in range(99):\n    x = [x, x]\ny = x == x", "limit.starlark-steps"),
        ("x = 2\nfor i in range(99):\n    x = x * x", "limit.starlark-steps"),
        ("x = 'a' * 9999\ny = x.replace('a', x).replace('a', x)", "limit.starlark-steps"),
        ("x = '%999999999s' % 'a'", "unmodelled.starlark"),
        ("x = '{0.__class__}'.format('a')", "unmodelled.starlark"),
        ("x = ().__class__", "unmodelled.starlark"),
        ("def f():\n    f()\nf()", "limit.nesting"),
        ("x = " + "[" * 101 + "]" * 101, "limit.nesting"),
        ("x = " + "1 + " * 50_000 + "1", "limit.nesting"),
        ("x = " + "-" * 50_000 + "1", "limit.nesting"),
    ],
    ids=range(13),
)
def test_runaway_rules_are_stopped(rules, code):
    answer = verdict(run("ls"), rules=rules)
    assert (answer.outcome, answer.reasons[-1].code) == ("unknown", code)


@pytest.mark.parametrize("call", ["open('a', 'w')", "__import__('os')", "eval('1')"])
def test_rules_cannot_reach_python(call):
    codes = [reason.code for reason in verdict(run("ls"), rules=call).reasons]
    assert "rules.undefined-name" in codes


@pytest.mark.parametrize("script", ["$(" * 5000, "( " * 5000, "{ " * 5000, '"${a' * 5000])
def test_a_deep_script_is_refused(script):
    assert verdict(run(script)).reasons[-1].code == "limit.nesting"


def test_a_link_loop_is_named():
    assert verdict(write("a/x"), links={"a": "b", "b": "a"}).reasons[-1].code == "limit.link-loop"


def test_wildcards_that_would_backtrack_for_ever_do_not():
    name = "a" * 200
    config = PROXY + f'"{"*a" * 60}*b" = "allow"'
    assert verdict({"op": "connect", "host": name}, config).reasons[-1].code == "domain.unlisted"
    config = PROFILE + f'"/srv/{"**/" * 60}{"*a" * 60}b" = "deny"'
    assert verdict({"op": "read", "path": "/srv/" + "a/" * 99 + name}, config).outcome == "allow"


@pytest.mark.parametrize(
    "config",
    [
        'key = "sk-SECRET" x',
        "key = sk-SECRET",
        'sandbox_mode = "sk-SECRET"',
        'model = ["sk-SECRET"]',
    ],
)
def test_an_error_never_quotes_a_value(config):
    answer = verdict(write("a"), config)
    assert answer.outcome == "invalid"
    assert "SECRET" not in repr(answer)


SAMPLES = {
    "config": PROFILE
    + '"~/a" = "deny"\n":workspace_roots" = { "**/*.env" = "deny", b = "read" }\n',
    "proxy": PROXY + '"**.a.test" = "allow"\n"[::1]:80" = "deny"\n',
    "rules": 'def f(a, *b):\n    prefix_rule([a, list(b)], match=[f"{a} x"])\n'
    'for v in ["ls", "rm"][:2]:\n    f(v, "x", "%s" % v)\nnetwork_rule("a.test", "http", "deny")\n',
    "script": 'for f in $(ls "a b"); do rm -f `x` ${f} <<E; done | (cat)\nE\ncase a in b) ;; esac',
}


ASK = {
    "config": lambda text: verdict(write("b/c.env"), text),
    "proxy": lambda text: verdict({"op": "connect", "host": "a.test"}, text),
    "rules": lambda text: verdict(run("ls x"), WORKSPACE, text),
    "script": lambda text: verdict(run(text)),
}


@st.composite
def mutations(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 3))
        put = draw(st.sampled_from([*"[]{}()\"'\\*.:=$\n\0 1é", "\ud800", ""]))
        text = text[:start] + put + text[end:]
    return text


@pytest.mark.parametrize("kind", SAMPLES)
def test_any_mutation_of_valid_input_gets_a_verdict(kind):
    summaries = set()

    @settings(max_examples=400)
    @given(mutations(SAMPLES[kind]))
    def check(text):
        summaries.add(ASK[kind](text).summary)

    check()
    assert len(summaries) > 1
    assert summaries <= set(SUMMARIES)


@pytest.mark.parametrize(
    "files",
    [
        {"~/.codex/config.toml": '[mcp_servers.a.http_headers]\n"Bearer sk-SECRET123" = true'},
        {"~/.codex/rules/a.rules": "prefix_rule(pattern=[ghp_SECRET123])"},
    ],
)
def test_a_token_pasted_as_a_name_is_not_repeated(files):
    answer = verdict(run("ls"), files=files)
    assert any("…" in str(reason.params) for reason in answer.reasons)
    assert "SECRET" not in repr(answer)


def test_a_deep_key_in_a_flag_is_refused():
    args = ["-c", "a." * 1500 + "a=1"] * 2
    assert verdict(run("ls"), args=args).reasons[-1].code == "limit.nesting"
