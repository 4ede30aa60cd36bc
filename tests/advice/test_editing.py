"""A plan, written into a config however that is laid out."""

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from advice.needing import machine
from codex_guide.advice.editing import edited
from codex_guide.advice.needs.recipes import recipe_needs
from codex_guide.advice.suggest.suggest import suggest
from codex_guide.model.edit import Edit

# One choice from each makes a config: the top level's lines, and then tables in any order.
TOP = (
    ("", 'model = "gpt-5" # 模型\n', 'notify = [\n  "a", # first\n]\nwhen = 2027-01-02\n'),
    ("", '# mode\nsandbox_mode = "workspace-write" # why\n', "sandbox_mode = 'read-only'\n"),
)
WORKSPACE = (
    ("", ""),
    ("sandbox_workspace_write.network_access = true\n", ""),
    ('sandbox_workspace_write = { writable_roots = ["/srv"] } # inline\n', ""),
    ("", '[sandbox_workspace_write] # head\nwritable_roots = [\n  "/srv", # one\n]\n'),
    ("", "[ sandbox_workspace_write ]\n  network_access = false # off\n"),
)
FEATURES = (
    ("", ""),
    ("features.memories = true\n", ""),
    ("features = { network_proxy = false, memories = true }\n", ""),
    ("features = {\n  memories = true, # 1.1\n}\n", ""),
    ("", "[features]\nnetwork_proxy = true # on\n"),
    ("", "[features]\nnetwork_proxy.enabled = false\n"),
    ("", '[features.network_proxy]\ndomains = { "a.test" = "allow" }\n'),
    ("", '[features.network_proxy.domains]\n"a.test" = "allow"\n'),
)
PROFILE = (
    ("", ""),
    (
        'default_permissions = "p"\n',
        '[permissions.p]\nextends = ":workspace"\nnetwork.enabled = false\n',
    ),
    ('default_permissions = "p"\npermissions = { p = { extends = ":workspace" } }\n', ""),
    (
        'default_permissions = "p"\n',
        '[permissions.p.filesystem]\n":root" = "read"\n":workspace_roots" = "write"\n',
    ),
)
OTHER_TABLES = (
    '# a server\n[mcp_servers.a]\ncommand = "a"\nenv = { TOKEN = "sk-hunter2" } # hunter2\n',
    '[[skills.config]]\npath = "/a"\nenabled = true\n',
    '[mcp_servers.b]\ncommand = """\n[features]\n"""\n',
    '[[skills.config]]\npath = "/b"\nenabled = true\n',
)


@st.composite
def configs(draw):
    top = [draw(st.sampled_from(choices)) for choices in TOP]
    pairs = [draw(st.sampled_from(choices)) for choices in (WORKSPACE, FEATURES, PROFILE)]
    tables = draw(st.permutations([*(table for _, table in pairs), *OTHER_TABLES]))
    text = "".join(top + [line for line, _ in pairs]) + "\n".join(filter(None, tables))
    if draw(st.booleans()):
        text = "\ufeff" + text.replace("\n", "\r\n")
    return text.rstrip() if draw(st.booleans()) else text


@settings(max_examples=30)
@given(configs(), st.sampled_from([["npm"], ["npm", "secrets", "commit"], ["review-edits"]]))
def test_no_key_comment_or_line_end_is_lost(text, recipes):
    found = suggest(recipe_needs(recipes, "linux"), machine(text))
    assert found.is_proved
    for file in found.files:
        assert "hunter2" not in "".join(file.diff)
        assert file.text.startswith("\ufeff") == text.startswith("\ufeff")
        assert file.text.count("\r\n") == (file.text.count("\n") if "\r\n" in text else 0)
        old, new = (tomli.loads(each.lstrip("\ufeff")) for each in (text, file.text))
        assert all(new[key] == old[key] for key in old.keys() & {"mcp_servers", "skills", "when"})
        # Each comment, header and key's name is still there, in the same order.
        rest = file.text
        for line in text.lstrip("\ufeff").splitlines():
            for part in (line.partition("=")[0], line.partition("#")[2]) if "=" in line else [line]:
                assert part.strip() in rest
                rest = rest[rest.index(part.strip()) :]


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [
        ("#:schema s\n# about t\n[t]\n", ("a",), "#:schema s\na = 1\n\n# about t\n[t]\n"),
        ("[t]\nb = 2\n\n# about u\n[u]\n", ("t", "a"), "[t]\nb = 2\na = 1\n\n# about u\n[u]\n"),
        ("a = 0 # why\n", ("a",), "a = 1 # why\n"),
        ("[t.u]\n", ("t", "a"), "[t.u]\n\n[t]\na = 1\n"),
    ],
)
def test_a_setting_goes_beside_its_kin_and_parts_no_comment_from_its_table(text, keys, result):
    assert edited(text, Edit({keys: 1})) == result


def test_what_cannot_be_written_exactly_is_not_written():
    assert edited("[[t]]\n", Edit({("t",): 1})) is None
