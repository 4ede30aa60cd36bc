import re
import shlex
from pathlib import Path

import pytest

from advice.machines import (
    FILTERED,
    NEVER,
    ONLINE,
    PATHS,
    PROFILE,
    PROXY,
    SAMPLES,
    SOCKETS,
    TABLE,
    TRUSTED,
    WRITE,
    check_scenario,
    findings,
    rule,
    scenario,
    spots,
)
from codex_guide.advice.check.causes import KINDS
from codex_guide.advice.check.rules import never_matches
from codex_guide.advice.finding import SEVERITIES
from codex_guide.claims.loader import load_claims
from codex_guide.model.evaluate import evaluate
from codex_guide.model.policy.rules import Rule
from codex_guide.model.scenario import Action, parse_scenario
from codex_guide.report.catalogs import load_wording
from codex_guide.report.wording import LANGUAGES

DOCS = Path(__file__).parents[2] / "docs"
WORDINGS = [load_wording(language) for language in LANGUAGES]


@pytest.mark.parametrize(("code", "line", "sample"), SAMPLES, ids=[each[0] for each in SAMPLES])
def test_a_mistake_gives_its_finding_and_no_other(code, line, sample):
    found = check_scenario(sample)
    assert {(finding.code, finding.location.line) for finding in found} == {(code, line)}
    for wording in WORDINGS:
        for key, params, _ in (found[0].title, found[0].cause, found[0].fix):
            assert wording.text(key, **params)


def test_every_code_has_a_sample():
    # Only a real disk, a lone file, or a reason that is new to the model gives these.
    elsewhere = {"unreadable-file", "needs-other-layer", "cannot-start"}
    assert {code for code, _, _ in SAMPLES} == set(KINDS) - elsewhere


@pytest.mark.parametrize("wording", WORDINGS, ids=LANGUAGES)
def test_codes_catalogs_and_pages_agree(wording):
    worded = {key.split(".")[1] for key in wording.messages if key.startswith("finding.")}
    assert worded == set(KINDS)
    for code, kind in KINDS.items():
        assert wording.text(f"finding.{code}.title")
        assert (DOCS / wording.language / kind.page).is_file()
    assert all(wording.text(f"severity.{name}.meaning") for name in SEVERITIES)


def test_the_recipes_are_clean():
    setups = [setup for setup in load_claims(DOCS / "claims").setups.values() if setup.clean]
    assert setups
    for setup in setups:
        recipe = parse_scenario({**setup.data, "action": {"op": "listen"}})
        assert check_scenario(recipe) == [], setup.name


@pytest.mark.parametrize(
    "config",
    [
        'model = "m"\nmodel_reasoning_effort = "high"',
        "[features]\nhooks = true\nrequest_permissions = true",
        '[tools]\nweb_search = true\n[tui]\ntheme = "dark"',
        '[mcp_servers.web_search]\ncommand = "a"\n[mcp_servers.web_search.env]\nsandbox_mode = "1"',
        '[mcp_servers.a]\ncommand = "a"\n[mcp_servers.a.tools.b]\napproval_mode = "approve"',
        '[apps._default]\napprovals_reviewer = "user"',
        "[notice]\nhide_full_access_warning = true",
        "[projects.'C:\\Users\\me']\ntrust_level = 'trusted'",
        'sandbox_mode = "read-only"\n' + TABLE + "network_access = false\nwritable_roots = []",
        PATHS + '":root" = "read"\n":tmpdir" = "write"\n"~/.ssh/**" = "deny"',
        FILTERED + '"b.com" = "allow"\n"*.b.com" = "deny"\n"**.c.com" = "allow"\n"c.com" = "deny"',
        "\ufeff# 註解：「全形」\r\n" + WRITE.replace("\n", "\r\n"),
    ],
)
def test_valid_settings_raise_nothing(config):
    assert findings(config) == []


@pytest.mark.parametrize(
    "rules",
    [
        rule("allow", "a") + rule("prompt", "a", "b"),
        rule("allow", "a", ["b", "c"]) + rule("prompt", "a", "b"),
        rule("allow", "git", "commit", "-m", "two words") + rule("allow", "rg", "-g", "*.py"),
        rule("allow", "/Applications/My App/run") + rule("allow", "python3", "-m", "pytest"),
        rule("forbidden", "git", "push") + rule("forbidden", "git", "-C"),
        rule("forbidden", "rm", ["-rf", "-fr", "-Rf", "-r"]),
    ],
)
def test_sound_rules_raise_nothing(rules):
    assert findings(rules=rules) == []


def test_what_a_flag_sets_aside_is_no_mistake():
    assert findings(FILTERED + 'a = "allow"', args="-s read-only") == []
    assert findings(PROFILE, args="-s read-only") == []


def test_mistakes_after_the_first_are_found_too():
    config = (
        'profile = "a"\napproval_policy = "untrusted"\nmodel = “m”\nnetwork_access = true\n'
        + WRITE
        + "[tui]\ntheme = 1\nanimations = 2\n"
        + PROXY
    )
    rules = rule("deny", "a") + rule("allow", "b c") + 'prefix_rule(\n  pattern = "d",\n)\n'
    assert spots(config, rules=rules) == [
        *[("retired-profile", 1), ("retired-untrusted", 2), ("wide-punctuation", 3)],
        *[("wrong-value", 7), ("wrong-value", 8), ("broken-rules", 1), ("broken-rules", 3)],
        *[("misplaced-key", 4), ("dead-rule", 2)],
    ]


def test_a_broken_line_brings_no_findings_that_only_follow_from_it():
    assert spots(PROFILE.replace('"p"', "“p”")) == [("wide-punctuation", 1)]
    assert spots(WRITE + TABLE + 'network_access = "true"\n' + PROXY) == [("wrong-value", 3)]
    assert spots("a = [\n" + WRITE + NEVER + TRUSTED, project=WRITE) == [("toml-syntax", 2)]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("config", f"```toml\n{WRITE}```", "finding.toml-syntax.fence"),
        ("config", (WRITE + NEVER).replace("\n", "\r"), "finding.toml-syntax.carriage-return"),
        ("rules", "\ufeff" + rule("allow", "ls"), "finding.broken-rules.byte-order-mark"),
        ("rules", 'prefix_rule(pattern = ["說明"，"b"])', "finding.broken-rules.wide"),
    ],
)
def test_damage_from_pasting_or_saving_is_named(file, text, cause):
    [finding] = findings(**{file: text})
    assert finding.cause.key == cause
    assert all(wording.text(cause, **finding.cause.params) for wording in WORDINGS)


def test_the_administrators_choice_of_profile_hides_no_idle_domain_list():
    requirements = PROFILE.replace("[", "allowed_permission_profiles.p = true\n[")
    requirements += "network.enabled = true"
    config = '[features.network_proxy]\ndomains.a = "allow"'
    assert ("domains-without-proxy", 2) in spots(config, requirements=requirements)


def test_a_skipped_project_is_still_read():
    assert spots(project="sandbox_mode = 1\nnetwork_access = true") == [
        *[("untrusted-project", 0), ("masked-mistake", 1), ("misplaced-key", 2)]
    ]


def test_a_slid_key_under_a_closed_table_gets_its_home():
    [error] = [f for f in findings(ONLINE + PROXY + NEVER) if f.location.line == 6]
    assert (error.code, error.fix.key) == ("rejected-key", "fix.misplaced-key.cause")


def test_a_dead_rule_is_not_also_said_to_miss_its_example():
    assert spots(rules="prefix_rule(['a', '*'], 'prompt', match = ['a *'])") == [("dead-rule", 1)]


@pytest.mark.parametrize("rest", ["~", "*.py", "$HOME", "> log", "$(b)", "{b,c}", "b^", "b # c"])
def test_an_example_with_shell_syntax_is_missed(rest):
    text = f"prefix_rule(['a'], 'forbidden', match = ['a b', 'a sk-0123 {rest}'])"
    [finding] = findings(rules=text)
    assert (finding.code, finding.cause.params["number"]) == ("missed-example", "2")
    assert finding.cause.params["text"] in rest
    assert "sk-0123" not in repr(finding)


@pytest.mark.parametrize("example", ['a "b~1"', "a b && c", "a b | c", ["a", "~"]])
def test_an_example_that_codex_splits_is_not(example):
    assert findings(rules=f"prefix_rule(['a'], 'forbidden', match = [{example!r}])") == []


def test_requirements_with_invented_tables_enforce_nothing():
    found = findings(requirements='[sandbox]\nallow_full_access = false\n[policy]\nban = ["yolo"]')
    assert {finding.code for finding in found} == {"empty-requirements"}
    assert "allowed_sandbox_modes" in [finding.cause.params.get("real") for finding in found]


def test_each_gap_names_a_command_that_gets_past():
    rules = rule("forbidden", "git", "push", "--force") + rule("forbidden", "rm", "-rf")
    commands = [finding.cause.params["command"] for finding in findings(rules=rules)]
    assert commands == ["git push origin main --force", "git -C . push --force", "rm -fr"]


def test_translations_take_the_same_parameters():
    def names(text):
        return set(re.findall(r"\{(\w+)\}", text))

    for key, text in WORDINGS[-1].messages.items():
        if key.startswith(("finding.", "fix.")):
            assert all(names(wording.messages[key]) == names(text) for wording in WORDINGS), key


@pytest.mark.parametrize(
    "pattern",
    [
        ("cat", "~/.secret"),
        ("cat", "id_rsa*"),
        ("head", "-n", "5", "$HOME/.secret"),
        ("grep", "*", "~/.secret"),
        ("cp", ".env*"),
        ("ls", "~"),
    ],
)
def test_no_restriction_is_widened_to_protect_a_path(pattern):
    [finding] = findings(rules=rule("forbidden", *pattern))
    assert (finding.fix.key, finding.edits) == ("fix.dead-rule.path", {})


@pytest.mark.parametrize(
    "shell", [("bash", "-lc"), ("pwsh", "-Command"), ("powershell.exe", "-NoProfile", "-Command")]
)
@pytest.mark.parametrize("decision", ["allow", "prompt"])
def test_a_wrapped_rule_is_offered_its_plain_prefix_and_no_token(shell, decision):
    [finding] = findings(rules=rule(decision, *shell, "npm test; deploy sk-planted0123"))
    assert finding.fix.params == {"prefixes": '["npm", "test"], ["deploy", …]'}


def only_rule(decision, *pattern):
    return Rule(tuple((word,) for word in pattern), decision, None)


@pytest.mark.parametrize(
    "words",
    [
        ("bash", "-lc", "touch a"),
        ("/bin/bash", "-c", "touch a"),
        ("find", ".", "-name", "*"),
        ("grep", "|", "a"),
        ("git", "--git-dir=/a b/.git", "status"),
        ("yarn", "build all"),
    ],
)
def test_an_allow_rule_that_matches_its_own_command_is_not_dead(words):
    machine = scenario(rules=rule("allow", *words))
    action = Action("run", command=shlex.join(words))
    assert evaluate(machine._replace(action=action)).sandboxed is False
    assert never_matches(only_rule("allow", *words)) is None


def test_a_wrapped_rule_is_dead_if_it_restricts_or_its_shell_cannot_be_typed():
    pwsh = r"C:\Program Files\PowerShell\7\pwsh.exe"
    assert never_matches(only_rule("forbidden", "bash", "-lc", "touch a"))
    assert never_matches(only_rule("allow", pwsh, "-Command", "git status"))
    assert not never_matches(only_rule("allow", pwsh, "-Command", "git status > log"))
    assert not never_matches(only_rule("forbidden", "bash", "-lc", "~/a.sh"))


FORCE = rule("prompt", "git", "push", "--force")
FORCED_PUSH = "git push origin topic --force"


@pytest.mark.parametrize(
    ("rules", "command", "gets_out"),
    [
        (FORCE + rule("allow", "git", "push", "origin"), FORCED_PUSH, True),
        (FORCE + rule("allow", "git", ["pull", "push"]), FORCED_PUSH, True),
        (rule("forbidden", "rm", "-rf") + rule("allow", "rm", "build"), "rm build -rf", True),
        (FORCE + rule("allow", "git", "pull"), FORCED_PUSH, False),
        (FORCE + rule("allow", "git") + rule("prompt", "git", "push"), FORCED_PUSH, False),
        (rule("prompt", "git", "-C") + rule("allow", "git", "status"), "git -C . status", False),
    ],
)
def test_a_flag_that_reaches_an_allow_rule_is_a_warning(rules, command, gets_out):
    verdict = evaluate(scenario(rules=rules)._replace(action=Action("run", command=command)))
    assert ((verdict.outcome, verdict.sandboxed) == ("allow", False)) == gets_out
    assert (("bypassed-rule", 1) in spots(rules=rules)) == gets_out


def test_the_list_of_sockets_is_a_note_on_linux_alone():
    config = FILTERED + 'a = "allow"\n' + SOCKETS
    assert [finding.severity for finding in findings(config)] == ["note"]
    assert findings(config, platform="macos") == []


def test_a_projects_old_switch_is_not_made_to_override_the_users_choice():
    config = 'web_search = "disabled"\n' + TRUSTED
    [finding] = findings(config, project="[features]\nweb_search_request = true")
    assert finding.fix.key == "fix.old-spelling.idle"
