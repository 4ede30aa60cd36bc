"""Windows. Each fix is asked of the Windows build, under Wine."""

from advice.cases.parts import BARE, ROOTS, add, case, put, remove, runs, swap
from advice.machines import FILTERED, NEVER, PATHS, WRITE, rule, scenario

UNELEVATED = 'windows.sandbox = "unelevated"\n'
# Otherwise Codex reads AGENTS.md through the sandbox, which under Wine stops `elevated` too.
NO_INSTRUCTIONS = "project_doc_max_bytes = 0\n"
MANAGED = "~/.codex/managed_config.toml"
STARTS = runs("hostname")
ELEVATE = swap("unelevated", "elevated")


def windows(config, **files):
    return scenario(config, platform="windows", files={"~/lib/sub/in/a": "", **files})


def refused(cause, line, config, fix):
    machine = windows(UNELEVATED + NO_INSTRUCTIONS + config)
    return case(f"broken-sandbox sandbox.windows-{cause}", line + 2, machine, fix, STARTS)


CASES = [
    case(
        "no-windows-sandbox platform.windows-read-only",
        1,
        windows(ROOTS + "['D:\\lib']\n"),
        add('[windows]\nsandbox = "elevated"'),
        STARTS,
    ),
    case(
        "not-checked unmodelled.mxc",
        3,
        windows(WRITE + "[features]\nprefer_mxc = true\n"),
        add('[windows]\nsandbox = "elevated"'),
        STARTS,
    ),
    case(
        "ignored-file managed",
        MANAGED,
        windows(UNELEVATED + WRITE, **{MANAGED: NEVER}),
        [remove(MANAGED), put(NEVER + UNELEVATED + WRITE)],
        runs("hostname", "deny", escalate=True),
    ),
    refused("case", 3, ROOTS + "['~/LIB']", swap("LIB", "lib")),
    refused("denial", 5, PATHS + '"~/lib" = "deny"', ELEVATE),
    refused("proxy", 5, FILTERED + '"a.test" = "allow"', ELEVATE),
    refused("needs-root", 1, BARE + '":minimal" = "read"', swap(":minimal", ":root")),
    refused("whole-disk", 4, BARE + '":root" = "write"', swap("write", "read")),
    refused(
        "reopened",
        7,
        PATHS + '"~/lib" = "write"\n"~/lib/sub" = "read"\n"~/lib/sub/in" = "write"',
        swap('"~/lib/sub/in" = "write"'),
    ),
    case(
        "dead-rule wrapped",
        "rules:1",
        scenario(
            UNELEVATED + WRITE,
            platform="windows",
            rules=rule("forbidden", "powershell.exe", "-NoProfile", "-Command", "hostname"),
        ),
        put(rule("forbidden", "hostname"), "rules"),
        runs("hostname", "deny"),
    ),
]
