"""macOS, which the lab cannot observe.

The expected answers come from Codex's sandboxing/src/seatbelt_tests.rs where a test's docstring
says so, and otherwise from reading sandboxing/src/seatbelt.rs and the files that it includes.
"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.scenario_parts import PROFILE, PROXY, WORKSPACE, run, verdict, write

BARE = 'default_permissions = "p"\n[permissions.p.filesystem]\n'
MINIMAL = BARE + '":minimal" = "read"\n"~/app" = "write"\n'
READS_ALL = BARE + '":root" = "read"\n'
LOCAL = PROXY.replace("enabled = true\n", "enabled = true\nallow_local_binding = true\n")
SYSTEM_LINKS = {f"/{name}": f"/private/{name}" for name in ("tmp", "var", "etc")}


def on_macos(action, config=WORKSPACE, **keys):
    return verdict(action, config, platform="macos", **keys)


def outcome(action, config=WORKSPACE, **keys):
    return on_macos(action, config, **keys).outcome


def read(path):
    return {"op": "read", "path": path}


def delete(path, **keys):
    return {"op": "delete", "path": path, **keys}


def rename(path, to):
    return {"op": "rename", "path": path, "to": to}


def denying(pattern):
    return PROFILE + f"'{pattern}' = 'deny'\n"


@pytest.mark.parametrize("folder", ["/tmp", "/private/tmp", "/var/tmp", "/private/var/tmp"])
def test_minimal_opens_the_temporary_folders_to_commands_but_not_to_patches(folder):
    """From Codex's tests."""
    path = f"{folder}/a"
    assert outcome(write(path), MINIMAL) == outcome(read(path), MINIMAL) == "allow"
    assert outcome(write(path, via="patch"), MINIMAL) == "ask"
    assert outcome(delete(path, via="patch"), MINIMAL, answer="accept") == "deny"


@pytest.mark.parametrize(
    ("entry", "reading", "writing"),
    [
        ('"/tmp/a" = "deny"', "deny", "deny"),
        ('"/private" = "deny"', "deny", "deny"),
        ('":slash_tmp" = "deny"', "deny", "deny"),
        ('":slash_tmp" = "read"', "allow", "deny"),
        ('"/tmp/*" = "deny"', "deny", "deny"),
        ('":root" = "deny"', "allow", "allow"),
        ('":root" = "read"', "allow", "deny"),
        ('":root" = "read"\n"~/.ssh" = "deny"', "allow", "deny"),
    ],
)
def test_restrictions_hold_in_the_temporary_folders(entry, reading, writing):
    assert outcome(read("/tmp/a"), MINIMAL + entry) == reading
    assert outcome(write("/tmp/a"), MINIMAL + entry) == writing


def test_the_temporary_folders_do_not_open_a_project_that_is_in_them():
    config = BARE + '":minimal" = "read"\n":workspace_roots" = "write"'
    assert outcome(write("/tmp/p/.git/config"), config, cwd="/tmp/p") == "deny"
    assert outcome(write("/tmp/.codex/a"), config) == "deny"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/Applications/A.app/a", "allow"),
        ("/etc/hosts", "allow"),
        ("/usr/share/a", "allow"),
        ("/opt/homebrew/lib/a", "allow"),
        ("/Library/Preferences/a", "allow"),
        ("/opt/homebrew/bin/node", "deny"),
        ("/usr/local/bin/node", "deny"),
        ("/nix/store/a", "deny"),
        ("/var/log/a", "deny"),
        ("~/Library/Preferences/a", "deny"),
    ],
)
def test_what_minimal_lets_commands_read(path, expected):
    assert outcome(read(path), MINIMAL) == expected


def test_only_a_pattern_hides_what_minimal_opens():
    assert outcome(read("/etc/key"), MINIMAL + '"/etc/key" = "deny"') == "allow"
    assert outcome(read("/etc/key"), MINIMAL + '"/etc/key*" = "deny"') == "deny"
    assert outcome(read("/etc/key"), denying("/etc/key")) == "deny"


def test_minimal_is_a_switch_and_not_a_list_of_entries():
    assert outcome(write("/etc/a"), BARE + '":minimal" = "write"\n"~/app" = "read"') == "deny"
    assert outcome(read("/etc/a"), denying(":minimal")) == "allow"
    config, files = MINIMAL + '"/opt/homebrew" = "write"', {"/opt/homebrew/lib/": ""}
    for via in ("shell", "patch"):
        assert outcome(write("/opt/homebrew/lib/a", via=via), config, files=files) == "allow"


@pytest.mark.parametrize("links", [{}, SYSTEM_LINKS], ids=["scenario", "real-links"])
@pytest.mark.parametrize("written", ["", "/private"])
@pytest.mark.parametrize("asked", ["", "/private"])
def test_both_spellings_of_a_system_folder_are_one(links, written, asked):
    for via in ("shell", "patch"):
        assert outcome(write(f"{asked}/tmp/a", via=via), links=links) == "allow"
    for denied in ("/tmp/a/key", "/var/a", "/etc/a/k*"):
        path = f"{asked}{denied[:4]}/a/key"
        assert outcome(read(path), denying(written + denied), links=links) == "deny"


def test_the_usual_tmpdir_is_not_taken_for_a_linked_root():
    tmpdir = "/var/folders/ab/T/"
    keys = {"env": {"TMPDIR": tmpdir}, "files": {tmpdir: ""}, "links": SYSTEM_LINKS}
    assert outcome(write(f"/private{tmpdir}a"), **keys) == "allow"


@pytest.mark.parametrize("args", [["--add-dir", "~/l"], ["--add-dir", "~/l/a"], ["--cd", "~/l"]])
def test_a_root_behind_a_link_stops_every_sandboxed_command(args):
    """From Codex's tests."""
    keys = {"args": args, "files": {"/srv/a/": ""}, "links": {"~/l": "/srv"}}
    result = on_macos(run("true"), **keys)
    assert (result.outcome, result.reasons[-1].code) == ("deny", "sandbox.linked-root")
    assert outcome(run("true") | {"escalate": True}, answer="accept", **keys) == "allow"


def test_a_link_directly_under_the_top_is_trusted():
    assert outcome(write("/srv/a"), args=["--add-dir", "/l"], links={"/l": "/srv"}) == "allow"


def test_a_link_grants_nothing_and_hides_nothing():
    assert outcome(write("out/a"), links={"out": "/srv"}) == "deny"
    assert outcome(delete("out"), links={"out": "/srv/a"}) == "allow"
    assert outcome(read("/srv/a"), denying("~/keys"), links={"~/keys": "/srv"}) == "deny"


def test_a_denied_link_does_not_reach_into_another_root():
    assert outcome(read("keys/a"), denying("~/keys"), links={"~/keys": "~/app/keys"}) == "allow"


def test_the_target_of_a_protected_link_is_protected():
    """From Codex's tests."""
    keys = {"files": {"settings/a": ""}, "links": {".codex": "settings"}}
    assert outcome(write("settings/a"), **keys) == "deny"
    assert outcome(write("a"), **keys) == "allow"


@pytest.mark.parametrize("path", [".git", ".git/config", ".codex/config.toml", ".agents/a"])
def test_a_protected_name_cannot_be_created(path):
    """From Codex's tests."""
    assert outcome(write(path), git=False) == "deny"
    assert outcome(write(f"/srv/{path}"), args=["--add-dir", "/srv"]) == "deny"
    assert outcome(write(f"src/{path}")) == "allow"


def test_a_git_pointer_and_its_target_are_protected():
    """From Codex's tests."""
    files = {".git": "gitdir: /home/dev/app/store\n", "store/config": ""}
    for path in (".git", "store/config"):
        assert outcome(write(path), git=False, files=files) == "deny"


def test_a_root_may_be_a_file_or_not_exist_yet():
    """From Codex's tests, but for the root whose parent is missing too."""
    config = PROFILE + '"/srv/a" = "write"\n"/srv/b" = "write"\n"/srv/c/d" = "write"'
    assert outcome(delete("/srv/a"), config) == "allow"
    assert outcome(rename("/srv/a", "/srv/b"), config) == "allow"
    assert outcome(write("/srv/a/new"), config) == "allow"
    assert outcome(write("/srv/c/d/new"), config) == "deny"


def test_a_root_folder_stays_in_place():
    """From Codex's tests."""
    config = READS_ALL + '"/srv/a" = "write"\n"/srv/b" = "write"'
    result = on_macos(rename("/srv/a", "/srv/b/a"), config, files={"/srv/a/": ""})
    assert (result.outcome, result.reasons[-1].code) == ("deny", "path.root-held")


@pytest.mark.parametrize("folder", ["ci", "ci/jobs"])
@pytest.mark.parametrize(
    "entry",
    [
        '"~/app/ci/jobs/a.yml" = "read"',
        '"~/app/ci/jobs/a.yml" = "deny"',
        '"~/app/c?/jobs/*.yml" = "deny"',
        '"~/app/{ci,cd}/jobs/*.yml" = "deny"',
        '"~/app/{ci/jobs,cd}/*.yml" = "deny"',
        '"~/*/ci/jobs/*.yml" = "deny"',
    ],
)
def test_the_folders_above_a_restriction_stay_in_place(entry, folder):
    """From Codex's tests."""
    files = {"ci/jobs/a.yml": "", "src/a": ""}
    assert outcome(rename(folder, "moved"), PROFILE + entry, files=files) == "deny"
    assert outcome(rename(folder, "moved"), PROFILE, files=files) == "allow"
    assert outcome(rename("src", "moved"), PROFILE + entry, files=files) == "allow"


def test_a_pattern_of_any_depth_holds_every_folder_but_no_file():
    config, files = denying("~/app/**/.env"), {"src/deep/a": ""}
    assert outcome(rename("src", "lib"), config, files=files) == "deny"
    assert outcome(delete("src/deep"), config, files=files) == "deny"
    assert outcome(rename("src/deep/a", "b"), config, files=files) == "allow"
    assert outcome(rename("src/deep/a", ".env"), config, files=files) == "deny"


@pytest.mark.parametrize(
    ("pattern", "denied", "spared"),
    [
        # From Codex's tests.
        ("**/*.env", [".env", "a/.env", "a/b.env"], ["a/b.toml"]),
        ("*/key[0-9]?", ["a/key12"], ["a/b/key12", "a/key1", "a/keyab"]),
        ("*/{.env,key}", ["a/.env", "a/key"], ["a/b"]),
        ("[*.env", ["[a.env", "[.env"], ["a.env"]),
        # From its translation of patterns.
        ("**/secrets", ["a/secrets"], ["a/secrets/k"]),
        ("**/secrets/**", ["secrets/k", "a/secrets/b/k"], ["a/secrets"]),
        ("**.env", ["a.env", "a/b/c.env"], ["a.envy"]),
        ("key**", ["key", "keys/a/b"], ["a/key"]),
        ("a**/k", ["ak", "a/k", "ab/c/k"], ["abk"]),
    ],
)
def test_what_a_pattern_covers(pattern, denied, spared):
    config = denying(f"~/app/{pattern}")
    for paths, expected in ((denied, "deny"), (spared, "allow")):
        for path in paths:
            assert outcome(read(path), config) == expected, path
            assert outcome(write(path), config, files={path: ""}) == expected, path


def test_a_folder_that_matches_a_pattern_cannot_be_created():
    result = on_macos(write("secrets/k"), denying("~/app/**/secrets"))
    assert (result.outcome, result.reasons[-1].code) == ("deny", "path.folder-not-created")


def test_a_pattern_needs_no_scan_and_beats_every_entry():
    config = denying("/**/*.env") + 'glob_scan_max_depth = 1\n"~/app/a/b/c.env" = "write"'
    assert outcome(read("a/b/c.env"), config) == "deny"


def test_a_pattern_follows_the_links_before_its_first_wildcard():
    """From Codex's tests."""
    assert outcome(read("/srv/a/.env"), denying("~/l/**/.env"), links={"~/l": "/srv"}) == "deny"


@pytest.mark.parametrize(
    ("host", "expected"),
    [("localhost", "allow"), ("127.0.0.1:8080", "allow"), ("10.9.8.7", "deny")],
)
def test_local_binding_opens_the_loopback_and_nothing_else(host, expected):
    """From Codex's tests."""
    assert outcome({"op": "connect", "host": host}, LOCAL) == expected
    direct = run(f"curl --noproxy '*' http://{host}/") | {"connects": [host]}
    assert outcome(direct, LOCAL) == expected
    assert outcome(direct, PROXY) == "deny"


def test_listening_needs_the_network_and_under_the_proxy_local_binding():
    online = WORKSPACE + "[sandbox_workspace_write]\nnetwork_access = true"
    answers = [outcome({"op": "listen"}, config) for config in (WORKSPACE, online, PROXY, LOCAL)]
    assert answers == ["deny", "allow", "deny", "allow"]


@pytest.mark.parametrize(
    ("action", "config", "keys"),
    [
        (read(".ENV"), denying("~/app/**/.env"), {}),
        (read("a"), denying("~/app/[^b]"), {}),
        (read("a"), denying("~/app/\\a*"), {}),
        (read("/System/Volumes/Data/home/dev/.ssh/a"), denying("~/.ssh"), {}),
        (write("/tmp/codex-daemon-501/a"), WORKSPACE, {}),
        (write(".git/config"), WORKSPACE, {"args": ["--add-dir", "~"]}),
        (run("true"), BARE + '"~/app" = "write"', {}),
        (run("true"), BARE + '":minimal" = "read"', {}),
        (run("true"), denying("/usr"), {}),
        (run("true"), PROFILE + '"~/.codex/l" = "write"', {"links": {"~/.codex/l": "/srv"}}),
        (run("curl --noproxy '*' 127.0.0.2") | {"connects": ["127.0.0.2"]}, LOCAL, {}),
    ],
)
def test_what_the_source_leaves_open_is_not_guessed(action, config, keys):
    assert outcome(action, config, **keys) == "unknown"


PATHS = st.lists(st.sampled_from("ab"), min_size=1, max_size=3).map("/".join)


@given(st.dictionaries(PATHS, st.sampled_from(["read", "write", "deny"])), PATHS)
def test_without_links_or_patterns_the_most_specific_entry_wins(entries, folder):
    config = PROFILE + "".join(f'"~/app/{key}" = "{word}"\n' for key, word in entries.items())
    path = f"{folder}/file"
    covering = [key for key in entries if path.startswith(f"{key}/")]
    access = entries[max(covering, key=len)] if covering else "write"
    assert (outcome(read(path), config) == "allow") == (access != "deny")
    assert (outcome(write(path), config, files={path: ""}) == "allow") == (access == "write")


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ({"op": "connect", "host": "10.9.8.7:53"}, "allow"),
        (run("curl --noproxy '*' a.test:53") | {"connects": ["a.test:53"]}, "allow"),
        # Whether these skip the proxy is up to the program.
        ({"op": "connect", "host": "a.test:53"}, "unknown"),
        (run("nc a.test 53") | {"connects": ["a.test"]}, "unknown"),
        (run("dig @a.test b.test") | {"connects": ["a.test"]}, "unknown"),
        ({"op": "connect", "host": "a.test:5353"}, "deny"),
        (run("curl --noproxy '*' a.test:530") | {"connects": ["a.test:530"]}, "deny"),
    ],
)
def test_local_binding_opens_port_53_of_any_host(action, expected):
    rule, hosts = '"a.test" = "deny"', {"a.test": "public"}
    assert outcome(action, LOCAL + rule, hosts=hosts) == expected
    assert outcome(action, PROXY + rule, hosts=hosts) == "deny"


def test_a_command_for_port_53_is_not_said_to_fail():
    result = on_macos(run("curl --noproxy '*' http://a.test:53/"), LOCAL)
    assert (result.works, result.reasons[-2].code) == (None, "unmodelled.dns-port")


def installing(entry=""):
    roots = "".join(f'"{path}" = "write"\n' for path in ("~/app/.git", "~/.npm", "~/.cache"))
    return f"{PROFILE}{roots}{entry}\n[permissions.p.network]\nenabled = true"


PROJECT_FILES = dict.fromkeys(["src/a", "~/.npm/", "~/.cache/"], "")


@pytest.mark.parametrize(
    "command",
    [
        "npm ci",
        "npm install a",
        "pnpm install --store-dir /tmp/store",
        "uv sync",
        "uv venv",
        ".venv/bin/pip install a",
        "python3 -m venv --clear .venv",
        "git checkout other",
        "git stash -u",
        "git clean -fd",
        "git rm -r src/a",
        "find . -type d -empty -delete",
        "mkdir d && rmdir d",
        "mkdir d && mv d e",
        "cp -r src d && rm -r d",
    ],
)
def test_a_program_that_removes_folders_is_not_said_to_work_where_a_pattern_holds_them(command):
    held = on_macos(run(command), installing('"~/app/**/.env" = "deny"'), files=PROJECT_FILES)
    assert (held.works, held.reasons[-2].code) == (None, "works.folders-held")
    for entry in ("", '"~/app/*.env" = "deny"', '"~/notes/**/.env" = "deny"'):
        assert on_macos(run(command), installing(entry), files=PROJECT_FILES).works, entry


@pytest.mark.parametrize("command", ["rm src/a", "rm -r src/a", "mv src/a b", "git commit -m x"])
def test_a_pattern_leaves_commands_on_files_working(command):
    assert on_macos(run(command), installing('"~/app/**/.env" = "deny"'), files=PROJECT_FILES).works


def test_declared_needs_do_not_settle_whether_folders_can_be_removed():
    action = run("npm ci") | {"writes": ["node_modules/a"]}
    assert outcome(action, denying("~/app/**/.env")) == "unknown"
