"""Every way out of the sandbox that a machine's settings leave open."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.commands import allowed_commands, bypassed_rules, project_variables
from codex_guide.advice.audit.limits import left_open
from codex_guide.advice.audit.places import writable_places, writable_repositories
from codex_guide.advice.audit.secrets import USUAL_SECRETS, open_sockets, secret_with_route
from codex_guide.advice.audit.started import started_ways, trusted_home
from codex_guide.advice.audit.ways import WAY_KINDS, step, unexamined, way
from codex_guide.advice.finding import Finding, Mover, each_once
from codex_guide.model.host.paths import parent
from codex_guide.model.message import message
from codex_guide.model.policy.policy import Policy, without_mistakes
from codex_guide.model.verdict import Location, NoVerdictError
from codex_guide.workspace.disks import assuming
from codex_guide.workspace.workspace import Startup

if TYPE_CHECKING:
    from codex_guide.advice.audit.saved_rules import SavedRule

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
# The line that turns the sandbox on, by whether a profile is in use.
_SANDBOXED = {False: 'sandbox_mode = "workspace-write"', True: 'default_permissions = ":workspace"'}


class Audit(NamedTuple):
    ways: list[Finding]
    # The project's folders whose settings were taken to be trusted, though they are not yet.
    assumed_trust: Sequence[str] = ()
    rules: Sequence["SavedRule"] = ()

    def placed(self, move: Mover) -> "Audit":
        """Return the same, with the files under other names."""
        rules = [rule._replace(location=move(rule.location)) for rule in self.rules]
        return self._replace(ways=[way.placed(move) for way in self.ways], rules=rules)


def _as_found(ways: list[Finding], _: Startup) -> Audit:
    return Audit(ways)


def audit(startup: Startup, advise: Callable[[list[Finding], Startup], Audit] = _as_found) -> Audit:
    """`advise` adds to the ways of each workspace that is audited."""
    policy = startup.policy
    if policy is None:
        assert startup.stop
        # One odd value does not cancel the audit of the rest.
        rest = without_mistakes(startup.machine, startup.flags)
        ways = [unexamined(startup.stop.cause), *(ways_of(rest) if rest else ())]
        untried = message("way.fix.check")
        return Audit(in_order(way._replace(fix=untried) for way in ways))
    own = advise(list(ways_of(policy)), startup)
    # A reader who has marked the project untrusted has answered "what if you trust it?".
    is_undecided = policy.stack.trust.value != "untrusted"
    untrusted = [parent(folder) for folder in policy.stack.skipped_folders if is_undecided]
    if not untrusted:
        return own._replace(ways=in_order(own.ways))
    advised = each_once(own.ways)

    def advise_further(ways: list[Finding], trusted: Startup) -> Audit:
        """Advice is slow, so a way that is there without the trust does not get it twice."""
        return advise(each_once([*advised, *ways])[len(advised) :], trusted)

    as_trusted = audit(startup.workspace.trusting(untrusted).start(), advise_further)
    ways = in_order([*as_trusted.ways, *own.ways])
    return Audit(ways, [*map(policy.machine.show, untrusted)], as_trusted.rules or own.rules)


def in_order(ways: Iterable[Finding]) -> list[Finding]:
    """Return each way once: the most harmful kind first, and then by file and line."""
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
        fix = message("way.full-access.fix", setting=_SANDBOXED[sandbox.is_profile])
        yield way("full-access", step("no-sandbox", sandbox.choice.location), fix=fix)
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
