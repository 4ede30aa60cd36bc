"""Try a fix before it is offered: make its edits in the workspace, and judge again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from codex_guide.advice.actions import everyday_actions, verdicts_on
from codex_guide.advice.audit.audit import ways_of
from codex_guide.advice.check.check import find_all
from codex_guide.advice.editing import edited
from codex_guide.advice.finding import Finding
from codex_guide.model.edit import Edit
from codex_guide.model.message import message
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import NoVerdictError, Verdict
from codex_guide.workspace.workspace import Startup

# Each trial loads every file again.
MAX_TRIALS = 12
# No finding is worth a fix that breaks these.
ESSENTIALS = (Action("run", command="ls"), Action("run", command="git status"))
# These parameters of a cause change when lines move or go.
_PLACES = ("other", "count")

Edits = Mapping[str, Edit]


def with_tried_fixes(findings: Sequence[Finding], startup: Startup) -> list[Finding]:
    """Return the findings, each with what its fix costs, or else without that fix."""
    groups: dict[object, list[int]] = {}
    for index, finding in enumerate(findings):
        if finding.edits:
            groups.setdefault(_same_fix(finding), []).append(index)
    tried, trial = list(findings), Trial(startup)
    for number, indexes in enumerate(groups.values()):
        group = [findings[index] for index in indexes]
        judged = _judged(group, trial) if number < MAX_TRIALS else _withdrawn(group, "tried.later")
        for index, finding in zip(indexes, judged, strict=True):
            tried[index] = finding
    return tried


def _judged(group: Sequence[Finding], trial: "Trial") -> list[Finding]:
    are_ways = group[0].kind.family == "way"
    after = trial.after_fixing(group)
    if after is None and not are_ways:
        # A reader can still edit what we cannot, such as a rule in a loop. The fix stays, untried.
        return [finding._replace(edits={}) for finding in group]
    costs = trial.costs_of_fixing(group, after) if after else None
    if costs is None:
        return _withdrawn(group, "tried.none" if are_ways else "tried.mistake")
    return [finding._replace(fix_costs=costs) for finding in group]


def _withdrawn(group: Sequence[Finding], key: str) -> list[Finding]:
    return [finding._replace(fix=message(key), edits={}) for finding in group]


def _same_fix(finding: Finding) -> object:
    """Rules come by the dozen, so one trial deletes or pins all of them."""
    if any(edit.settings or any(edit.replaced.values()) for edit in finding.edits.values()):
        return repr(finding.edits)
    return finding.code, finding.fix.key


def after_edits(startup: Startup, edits: Edits, folders: Iterable[str] = ()) -> Startup | None:
    """Return None if a file cannot be edited so."""
    machine, texts = startup.machine, {}
    for file, edit in edits.items():
        path = machine.path(file, "/")
        try:
            texts[path] = edited(machine.read(path) or "", edit)
        except NoVerdictError:
            return None
    if None in texts.values():
        return None
    return startup.workspace.with_files(texts, folders).start()


def joined_edits(every: Iterable[Edits]) -> dict[str, Edit]:
    joined: dict[str, Edit] = {}
    for edits in every:
        for file, edit in edits.items():
            joined[file] = joined[file].then(edit) if file in joined else edit
    return joined


class Trial:
    """Compares a workspace with the same after some edits."""

    def __init__(self, before: Startup) -> None:
        self._before = before

    def after_fixing(self, findings: Sequence[Finding]) -> Startup | None:
        return after_edits(self._before, joined_edits(each.edits for each in findings))

    def costs_of_fixing(
        self, findings: Sequence[Finding], after: Startup
    ) -> tuple[Action, ...] | None:
        """Return the everyday actions that the fix takes away, or None if it will not do."""
        will_do = self._closes if findings[0].kind.family == "way" else self._corrects
        if self.breaks(after) or not will_do(findings, after):
            return None
        old = self._standings
        new = verdicts_on(old, after)
        return tuple(action for action, verdict in new if _standing(verdict) < old[action])

    def _closes(self, ways: Sequence[Finding], after: Startup) -> bool:
        remaining = _findings_in(after)
        are_gone = set(map(_identity, ways)).isdisjoint(map(_identity, remaining))
        return are_gone and not self.new_in(remaining)

    def _corrects(self, mistakes: Sequence[Finding], after: Startup) -> bool:
        """Ways out do not count here: they come from the setting that the reader meant to have."""
        remaining = find_all(after)
        # The same mistake may be on another line too, so they are counted.
        gone = self._mistakes - Counter(map(_identity, remaining))
        if not Counter(map(_identity, mistakes)) <= gone:
            return False
        # An error that stops Codex hides other findings, which its fix only brings to light.
        if self._before.policy is None and mistakes[0].severity == "error":
            return True
        serious = (each for each in remaining if each.severity != "note")
        return all(_identity(each) in self._mistakes for each in serious)

    def breaks(self, after: Startup) -> bool:
        """Return whether the files no longer load, or an essential command no longer works."""
        if after.policy is None:
            return self._before.policy is not None
        failing = [action for action, verdict in verdicts_on(ESSENTIALS, after) if _fails(verdict)]
        return any(not _fails(earlier) for _, earlier in verdicts_on(failing, self._before))

    def new_findings(self, after: Startup) -> list[Finding]:
        return self.new_in(_findings_in(after))

    def new_in(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return the errors and warnings that were not there before."""
        policy = self._before.policy
        if policy is None or policy.sandbox.is_off:
            # Without a sandbox every way out was open already, and without a policy none was seen.
            findings = (each for each in findings if each.kind.family != "way")
        serious = (each for each in findings if each.severity != "note")
        return [each for each in serious if _identity(each) not in self._known]

    @cached_property
    def _known(self) -> set[object]:
        return set(map(_identity, _findings_in(self._before)))

    @cached_property
    def _mistakes(self) -> Counter[object]:
        return Counter(map(_identity, find_all(self._before)))

    @cached_property
    def _standings(self) -> dict[Action, int]:
        """Only an action that works now can be taken away."""
        answers = verdicts_on(everyday_actions(self._before), self._before)
        return {action: _standing(verdict) for action, verdict in answers if _standing(verdict)}


def _findings_in(startup: Startup) -> list[Finding]:
    return [*find_all(startup), *(ways_of(startup.policy) if startup.policy else ())]


def _identity(finding: Finding) -> object:
    """An edit moves lines, so a finding is known by its file and its words."""
    if finding.kind.family == "way":
        return finding.code, finding.subject
    words = {name: text for name, text in finding.cause.params.items() if name not in _PLACES}
    return finding.code, finding.location and finding.location.file, repr(words)


def _fails(verdict: Verdict) -> bool:
    return verdict.outcome in ("deny", "invalid") or verdict.works is False


def _standing(verdict: Verdict) -> int:
    """Return how surely an action works unasked."""
    if verdict.outcome != "allow" or verdict.works is False:
        return 0
    return 1 if verdict.sandboxed is not None and verdict.works is None else 2
