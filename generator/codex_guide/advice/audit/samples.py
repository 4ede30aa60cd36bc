"""One path, host or command for each set of entries that two policies can tell apart."""

import re
from collections.abc import Iterator

from codex_guide.advice.audit.commands import spellings
from codex_guide.advice.probes import portable
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.syntax.domains import address, normalize_host, split_pattern
from codex_guide.model.syntax.wildcards import split_glob
from codex_guide.model.verdict import UnknownError

UNNAMED = "unnamed"
# Many users have this variable, so a machine that is not seen is compared with it set.
VARIABLES = {"TMPDIR": "/var/folders/tmp"}
# Each costs a verdict on a policy of that size.
_MAX_SAMPLES = 1000
_LOCAL_HOSTS = {"localhost": "loopback", "127.0.0.1": "loopback", "10.9.8.7": "private"}


def path_samples(before: Policy, after: Policy) -> list[str]:
    machine = after.machine
    systems = [
        system
        for policy in (before, after)
        for system in (policy.sandbox.filesystem, policy.sandbox.patch_filesystem)
    ]
    entries = (e for each in systems for e in (*each.entries.values(), *each.protected_entries()))
    named = [entry.path for entry in entries]
    # A link gives an entry another place, without a change to its line.
    places = dict.fromkeys([machine.cwd, machine.home, *named, *map(machine.disk.real, named)])
    paths = [p if machine.disk.kind(p) == "file" else child(p, UNNAMED) for p in places]
    patterns = dict.fromkeys(glob.path for each in systems for glob in each.globs)
    _require_few(len(places) * (1 + len(patterns)))
    for pattern in patterns:
        start, rest = split_glob(pattern)
        # A pattern meets other entries only below its own start.
        below = [p for p in places if is_within(p, start) and rest.startswith("**/")]
        for folder in (start, *(p for p in below if machine.disk.kind(p) != "file")):
            paths += (child(folder, name) for name in matches_of(rest))
    if machine.platform == "windows":
        paths = [path for path in paths if path != f"/{UNNAMED}"]
    return [portable(machine, path).removeprefix("./") for path in dict.fromkeys(paths)]


def matches_of(pattern: str) -> Iterator[str]:
    plain = re.sub(r"\{([^,{}]*)[^{}]*\}|\[(.)[^\]]*\]", r"\1\2", pattern).replace("?", "q")
    for folders in ("", f"{UNNAMED}/"):
        yield re.sub(r"\*+", UNNAMED, plain.replace("**/", folders))


def host_samples(before: Policy, after: Policy) -> list[tuple[str, str]]:
    """Each with what it resolves to."""
    proxies = [policy.proxy for policy in (before, after) if policy.proxy]
    lists = [[(rule.pattern, rule.decision) for rule in proxy.rules] for proxy in proxies]
    patterns = [pattern for rules in lists for pattern, _ in rules]
    if len(lists) == 2 and lists[0] == lists[1]:
        # Only a switch can have changed, and a few hosts show that.
        patterns = patterns[:20]
    hosts = [f"{UNNAMED}.example"]
    for pattern in dict.fromkeys(patterns):
        scope, rest = split_pattern(pattern)
        # The proxy ignores a pattern's port. No host matches a pattern that holds a login.
        name = re.sub(r"\*+", UNNAMED, normalize_host(rest)).replace("?", "q")
        if "@" not in rest:
            hosts += [name, f"{UNNAMED}.{name}"] if scope else [name]
    _require_few(len(hosts))
    names = [host for host in dict.fromkeys(hosts) if host not in _LOCAL_HOSTS]
    private = [(host, "private") for host in names if proxies and not address(host)]
    return [*((host, "public") for host in names), *_LOCAL_HOSTS.items(), *private]


def command_samples(before: Policy, after: Policy) -> list[tuple[str, ...]]:
    is_windows = after.machine.platform == "windows"
    forced = ("Remove-Item", "-Force", UNNAMED) if is_windows else ("rm", "-f", UNNAMED)
    samples = [(UNNAMED,), forced]
    executables = [policy.rules.executables for policy in (before, after)]
    for rule in (*after.rules.prefix_rules, *before.rules.prefix_rules):
        for program, *rest in spellings(rule):
            samples.append((program, *rest))
            if program == "rm":
                samples.append((program, *rest, "-f"))
            # A rule also covers its program at other paths, unless those are listed.
            paths = [each.get(program) for each in executables]
            if paths[0] != paths[1]:
                listed = (path for each in paths for path in each or ())
                samples += ((path, *rest) for path in (f"./{program}", *listed))
    return list(dict.fromkeys(samples))


def _require_few(count: int) -> None:
    if count > _MAX_SAMPLES:
        raise UnknownError("limit.samples", limit=str(_MAX_SAMPLES))
