"""A share link holds permission settings, and none of the reader's words unless they tick them."""

import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_guide.model.evaluate import evaluate
from codex_guide.model.fields import record_data
from codex_guide.playground.engine.scenarios import (
    exact_question_of,
    explain,
    form_of,
    start_form,
)
from codex_guide.playground.engine.sheet import parse_sheet
from playground.helpers import (
    AUTO,
    CONFIG,
    RULES,
    ask,
    attributes,
    recorded_scenarios,
    sheet,
    text,
    view,
)

SECRET = "hunter"
ALPHABETS = (string.ascii_lowercase, string.digits, string.ascii_letters + "0123_", "芝麻開門密碼")
# Letter by letter, since `st.text` also offers the words of the source, which are no secrets.
SECRETS = st.one_of(
    st.lists(st.sampled_from(letters), min_size=5, max_size=30).map("".join)
    for letters in ALPHABETS
)
WORDS = [f"word{letter}" for letter in "abcdef"]
REQUIREMENTS = "/etc/codex/requirements.toml"
SAME = "gives the same verdicts"
DIFFERENT = "gives different verdicts"
PROFILE = 'default_permissions = "dev"\n[permissions.dev]\nextends = ":workspace"\n'
PASSWORD_COMMANDS = [
    "redis-cli -a PW", "redis-cli -u redis://:PW@cache", "psql postgres://app:PW@db/app",
    "aws configure set aws_secret_access_key PW", "mysql -u root -pPW", "mysql -u root -p PW",
    "mongosh mongodb://app:PW@db", "sqlplus app/PW@db", "sqlcmd -U sa -P PW",
    "sshpass -p PW ssh db",
    "curl -u app:PW https://example.com", "curl -H X-Key:PW https://example.com",
    "curl https://example.com/hooks/PW", "wget --password PW https://example.com",
    "docker login -u app -p PW", "docker run -e KEY=PW app", "git clone https://app:PW@github.com/a",
    "git config http.extraHeader PW", "gh secret set KEY -b PW", "npm config set _auth PW",
    "cargo login PW", "vault login PW", "htpasswd -b users app PW", "unzip -P PW build.zip",
    "7z x -pPW build.7z", "openssl enc -k PW", "ldapsearch -w PW", "smbclient -U app%PW",
    "kubectl create secret generic db --from-literal=a=PW", "terraform apply -var db=PW",
    "echo PW | sudo -S ls", "python3 login.py PW",
]  # fmt: skip
# The last three are known words, elsewhere.
PASSWORDS = ["hunter", "p/w", "123456", "S3cr3t!", "芝麻開門", "admin", "root", "test", "dev"]


def rule(pattern, decision="allow"):
    return f"prefix_rule(pattern = {json.dumps(pattern)}, decision = {json.dumps(decision)})\n"


def managed_rule(*words):
    pattern = ", ".join(words)
    return f"[[rules.prefix_rules]]\npattern = [{pattern}]\ndecision = 'forbidden'\n"


# Every place for free text, with @@ for the text.
PLACES = [
    *({"config": config} for config in (
        'sandbox_workspace_write.writable_roots = ["/srv", "/srv/@@"]',
        'project_root_markers = ["@@"]',
        'default_permissions = "@@"',
        '[permissions."@@"]',
        '[permissions."@@"]\nextends = ":workspace"',
        '[permissions.dev]\nextends = "@@"',
        PROFILE + 'workspace_roots."~/@@" = true',
        PROFILE + 'filesystem."~/.ssh/@@" = "deny"',
        PROFILE + 'filesystem."/@@".src = "read"',
        PROFILE + 'filesystem.":workspace_roots"."**/@@" = "deny"',
        PROFILE + 'network.domains."@@.example.com" = "allow"',
        PROFILE + 'network.unix_sockets."/run/@@" = "allow"',
        'features.network_proxy.domains."https://a:@@@example.com" = "allow"',
        'shell_environment_policy.set.TMPDIR = "/tmp/@@"',
    )),
    *({"files": {RULES: rules}} for rules in (
        rule(["@@"]), rule(["git", "@@"]), rule(["git", ["push", "@@"]]), rule([["git", "@@"]]),
        rule(["rm", "-rf", "build/@@"]), rule(["/@@/bin/git"]), rule(["bash", "-lc", "ls && @@"]),
        rule(["bash", "-lc", "ls", "@@"]), rule(["bash", "@@", "ls"]),
        'network_rule("@@.example.com", "https", "allow")',
        'host_executable("git", ["/opt/@@/git"])', 'host_executable("@@", [])',
    )),
    *({"files": {REQUIREMENTS: requirements}} for requirements in (
        managed_rule('{token = "git"}', '{token = "@@"}'),
        managed_rule('{any_of = ["git", "@@"]}'),
        managed_rule('{token = "git", any_of = ["@@"]}'),
        'permissions.filesystem.deny_read = ["/@@"]',
        'allowed_permission_profiles."@@" = true',
        'features."@@" = true',
        'auto_review.ignore_rules = ["@@"]',
        'experimental_network.allowed_domains = ["@@.example.com"]',
        '[[remote_sandbox_config]]\nhostname_patterns = ["@@"]\nallowed_sandbox_modes = []',
    )),
    *({"files": {name: ""}} for name in (
        "@@", "~/.codex/@@.config.toml", "~/.codex/rules/@@.rules", "@@/.codex/config.toml",
    )),
    *({"command": command} for command in (
        "codex --profile @@", "codex --cd @@", "codex --add-dir=/srv/@@", "TMPDIR=/@@ codex",
        "CODEX_HOME=/@@ codex", "TEMP=@@ codex", "codex -c default_permissions=a@@",
        "codex -c permissions.@@.extends=:workspace",
    )),
    *({"question": question} for question in (
        {"target": "login @@"}, {"op": "read", "target": "@@"},
        {"op": "connect", "target": "@@.test"}, {"op": "rename", "target": "a", "to": "@@"},
        {"target": "ls", "writes": "@@"}, {"target": "ls", "connects": "@@.test"},
    )),
    {"home": "/home/@@"}, {"project": "~/@@"}, {"cwd": "@@"}, {"links": {"@@": "src"}},
    {"links": {"src": "/@@"}}, {"files": {".git": "gitdir: /@@"}, "git": False},
    {"platform": "windows", "home": "C:\\Users\\@@"},
    {"project": "/@@", "config": '[projects."/@@"]\ntrust_level = "trusted"'},
]  # fmt: skip


def shared(data, ticks=lambda key: False):
    """What the link's reader gets, and what its maker is shown. A tick can uncover more lines."""
    ticked = []
    while True:
        reply = ask("share", sheet=data, ticked=ticked)
        wanted = list(filter(ticks, attributes(reply["preview"], "value")))
        if wanted == ticked:
            return ask("open", fragment=reply["fragment"]), text(reply["preview"])
        ticked = wanted


def everything(key):
    return True


def as_text(opened):
    return json.dumps(opened, ensure_ascii=False).lower()


def holds(opened, secret):
    """A host that is not ASCII is written in Punycode."""
    spellings = (secret, secret.encode("punycode").decode())
    return any(spelling.lower() in as_text(opened) for spelling in spellings)


@pytest.mark.parametrize("command", PASSWORD_COMMANDS)
def test_a_rule_with_a_password_is_left_out_whole_and_said_to_be(command):
    for password in PASSWORDS:
        line = command.replace("PW", password)
        tokens = (f"{{token = {json.dumps(word)}}}" for word in line.split())
        files = {
            RULES: rule(line.split()) + rule(["/bin/zsh", "-lc", line]),
            REQUIREMENTS: managed_rule(*tokens),
        }
        opened, preview = shared(sheet(files=files))
        assert opened["setups"][0]["files"] == {CONFIG: AUTO, RULES: "", REQUIREMENTS: ""}
        assert "3 of 3 left out" in preview
        assert SAME not in preview


@pytest.mark.parametrize("place", PLACES, ids=str)
@settings(max_examples=8)
@given(secret=SECRETS)
def test_a_secret_in_any_free_text_enters_only_with_a_tick(place, secret):
    data = sheet(**json.loads(json.dumps(place).replace("@@", secret)))
    opened, preview = shared(data)
    assert not holds(opened, secret)
    assert "Left out" in preview
    assert holds(shared(data, everything)[0], secret)


@settings(max_examples=40)
@given(st.sets(st.sampled_from(WORDS)))
def test_a_tick_lets_in_no_other_line(chosen):
    a, b, c, d, e, f = WORDS
    data = sheet(
        AUTO + f'sandbox_workspace_write.writable_roots = ["/{a}", "/{b}"]',
        {"target": f"login {c}"},
        {RULES: rule(["x", d]) + rule(["x", e])},
        command=f"codex --add-dir /{f}",
    )
    opened, _ = shared(data, lambda key: any(word in key for word in chosen))
    assert {word for word in WORDS if word in as_text(opened)} == chosen


def test_a_tick_in_one_setup_does_not_count_for_the_other():
    data = sheet(files={RULES: rule([SECRET])})
    data["setups"] *= 2
    opened, _ = shared(data, lambda key: key.startswith('["A"'))
    assert [SECRET in setup["files"][RULES] for setup in opened["setups"]] == [True, False]


@pytest.mark.parametrize(
    "setup",
    [
        {"config": f"# {SECRET}\nsandbox_mode = 'read-only' # {SECRET}"},
        {"config": f"[mcp_servers.a]\ncommand = 'a'\nenv.KEY = '{SECRET}'"},
        {"config": f"[model_providers.a]\nexperimental_bearer_token = '{SECRET}'"},
        {"config": f"[shell_environment_policy.set]\nA = '{SECRET}'"},
        {"config": f"[sandbox_workspace_write]\napi = '{SECRET}'\n{SECRET} = true"},
        {"config": f"[features]\n{SECRET} = true"},
        {"config": f"sandbox_mode = '{SECRET}'"},
        {"config": f"[tui]\n[windows]\nsandbox_mode = '{SECRET}'"},
        {"config": f"[projects.'/home/dev/{SECRET}']\ntrust_level = 'trusted'"},
        {"config": f"[permissions.p]\ndescription = '{SECRET}'\nnetwork.mitm.a = '{SECRET}'"},
        {"config": f"[features.network_proxy]\nproxy_url = 'http://{SECRET}'"},
        {"config": f"broken {SECRET}"},
        {"config": f"[shell_environment_policy.set]\nTMPDIR = '/srv'\nTMP = '{SECRET}'"},
        {"question": {"target": "ls", "to": SECRET}},
        {"name": SECRET},
        {"files": {".env": SECRET, "~/.codex/auth.json": SECRET, ".git": SECRET}, "git": False},
        {"files": {".codex/config.toml": f"model = '{SECRET}'"}},
        {"files": {RULES: f"# {SECRET}\nunused = '{SECRET}'"}},
        {"files": {RULES: f"prefix_rule(['a'], justification='{SECRET}', match=['a {SECRET}'])"}},
        {"files": {RULES: f"broken {SECRET}"}},
        {"files": {REQUIREMENTS: f"guardian_policy_config = '{SECRET}'"}},
        {
            "files": {
                REQUIREMENTS: "[[rules.prefix_rules]]\npattern = [{token = 'a'}]\n"
                f"decision = 'prompt'\njustification = '{SECRET}'"
            }
        },
        {"command": f"KEY={SECRET} codex -m {SECRET} -c mcp_servers.a.url={SECRET}"},
        {"command": f"codex -c 'sandbox_workspace_write={{network_access=true, a=\"{SECRET}\"}}'"},
        {"command": f"codex -c 'sandbox_mode=\"read-only\" # {SECRET}'"},
        {"command": f"codex exec '{SECRET}'"},
    ],
)
def test_what_is_not_a_permission_setting_stays_out_whatever_is_ticked(setup):
    opened, _ = shared(sheet(**setup), everything)
    assert SECRET not in as_text(opened)


@pytest.mark.parametrize(
    "pattern",
    [
        ["git", ["push", "pull"]],
        ["npm", "run", "build"],
        ["rm", "-rf", "node_modules"],
        ["/bin/zsh", "-lc", "mkdir -p build && npm run build"],
    ],
)
def test_a_rule_of_known_words_goes_in_whole(pattern):
    opened, preview = shared(sheet(files={RULES: rule(pattern, "prompt")}))
    assert opened["setups"][0]["files"][RULES] == rule(pattern, "prompt")
    assert SAME in preview
    assert ask("view", sheet=opened)["slots"]["partial"] == []


def test_a_managed_rule_is_not_cut_to_the_words_that_fit():
    files = {REQUIREMENTS: managed_rule('{token = "git"}', '"push"')}
    opened, _ = shared(sheet(files=files), everything)
    assert "git" not in opened["setups"][0]["files"][REQUIREMENTS]


@pytest.mark.parametrize(
    ("setup", "change"),
    [
        ({"files": {RULES: rule(["deploy"], "forbidden")}}, "Run deploy"),
        ({"files": {RULES: rule(["/bin/bash", "-lc", "ls > list"])}}, "ls > list"),
        ({"files": {"~/.codex/rules/acme.rules": rule(["git"], "prompt")}}, "Run git"),
        ({"files": {REQUIREMENTS: managed_rule('{token = "deploy"}')}}, "Run deploy"),
        ({"command": "codex --add-dir /srv/acme"}, "Write /srv/acme"),
        ({"config": PROFILE + 'filesystem."~/acme" = "deny"'}, "Read ~/acme"),
        ({"config": PROFILE + 'filesystem.":workspace_roots"."**/*.p12" = "deny"'}, "Read x.p12"),
        (
            {
                "config": AUTO + "sandbox_workspace_write.network_access = true\n"
                'features.network_proxy = {enabled = true, domains."*.acme.test" = "allow"}'
            },
            "Connect to x.acme.test",
        ),
    ],
)
def test_both_readers_are_told_when_a_line_left_out_changes_a_verdict(setup, change):
    opened, preview = shared(sheet(**setup))
    assert change in preview.partition(DIFFERENT)[2]
    assert "leaves out" in text(ask("view", sheet=opened)["slots"]["partial"])
    assert SAME not in preview
    assert SAME in shared(sheet(**setup), everything)[1]


@pytest.mark.parametrize(
    "line", ['mcp_servers.a.command = "./a"', 'notify = ["./a"]', "sandbox_mod = 1"]
)
def test_a_link_with_fewer_findings_than_its_sender_saw_says_so(line):
    opened, preview = shared(sheet(AUTO + line), everything)
    assert SAME not in preview
    assert "its sender may see more" in text(ask("view", sheet=opened)["slots"]["audit"])


def test_a_line_left_out_is_never_called_harmless():
    opened, preview = shared(sheet(home="/home/amy"))
    assert "others may not" in preview
    assert SAME not in preview
    again, _ = shared(opened)
    assert again["setups"][0]["partial"]


def test_settings_outside_the_permission_tables_that_decide_verdicts_go_in():
    config = (
        "[features]\nuse_legacy_landlock = true\n\n"
        '[shell_environment_policy.set]\nTMPDIR = "/home/dev"\n'
    )
    opened, _ = shared(sheet(config + f'KEY = "{SECRET}"'))
    assert opened["setups"][0]["files"][CONFIG] == config


def test_a_question_stays_exact_only_with_its_whole_setup():
    data = sheet(question={"target": "ls", "exact": True}, files={RULES: rule([SECRET])})
    assert shared(data, everything)[0]["question"]["exact"]
    opened, _ = shared(data, lambda key: SECRET not in key)
    assert (opened["question"]["target"], opened["question"]["exact"]) == ("ls", False)


def test_the_preview_shows_every_file_and_flag_of_the_link():
    files = {RULES: "[prefix_rule([p, ['diff', 'status']], 'prompt') for p in ['git', 'gh']]"}
    command = "codex --add-dir /srv -c sandbox_workspace_write.network_access=true -m big"
    opened, preview = shared(sheet("model = 'big'\n" + AUTO, files=files, command=command))
    [setup] = opened["setups"]
    assert setup["files"][CONFIG] == AUTO
    assert setup["files"][RULES].count('["diff", "status"]], decision = "prompt")\n') == 2
    assert setup["command"] == command.removesuffix(" -m big")
    assert all(part.strip() in preview for part in [*setup["files"].values(), setup["command"]])
    assert SAME in preview


@pytest.mark.parametrize(
    "setup",
    [
        {"config": AUTO + "model = 1"},
        {"config": AUTO + "oops"},
        {"command": "codex --full-auto"},
        {"files": {RULES: "prefix_rule(['rm', '-rf'], 'forbidden')\nprefix_rule()"}},
    ],
)
def test_a_link_that_answers_differently_says_so(setup):
    _, preview = shared(sheet(**setup))
    assert SAME not in preview
    assert "different verdicts" in preview or "has an error" in preview


def test_a_key_under_the_wrong_table_is_still_there_to_be_found():
    config = "[sandbox_workspace_write]\nnetwork_access = true\n" + AUTO
    opened, _ = shared(sheet(config))
    assert ask("view", sheet=opened)["slots"]["findings"] == view(config)["slots"]["findings"] != []


@pytest.mark.long
def test_with_every_line_ticked_each_recording_that_starts_keeps_its_verdict():
    for scenario in recorded_scenarios():
        setup = form_of(scenario.setup)
        opened, preview = shared({"setups": [record_data(setup)]}, everything)
        if start_form(setup).policy and "has an error" not in preview:
            [rewritten] = parse_sheet(opened).setups
            question = exact_question_of(scenario)
            verdict = explain(rewritten, start_form(rewritten), question, scenario.action).verdict
            assert verdict.summary == evaluate(scenario).summary, scenario.id
