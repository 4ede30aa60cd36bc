"""Every way out of the sandbox that a machine's settings leave open."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.commands import allowed_commands, bypassed_rules, project_variables
from codex_guide.advice.audit.limits import left_open
from codex_guide.advice.audit.places import writable_places, writable_repositories
from codex_guide.advice.audit.secrets import USUAL_SECRETS, open_sockets, secret_with_route
from codex_guide.advice.audit.started import started_ways, trusted_home
from codex_guide.advice.audit.ways import WAY_KINDS, step, unexamined, way
from codex_guide.advice.finding import Finding, each_once
from codex_guide.model.host.paths import parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.verdict import Location, NoVerdictError
from codex_guide.workspace.disks import assuming
from codex_guide.workspace.workspace import Startup

Finder = Callable[[AgentAccess], Iterable[Finding]]
_ALWAYS: tuple[Finder, ...] = (started_ways, trusted_home, bypassed_rules)
# Under full access, these finders would only repeat what `full-access` says.
_WITH_A_SANDBOX: tuple[Finder, ...] = (
    allowed_commands,
    project_variables,
    writable_places,
    writable_repositories,
    secret_with_route,
    open_sockets,
)


class Audit(NamedTuple):
    ways: list[Finding]
    # The project's folders whose settings were taken to be trusted, though they are not yet.
    assumed_trust: list[str]


def audit(startup: Startup) -> Audit:
    policy = startup.policy
    if policy is None:
        assert startup.stop
        return Audit([unexamined(startup.stop.cause)], [])
    ways = [*ways_of(policy)]
    untrusted = [parent(folder) for folder in policy.stack.skipped_folders]
    if untrusted:
        as_trusted = startup.workspace.trusting(untrusted).start()
        ways += ways_of(as_trusted.policy) if as_trusted.policy else audit(as_trusted).ways
    return Audit(in_order(ways), [*map(policy.machine.show, untrusted)])


def in_order(ways: Iterable[Finding]) -> list[Finding]:
    """Return each way once: by kind, and then by file and line."""
    codes = list(WAY_KINDS)
    return sorted(each_once(ways), key=lambda way: (codes.index(way.code), way.location or ()))


def _or_not_checked(find: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    try:
        yield from find()
    except NoVerdictError as error:
        yield unexamined(error.reason)


def ways_of(policy: Policy) -> Iterator[Finding]:
    """Yield a policy's ways out.

    Where the real disk is not seen, the usual secrets are assumed to exist, and any requirements
    are tested for what they leave open.
    """
    if not policy.machine.is_seen:
        machine = policy.machine
        secrets = (machine.path(name, machine.cwd) for name in USUAL_SECRETS)
        policy = policy._replace(machine=assuming(machine, secrets))
        yield from _or_not_checked(lambda: left_open(policy, ways_of))
    yield from _or_not_checked(lambda: _found_in(AgentAccess(policy)))


def _found_in(agent: AgentAccess) -> Iterator[Finding]:
    policy, finders = agent.policy, _ALWAYS
    sandbox = policy.sandbox
    if sandbox.is_off:
        yield way("full-access", step("no-sandbox", sandbox.choice.location))
    else:
        finders += _WITH_A_SANDBOX
    if error := policy.rules.error:
        # Once the mistake is put right, the rules that were dropped take effect.
        yield unexamined(error)
    has_profile = any(layer.kind == "profile" for layer in policy.stack.config.layers)
    if policy.flags.has("--profile") and not has_profile:
        yield way("not-checked", step("no-profile", Location("--profile")))
    for finder in finders:
        yield from _or_not_checked(partial(finder, agent))
