"""A link comes from anybody, so its content is bounded and checked."""

import base64
import json
import random
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.playground.engine.share import links
from codex_guide.playground.engine.sheet import InputError, Question, SetupForm, Sheet, sheet_data
from playground.helpers import (
    AUTO,
    CONFIG,
    ROOT,
    RULES,
    ask,
    attributes,
    elements,
    sheet,
    summaries,
)

PIECES = [
    *("", " ", "\n", "\0", "\ud800", "沙盒", "😀", "`", "{a}", "'", '"', "\\", "..", "/", "~", "*"),
    *("<img src=x onerror=alert(1)>", "C:\\", "-c a", "--cd x", "exec", "http://[", ":99999"),
    *("label.auto", "[projects]", "a = 1", "prefix_rule(['a'])", AUTO, CONFIG, RULES, ".git"),
    *("linux", "windows", "connect", "rename", "private", "git commit", "curl http://a"),
]


def packed(content):
    return links.PREFIX + base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
CHOICES = {"platform": ["macos", "windows"], "op": ["connect", "read", "rename"]}


def field(name, default):
    if name in CHOICES:
        return st.sampled_from(CHOICES[name])
    if isinstance(default, bool):
        return st.booleans()
    return TEXT if isinstance(default, str) else st.dictionaries(TEXT, TEXT, max_size=3)


@st.composite
def records(draw, kind):
    """A few of its fields, and now and then one of the wrong type."""
    names = draw(st.lists(st.sampled_from(kind._fields), unique=True, max_size=4))
    record = {name: draw(field(name, kind._field_defaults[name])) for name in names}
    if names and draw(st.sampled_from([False] * 15 + [True])):
        record[names[0]] = draw(st.sampled_from([None, 1, [], {"a": 1}]))
    return record


def test_a_sheet_survives_its_link():
    setup = SetupForm("名", {CONFIG: "\ufeff# 註解\r\n"}, "codex -s x", "windows", git=False)
    original = Sheet((setup, SetupForm()), Question("rename", "a", "b"), (Question(),), (setup,))
    assert sheet_data(links.decode(links.encode(original))) == sheet_data(original)


def test_links_that_the_first_release_made_still_open():
    lines = (ROOT / "tests/playground/links_v1.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 6
    for link in map(json.loads, lines):
        assert sheet_data(links.decode(link["fragment"]), whole=False) == link["sheet"]
        reply = ask("view", sheet=ask("open", fragment=link["fragment"]))
        assert summaries(reply, "explanation") == link["answer"], link["name"]


def test_a_link_cut_short_or_altered_never_opens_as_something_else():
    fragment = links.encode(Sheet((SetupForm(files={CONFIG: AUTO}),)))
    original = ask("open", fragment=fragment)
    for index in range(len(fragment)):
        assert "damaged" in ask("open", fragment=fragment[:index])["error"]
        altered = ask("open", fragment=fragment[:index] + "A" + fragment[index + 1 :])
        assert altered == original or "damaged" in altered["error"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b" " * 20_000_000, "link-size"),
        (random.Random(1).randbytes(40_000), "link-size"),
        (b"[" * 100_000, "link"),
        (b'"\\' * 100_000, "link"),
        (b"9" * 100_000, "link"),
        (b"\xff", "link"),
        (b'{"setups": []}', "link"),
        (b'{"setups": [{}, {}, {}]}', "link"),
        (b'{"setups": [{"__proto__": {}}]}', "link"),
        (b'{"setups": [{"platform": "amiga"}]}', "link"),
        (b'{"setups": [{}], "rows": [' + b"{}," * 50 + b"{}]}", "link"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_content_past_the_limits_is_refused(content, code):
    with pytest.raises(InputError, match=f"^{code}$"):
        links.decode(packed(content))


def test_a_setup_too_large_for_a_link_is_refused_when_sharing():
    rules = "".join("prefix_rule(['git', 'push'])\n" for _ in range(6000))
    reply = ask("share", sheet=sheet(files={RULES: rules}))
    assert "too much for a link" in reply["error"]


@pytest.mark.long
def test_any_link_gets_answers_or_a_message_and_no_markup_of_its_own():
    answered = []

    @settings(max_examples=400)
    @given(st.lists(records(SetupForm), min_size=1, max_size=2), records(Question), TEXT)
    def holds(setups, question, target):
        data = {"setups": setups, "question": question | {"target": target}}
        opened = ask("open", fragment=packed(json.dumps(data).encode()))
        if "error" in opened:
            return
        assert ask("share", sheet=opened).keys() & {"fragment", "error"}
        assert ask("trust", sheet=opened, level="trusted").keys() & {"config", "error"}
        reply = ask("view", sheet=opened)
        nodes = [node for slot in reply.get("slots", {}).values() for node in slot]
        assert not {"img", "script"} & {element[0] for element in elements(nodes)}
        assert all(address.startswith("../") for address in attributes(nodes, "href"))
        answered.append(bool(nodes))

    holds()
    assert answered.count(True) > 100
