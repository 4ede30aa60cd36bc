"""Name the fewest needs that cannot hold together, and what is traded between them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codex_guide.advice.needs.judge import NeedResult
from codex_guide.advice.needs.need import Need

# `test` words its results beside conflicts, and should not wait for the search to load.
if TYPE_CHECKING:
    from codex_guide.advice.suggest.search import Attempt, Search

# Each costs several searches.
MAX_CONFLICTS = 5
_CHANGEABLE = ("read", "view", "write", "delete", "rename", "connect", "listen", "run")


class Conflict(NamedTuple):
    # Without any one of them, the others can be met.
    needs: list[Need]
    # What becomes of one of them when the others are met.
    failure: NeedResult
    trade_off: str


def conflicts_in(needs: Sequence[Need], failed: "Attempt", search: "Search") -> Iterator[Conflict]:
    """After each, the search goes on without the need that failed in it."""
    for _ in range(MAX_CONFLICTS):
        smallest = _smallest(needs, failed.failures[0].need, search)
        failure = _failure(smallest, search)
        trade_off = _trade_off(failure, smallest, search.changes_project)
        yield Conflict(smallest, failure, trade_off)
        if trade_off == "untrusted":
            # Every need fails alike, so one example says it all.
            return
        needs = [need for need in needs if need is not failure.need]
        failed = search.attempt(needs)
        if not failed.failures:
            return


def _smallest(needs: Sequence[Need], suspect: Need, search: "Search") -> list[Need]:
    """A set from which none can be left out; and no larger than the suspect needs."""
    alone = [suspect]
    if search.attempt(alone).failures:
        return alone
    kept, size = list(needs), len(needs)
    while size > 1:
        # Most needs have no part in it, so they are dropped many at a time.
        size = (size + 1) // 2
        for chunk in [kept[start : start + size] for start in range(0, len(kept), size)]:
            fewer = [need for need in kept if not any(need is other for other in chunk)]
            if search.attempt(fewer).failures:
                kept = fewer
    if len(kept) <= 2:
        return kept
    pairs = ([other, suspect] for other in needs)
    return next((pair for pair in pairs if search.attempt(pair).failures), kept)


def _failure(needs: list[Need], search: "Search") -> NeedResult:
    attempt = search.attempt(needs)
    failure = attempt.failures[0]
    if not attempt.changes:
        return failure
    # Lines of a config that was only tried would mislead.
    return failure.with_verdict(failure.verdict.placed(search.real_place))


def _trade_off(failure: NeedResult, needs: list[Need], changes_project: bool) -> str:
    action, codes, is_alone = failure.action, failure.codes, len(needs) == 1
    hidden = [r.params["path"] for r in failure.verdict.reasons if r.code == "path.denied"]
    can_ask = action.op == "run" or action.via == "patch" or action.escalate
    is_compound = failure.explanation.obstacle or len(failure.explanation.segments) > 1
    # The first that applies names it. Catalogs word each as `trade-off.<name>`.
    applying = {
        "administrator": _is_by_administrator(failure),
        "unknown": failure.verdict.outcome == "unknown",
        "untrusted": "approval.untrusted" in codes and failure.need.expect == "allow",
        "unelevated": codes & {"sandbox.windows-denial", "sandbox.windows-proxy"},
        "other-setting": action.op not in _CHANGEABLE,
        "no-prompt": failure.need.expect == "ask" and not can_ask,
        "local": codes & {"network.local-isolated", "domain.resolves-local"},
        "listen": "network.listen-isolated" in codes or (not is_alone and _has_listener(needs)),
        "ssh": "fix.ssh" in codes or (action.op == "run" and any(".ssh" in p for p in hidden)),
        "hidden": hidden or "command.kept-in-sandbox" in codes,
        "rules": "rules.all-dropped" in codes or (is_alone and is_compound),
        "opposed": not is_alone,
        "project": changes_project and failure.need.scenario.setup.cwd,
        "home": "path.outside" in codes and failure.need.expect == "allow",
    }
    return next((name for name, applies in applying.items() if applies), "own-line")


def _has_listener(needs: list[Need]) -> bool:
    return any(need.scenario.action.op == "listen" and need.expect == "allow" for need in needs)


def _is_by_administrator(failure: NeedResult) -> bool:
    policy, reasons = failure.startup.policy, failure.verdict.reasons
    if any(code.startswith(("requirements.", "profile.clash")) for code in failure.codes):
        return True
    if policy is None:
        return False
    layers = (*policy.requirements.layers, *policy.stack.config.layers)
    files = {layer.file for layer in layers if layer.kind in ("requirements", "managed")}
    places = [policy.sandbox.choice.location, *(reason.location for reason in reasons)]
    return any(place and place.file in files for place in places)
