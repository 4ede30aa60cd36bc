"""How to write down a faulty machine, the edit that a fix describes, and what the reader wanted."""

import shlex
from typing import NamedTuple

from advice.machines import PLACES, PROFILE, TABLE, TRUSTED, WRITE, rule, scenario
from codex_guide.model.scenario import Action, Scenario

HOSTS = dict.fromkeys(("a.test", "www.a.test", "b.test", "xn--fsq.test"), "public")


class Case(NamedTuple):
    code: str
    cause: str
    # Where the finding must point: a key of `PLACES`, a path or a flag, and a line.
    place: str
    line: int
    before: Scenario
    after: Scenario
    # What Codex does with the action once the fix is applied. `unsandboxed` is a kind of `allow`.
    wanted: str
    # The fix only tidies, so Codex did the same before.
    is_tidying: bool
    # Other findings' codes, which the fix does not claim to remove.
    remaining: tuple[str, ...]
    # The fix gives a choice, and this case does not take the one that the finding's edits make.
    is_other_choice: bool


def case(name, at, before, fix, wants, *, tidies=False, remaining=(), other_choice=False):
    """`name` is the code and the cause; `at` is a line of the config, or `PLACE:LINE`."""
    code, cause = name.split()
    cause = cause if "." in cause else f"finding.{code}.{cause}"
    cause = cause if cause.startswith("finding.") else f"reason.{cause}"
    place, _, line = (f"config:{at}" if isinstance(at, int) else at).partition(":")
    action, wanted = wants
    before = before if isinstance(before, Scenario) else scenario(before)
    before = after = before._replace(action=action).with_setup(hosts=HOSTS)
    for edit in fix if isinstance(fix, list) else [fix]:
        after = edit(after)
    place = PLACES.get(place, place)
    line = int(line or 0)
    return Case(code, cause, place, line, before, after, wanted, tidies, remaining, other_choice)


def swap(old, new="", file="config"):
    def edit(machine):
        text = machine.setup.files[PLACES.get(file, file)]
        assert old in text
        return put(text.replace(old, new), file)(machine)

    return edit


def add(text, file="config"):
    return lambda machine: put(machine.setup.files[PLACES.get(file, file)] + text, file)(machine)


def top(text, file="config"):
    return lambda machine: put(text + machine.setup.files[PLACES.get(file, file)], file)(machine)


def put(text, file="config"):
    return lambda machine: machine.with_setup(
        files={**machine.setup.files, PLACES.get(file, file): text}
    )


def remove(file):
    path = PLACES.get(file, file)
    return lambda machine: machine.with_setup(
        files={name: text for name, text in machine.setup.files.items() if name != path},
        links={name: target for name, target in machine.setup.links.items() if name != path},
    )


def move(old, new):
    return lambda machine: remove(old)(put(machine.setup.files[PLACES.get(old, old)], new)(machine))


def flags(words):
    return lambda machine: machine.with_setup(args=tuple(shlex.split(words)))


def runs_instead(command):
    return lambda machine: machine._replace(action=Action("run", command=command))


def writes(path, outcome="allow"):
    return Action("write", path), outcome


def reads(path, outcome="allow"):
    return Action("read", path), outcome


def connects(host, outcome="allow"):
    return Action("connect", host=host), outcome


def searches(mode, outcome="allow"):
    return Action("search", name=mode), outcome


def runs(command, outcome="allow", escalate=False):
    return Action("run", command=command, escalate=escalate), outcome


def rules(text, config=""):
    return scenario(config, rules=text)


def managed(text, config=WRITE):
    return scenario(config, requirements=text)


def in_rules(old, new=""):
    return swap(old, new, "rules")


def in_requirements(old, new=""):
    return swap(old, new, "requirements")


EDITS_PROJECT = writes("a")
STARTS = runs("true")
ONLINE_TO_A = connects("a.test")
ALLOW_A = '"a.test" = "allow"\n'
IN_PROJECT = PROFILE + '[permissions.p.filesystem.":workspace_roots"]\n'
NO_TOUCH = rule("forbidden", "touch")
REFUSES_TOUCH = runs("touch a", "deny")
ASKS_TO_LEAVE = runs("true", "ask", escalate=True)
ON_REQUEST = 'approval_policy = "on-request"\n'
UNTRUSTED = 'approval_policy = "untrusted"\n'
READ_ONLY = 'sandbox_mode = "read-only"\n'
DISTRUSTED = TRUSTED.replace('"trusted"', '"untrusted"')
SERVER = "[mcp_servers.a]\nenabled = false\n"
MANAGED = "[experimental_network]\nenabled = true\n"
LISTED = '[allowed_permission_profiles]\n":workspace" = true\n'
MANAGED_RULE = '[[rules.prefix_rules]]\npattern = [{ token = "touch" }]\ndecision = "forbidden"\n'
NETWORK_RULE = 'network_rule(host = "a.test", protocol = "http", decision = "allow")\n'
BARE = 'default_permissions = "p"\n[permissions.p]\n[permissions.p.filesystem]\n'
DOMAINS = "[features.network_proxy.domains]\n" + ALLOW_A
ROOTS = WRITE + TABLE + "writable_roots = "
PROFILE_ONLINE = "[permissions.p.network]\nenabled = true\n"
BUILT_IN = 'default_permissions = ":workspace"\n'
OTHER = '[permissions.q.filesystem]\n"/srv" = "deny"\n'
NO_FULL_ACCESS = 'allowed_sandbox_modes = ["read-only", "workspace-write"]\n'
SHELL_RULE = 'prefix_rule(pattern = [["bash", "zsh", "sh"], ["-c", "-lc"]], decision = "prompt")\n'
NO_GIT_OPTIONS = rule("forbidden", "git", ["-C", "-c"])
GRANULAR = (
    "[approval_policy.granular]\nsandbox_approval = true\nmcp_elicitations = true\nrules = false"
)
STAYS_IN_PROJECT = writes("~/a", "deny")
ASKS_TO_TOUCH = runs("touch a", "ask")
LOADS_PROJECT = writes("/srv/a")
PROJECT = ROOTS + '["/srv"]'
