"""What `test` and `suggest` say, worded once for the terminal and the builder."""

from collections.abc import Iterator, Sequence

from codex_guide.advice.audit.comparison import Comparison
from codex_guide.advice.needs.conflicts import Conflict
from codex_guide.advice.needs.instances import ANY_OTHER_HOST
from codex_guide.advice.needs.judge import STATUSES, Result
from codex_guide.advice.needs.need import Need
from codex_guide.advice.typed_action import with_bare_hosts
from codex_guide.model.scenario import Action
from codex_guide.text import answers, tree
from codex_guide.text.wording import Phrase, Wording


def described(t: Wording, need: Need) -> Phrase:
    """The action, and what sets it apart from the same action in another need."""
    scenario = need.scenario
    parts = [_action(t, scenario.action)]
    if scenario.setup.cwd:
        parts.append(t("needs.from", folder=scenario.setup.cwd))
    if scenario.answer == "accept":
        parts.append(t("needs.approved"))
    if "private" in scenario.setup.hosts.values():
        parts.append(t("needs.private"))
    if need.label:
        parts.append(t("needs.label", label=need.label))
    return Phrase(span for part in parts for span in part.spans)


def _action(t: Wording, action: Action) -> Phrase:
    if action.host == ANY_OTHER_HOST:
        return t("needs.any-other-host")
    return t.action(action if action.host.startswith("*") else with_bare_hosts(action))


def expected(t: Wording, need: Need) -> Phrase:
    if need.works is False:
        return t("needs.expect.fails")
    if need.expect != "allow" or need.scenario.action.op != "run":
        return t(f"needs.expect.{need.expect}")
    place = {None: "", True: ".inside", False: ".outside"}[need.sandboxed]
    return t(f"needs.expect.works{place}")


def mismatch(t: Wording, result: Result) -> Phrase:
    return t("needs.mismatch", expected=expected(t, result.need), got=t.verdict(result.verdict))


def reasons(t: Wording, result: Result) -> Iterator[tree.Block]:
    """Why it is not met. A pattern's need names the match that failed."""
    tried = result.explanation.action
    if tried != result.action:
        yield tree.Note(t("needs.instance", target=tried.target))
    yield from answers.explained(t, result.explanation)


def summary(t: Wording, results: Sequence[Result]) -> Phrase:
    counts = {status: sum(each.status == status for each in results) for status in STATUSES}
    key = "needs.summary.all" if counts["met"] == len(results) else "needs.summary"
    return t(key, total=len(results), **counts)


def conflict_title(t: Wording, conflict: Conflict) -> Phrase:
    if conflict.trade_off in ("unknown", "hook"):
        return t("needs.conflict.unknown")
    key = "needs.conflict" if len(conflict.needs) > 1 else "needs.conflict.alone"
    return t(key, count=len(conflict.needs))


def conflict_failure(t: Wording, conflict: Conflict) -> Phrase:
    need, verdict = conflict.failure.need, conflict.failure.verdict
    return t("needs.conflict.failure", need=described(t, need), got=t.verdict(verdict))


def unknown_on_windows(t: Wording, results: Sequence[Result]) -> Phrase | None:
    unproved = (each for each in results if "unmodelled.platform" in each.codes)
    is_windows = any(each.startup.machine.platform == "windows" for each in unproved)
    return t("needs.try-it") if is_windows else None


def changed_answers(t: Wording, effects: Comparison) -> Iterator[tree.Grid]:
    for key, changed in (("needs.opens", effects.openings), ("needs.closes", effects.closings)):
        if changed:
            yield tree.Grid(t(key), [answers.opening_cells(t, each) for each in changed])
