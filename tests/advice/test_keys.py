"""Keys that Codex ignores, keys defined twice, and how much of their names is shown."""

import re

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from advice.machines import (
    NEVER,
    PROFILE,
    TABLE,
    TRUSTED,
    WRITE,
    check_scenario,
    findings,
    scenario,
    spots,
)
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.toml_lines import first_repeat
from codex_guide.report.catalogs import load_wording

KEY_CODES = ("invented-key", "misspelt-key", "misplaced-key", "wrong-file")
SERVER = '[mcp_servers.a]\ncommand = "true"\nenabled = false\n'


@pytest.mark.parametrize(
    "config",
    [
        "[tool]\nweb_search = true",
        "[tools]\nweb_search = true",
        'disable_response_storage = true\npreferred_auth_method = "apikey"\nmodel = "m"',
        '[mcpServers.a]\ncommand = "a"',
        "[features]\nsome_new_feature = true\nweb_search = true\nundo = false",
        WRITE + TABLE + "colour = 1\nexclude_slash_tmp = true",
        TRUSTED + "colour = 1",
        "[windows]\ncolour = 1",
        SERVER + '[mcp_servers.a.env]\nANY_NAME = "1"',
    ],
)
def test_as_many_keys_are_reported_as_codex_ignores(config, lab):
    machine = scenario(config)._replace(action=Action("run", command="true"))
    warning = re.search(r"ignoring (\d+) unrecognized", lab.run(machine).message)
    reported = [finding for finding in check_scenario(machine) if finding.code in KEY_CODES]
    assert len(reported) == (int(warning[1]) if warning else 0)


def test_so_are_those_in_a_permission_profile_of_which_codex_says_nothing():
    config = PROFILE + "colour = 1\n[permissions.p.network]\nshade = 2"
    assert spots(config) == [("invented-key", 4), ("invented-key", 6)]


@pytest.mark.parametrize(
    ("config", "real"),
    [
        ("[tool]\nweb_search = true", "tools"),
        ('[mcpServers.a]\ncommand = "a"', "mcp_servers"),
        ('model_reasoning_efort = "high"', "model_reasoning_effort"),
        ("[features]\nshell_snapshots = true", "shell_snapshot"),
        (WRITE + "[sandbox_workspace_writ]\nnetwork_access = true", "sandbox_workspace_write"),
    ],
)
def test_a_near_miss_gets_the_real_name(config, real):
    [finding] = findings(config)
    assert (finding.code, finding.cause.params["real"]) == ("misspelt-key", real)


@pytest.mark.parametrize(
    "token",
    [
        "sk-abcdefgh",
        "ghp_abcdefghij",
        "QzWxEcRvTbYn",
        "abcdefghijklmnopqrstuv",
        "a1b2c3d4",
        "AKIAQZWXECRV",
    ],
)
@pytest.mark.parametrize(
    "config",
    [
        "{0} = 1",
        "[{0}]\n" + NEVER,
        "[features]\n{0} = true",
        '[features]\n{0} = "a"',
        "[features.network_proxy]\n{0} = 1",
        "{0} = 1\n{0} = 2",
        SERVER + "[mcp_servers.a.env]\n{0} = 'a'\n{0} = 'b'",
        PROFILE + "[permissions.{0}]",
    ],
)
def test_a_key_that_may_be_a_token_is_not_named(config, token):
    found = findings(config.format(token))
    assert found
    assert token not in repr(found)


@pytest.mark.parametrize(
    ("config", "key", "first", "second"),
    [
        ('model = "a"\n\nmodel = "b"', "model", 1, 3),
        ('\ufeff# 註解\r\nmodel = "a"\r\nmodel = "b"\r\n', "model", 2, 3),
        ("notify = [\n'a',\n]\nnotify = [\n'b',\n]", "notify", 1, 4),
        ("[mcp_servers.context7]\n[tui]\n[mcp_servers.context7]", "mcp_servers.context7", 1, 3),
        (TRUSTED + TRUSTED, 'projects."/home/dev/app"', 1, 3),
        ("[features]\nundo = true\n'undo' = false", "features.undo", 2, 3),
        ("tui.theme = 'a'\n[tui]", "tui", 1, 2),
        ("[a.b]\n[a]\n[a]", "a", 2, 3),
        ("[[a]]\nb = 1\n[[a]]\nb = 1\nb = 2", "a.b", 4, 5),
        ("env = { API_KEY = 1, API_KEY = 2 }", "env.API_KEY", 1, 1),
    ],
)
def test_a_duplicate_is_named_with_both_lines(config, key, first, second):
    finding = findings(config)[0]
    assert (finding.code, finding.location.line) == ("duplicate-key", second)
    text = load_wording("en").text(finding.cause.key, **finding.cause.params)
    assert text == f"`{key}` is defined on line {first}, and again on line {second}."


DEFINITIONS = st.builds(
    str.format,
    st.sampled_from(["{} = 1", "[{}]", "[[{}]]", "{} = {{ a = 1 }}", "{} = [{{ a = 1 }}]"]),
    st.text("abc", min_size=1, max_size=3).map(".".join),
)


def test_a_repeat_is_found_on_the_line_where_the_parser_finds_one():
    repeats = []

    @settings(max_examples=1500)
    @given(st.lists(DEFINITIONS, min_size=2, max_size=5).map("\n".join))
    def check(text):
        try:
            tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            repeat = first_repeat(text[: error.pos])
            assert repeat.first_line < repeat.line == error.lineno
        else:
            assert first_repeat(text) is None
        repeats.append(first_repeat(text) is not None)

    check()
    assert 0.2 < sum(repeats) / len(repeats) < 0.8


@pytest.mark.parametrize(
    "project",
    [
        'notify = ["sh"]',
        '[tui]\n[windows]\nnotify = ["sh"]',
        'model_provider = "a"',
        '[model_providers.a]\nname = "a"',
        '[profiles.a]\nnotify = ["sh"]',
        'openai_base_url = "http://a.test"',
        "[otel]",
        'trust_level = "trusted"',
    ],
)
def test_a_strangers_key_is_to_be_deleted_and_not_moved(project):
    assert [f.fix.key for f in findings(TRUSTED, project=project)] == [
        "fix.ignored-in-project.cause"
    ]


@pytest.mark.parametrize(
    ("config", "files"),
    [
        (PROFILE.replace(":workspace", "q") + '[permissions.q]\nextends = ":workspace"\n', {}),
        (PROFILE + "[permissions.q]\n", {"~/.codex/a.config.toml": 'default_permissions = "q"'}),
        (PROFILE + "[permissions.q]\n", {"/etc/codex/config.toml": 'default_permissions = "q"'}),
    ],
)
def test_a_profile_that_something_selects_is_not_reported(config, files):
    assert spots(config + 'filesystem."/srv" = "deny"', files=files) == []
