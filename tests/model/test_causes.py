"""A surprising answer names its cause, and an ordinary one names none of these."""

import pytest

from model.scenario_parts import PROFILE, WORKSPACE, run, verdict, write

HIDING = PROFILE + 'glob_scan_max_depth = 2\n"~/app/**/.env" = "deny"\n'
ROOTS = '[sandbox_workspace_write]\nwritable_roots = ["/srv"]\n'
TRUSTED = '[projects."/home/dev/app"]\ntrust_level = "trusted"\n'
MANAGED = '[experimental_network]\nenabled = true\nallowed_domains = ["a.test"]\n'
CONNECT = {"op": "connect", "host": "a.test"}
REQUIRED = {"files": {"/etc/codex/requirements.toml": MANAGED}, "hosts": {"a.test": "public"}}


def read(path):
    return {"op": "read", "path": path}


# The cause, a scenario that has it, and the nearest that does not.
CASES = [
    ("path.below-scan", (read("a/b/.env"), HIDING, {}), (read("a/.env"), HIDING, {})),
    ("path.below-scan", (write("a/b/.env"), HIDING, {}), (write("a/b/.env2"), HIDING, {})),
    ("path.not-denied", (read(".env.local"), HIDING, {}), (read("a/b/.env"), HIDING, {})),
    (
        "path.after-scan",
        (write(".env"), HIDING, {}),
        (write(".env"), HIDING, {"files": {".env": ""}}),
    ),
    (
        "path.through-link",
        (write("lib/a"), WORKSPACE, {"links": {"lib": "/srv"}, "files": {"/srv/": ""}}),
        (write("lib/a"), WORKSPACE, {}),
    ),
    (
        "path.not-protected",
        (write("web/.git/config"), WORKSPACE, {}),
        (write(".git/config"), WORKSPACE, {}),
    ),
    (
        "path.tmpdir-root",
        (write("/srv/a"), WORKSPACE, {"env": {"TMPDIR": "/srv"}, "files": {"/srv/": ""}}),
        (write("/tmp/a"), WORKSPACE, {"env": {"TMPDIR": "/srv"}, "files": {"/srv/": ""}}),
    ),
    (
        "profile.loses-to-mode",
        (read(".env"), HIDING, {"args": ["--sandbox", "read-only"]}),
        (read(".env"), WORKSPACE + HIDING, {}),
    ),
    (
        "path.roots-replaced",
        (write("a"), WORKSPACE + ROOTS + TRUSTED, {"files": {".codex/config.toml": ROOTS}}),
        (write("a"), WORKSPACE + TRUSTED, {"files": {".codex/config.toml": ROOTS}}),
    ),
    (
        "network.managed",
        (CONNECT, WORKSPACE, REQUIRED),
        (CONNECT, WORKSPACE + "[sandbox_workspace_write]\nnetwork_access = true", REQUIRED),
    ),
    *(
        (
            code,
            (run("ls"), WORKSPACE, {"args": ["exec", flag]}),
            (run("ls"), WORKSPACE, {"args": ["exec"]}),
        )
        for code, flag in (
            ("flag.ignores-config", "--ignore-user-config"),
            ("flag.ignores-rules", "--ignore-rules"),
        )
    ),
    ("works.earlier-steps", (run("ls"), WORKSPACE, {"before": "true"}), (run("ls"), WORKSPACE, {})),
]


def codes(action, config, keys):
    return [reason.code for reason in verdict(action, config, **keys).reasons]


@pytest.mark.parametrize(("code", "surprising", "ordinary"), CASES)
def test_the_cause_is_named_only_where_it_applies(code, surprising, ordinary):
    assert code in codes(*surprising)
    assert code not in codes(*ordinary)


def test_a_command_is_not_said_to_lack_nothing_after_steps_that_are_not_followed():
    assert "works.met" not in codes(run("ls"), WORKSPACE, {"before": "true"})
