"""Name the fewest needs that cannot hold together, and what is traded between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codex_guide.advice.needs.judge import Result
from codex_guide.advice.needs.need import Need
from codex_guide.advice.needs.search import Attempt, Search

# Each costs several searches.
MAX_CONFLICTS = 5
# The first whose reason is in the verdict names it. Catalogs word each as `trade-off.<name>`.
_TRADE_OFFS = {
    "unelevated": ("sandbox.windows-denial", "sandbox.windows-proxy"),
    "local": ("network.local-isolated", "domain.resolves-local"),
    "listen": ("network.listen-isolated", "network.listen-blocked"),
    "ssh": ("fix.ssh",),
    "hidden": ("path.denied", "command.kept-in-sandbox"),
    "home": ("fix.approve",),
    "rules": ("rules.all-dropped", "rule.not-split"),
}
_CHANGEABLE = ("read", "view", "write", "delete", "rename", "connect", "listen", "run")


class Conflict(NamedTuple):
    # Without any one of them, the others can be met.
    needs: list[Need]
    # What becomes of one of them when the others are met.
    failure: Result
    trade_off: str


def conflicts_in(needs: Sequence[Need], failed: Attempt, search: Search) -> Iterator[Conflict]:
    """After each, the search goes on without the need that failed in it."""
    for _ in range(MAX_CONFLICTS):
        smallest = _smallest(needs, failed.failures[0].need, search)
        failure = _failure(smallest, search)
        yield Conflict(smallest, failure, _trade_off(failure, smallest))
        needs = [need for need in needs if need is not failure.need]
        failed = search.attempt(needs)
        if not failed.failures:
            return


def _smallest(needs: Sequence[Need], suspect: Need, search: Search) -> list[Need]:
    """One need or two, if there are such. Otherwise a set from which none can be left out."""
    pairs = ([n for n in needs if n is suspect or n is other] for other in (suspect, *needs))
    few = next((pair for pair in pairs if search.attempt(pair).failures), needs)
    kept = list(few)
    for need in few:
        fewer = [other for other in kept if other is not need]
        if search.attempt(fewer).failures:
            kept = fewer
    return kept


def _failure(needs: list[Need], search: Search) -> Result:
    attempt = search.attempt(needs)
    failure = attempt.failures[0]
    if not attempt.changes:
        return failure
    # Lines of a config that was only tried would mislead.
    return failure.with_verdict(failure.verdict.placed(search.real_place))


def _trade_off(failure: Result, needs: list[Need]) -> str:
    policy, action = failure.survey.policy, failure.action
    if _is_by_administrator(failure):
        return "administrator"
    if failure.verdict.outcome == "unknown":
        return "unknown"
    hidden = [r.params["path"] for r in failure.verdict.reasons if r.code == "path.denied"]
    if action.op == "run" and any(".ssh" in path for path in hidden):
        return "ssh"
    for name, codes in _TRADE_OFFS.items():
        if failure.codes.intersection(codes):
            return name
    if len(needs) > 1 and action.op == "connect" and any(map(_is_listening, needs)):
        return "listen"
    if len(needs) > 1 or policy is None:
        return "opposed"
    if action.op not in _CHANGEABLE:
        return "other-setting"
    never_asks = action.op != "run" and action.via != "patch" and not action.escalate
    return "no-prompt" if failure.need.expect == "ask" and never_asks else "own-line"


def _is_listening(need: Need) -> bool:
    return need.scenario.action.op == "listen"


def _is_by_administrator(failure: Result) -> bool:
    policy, reasons = failure.survey.policy, failure.verdict.reasons
    if any(code.startswith(("requirements.", "profile.clash")) for code in failure.codes):
        return True
    if policy is None:
        return False
    layers = (*policy.requirements.layers, *policy.stack.config.layers)
    files = {layer.file for layer in layers if layer.kind in ("requirements", "managed")}
    places = [policy.sandbox.choice.location, *(reason.location for reason in reasons)]
    return any(place and place.file in files for place in places)
