"""Say one cause once: leave out a finding that only follows from another.

A topic is a tuple that describes a finding, such as its code and file. One finding is the root
of another if `_explained_by` gives for the first a topic that `_topics` gives for the second.
"""

from collections.abc import Iterator

from codex_guide.advice.check.causes import caused_by
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.disclosure import shown_key

_KEY_CODES = ("misplaced-key", "misspelt-key", "invented-key", "wrong-file", "ignored-in-project")
_REJECTION_CODES = ("rejected-key", "wrong-value", "masked-mistake")
_UNUSED_PROFILE_CODES = ("ignored-profile", "unselected-profile", "idle-profile")
_UNKNOWN_KEY = "finding.invented-key.cause"
_NAMELESS_TABLES = ("finding.misplaced-key.network-table", "finding.misplaced-key.path-table")
# Each key, and the codes and causes that follow in a file that misplaces or misspells it.
_FOR_WANT_OF = {
    "sandbox_mode": ("idle-table", "dead-table", "proxy-without-network"),
    "default_permissions": ("reason.profile.not-selected", "ignored-profile"),
    "extends": ("reason.sandbox.no-runtime", "unselected-profile", "idle-profile"),
    "sandbox_workspace_write": ("proxy-without-network",),
    "network_access": ("proxy-without-network",),
    "network_proxy": ("open-network", "domains-without-proxy"),
    "domains": ("empty-allowlist",),
}
# These findings claim that some rule is missing, so they hold only if every rules file was read.
_NEED_ALL_RULES = ("rule-gap", "missed-example", "empty-allowlist")


def once_each(findings: list[Finding]) -> list[Finding]:
    """Drop the findings that follow from another. Such an error stays, with that one's cause."""
    by_topic: dict[object, Finding] = {}
    for finding in findings:
        for topic in _explained_by(finding):
            by_topic.setdefault(topic, finding)
    kept, absorbed = [], set()
    for finding in findings:
        root = next((by_topic[t] for t in _topics(finding) if t in by_topic), None)
        if root is None or root is finding:
            kept.append(finding)
        elif finding.severity == "error" or finding.code == "empty-requirements":
            absorbed.add(id(root))
            kept.append(_merged(finding, root))
    return [finding for finding in kept if id(finding) not in absorbed]


def _merged(error: Finding, root: Finding) -> Finding:
    if error.code == "rejected-key" and root.cause.key == _UNKNOWN_KEY:
        return error._replace(edits=root.edits)
    # The `profile` line is what stops Codex; the tables are what the fix must move.
    place = error.location if error.code == "retired-profile" else root.location
    return caused_by(error.code, place, root.cause)._replace(edits=root.edits)


def without_guesses(findings: list[Finding]) -> list[Finding]:
    """Drop the findings that may be wrong because something else could not be checked."""
    doubtful: set[object] = set()
    for finding in findings:
        if finding.code == "not-checked":
            is_in_rules = file_of(finding.location).endswith(".rules")
            doubtful.update(_NEED_ALL_RULES if is_in_rules else ["broken-sandbox"])
            doubtful.update((code, finding.location) for code in (*_KEY_CODES, *_REJECTION_CODES))
    return [f for f in findings if doubtful.isdisjoint([f.code, (f.code, f.location)])]


def _last_name(key: str) -> str:
    """Return a dotted key's last name, in one form whether or not the finding has hidden it."""
    return shown_key(key.rpartition(".")[2].strip('"'))


def _explained_by(finding: Finding) -> Iterator[object]:
    """Yield the topics of the findings that this one is the root of."""
    code, place, (cause, params, _) = finding.code, finding.location, finding.cause
    file = file_of(place)
    if cause in _NAMELESS_TABLES:
        yield ("reason.profile.not-selected", file)
        yield from ((effect, place) for effect in _UNUSED_PROFILE_CODES)
        yield ("below", file, f"permissions.{params['name']}")
    elif cause == "finding.wrong-value.approval-table":
        yield ("below", file, "approval_policy")
    elif code in _KEY_CODES:
        yield from _explained_by_key(finding)
    elif code == "empty-requirements":
        yield (_UNKNOWN_KEY, file)
    elif code in ("mangled-path", "literal-path"):
        yield ("reason.profile.relative-path", place)
    elif code == "retired-profile-table":
        yield ("retired-profile", file)
    elif code in ("untrusted-project", "dead-rule"):
        yield from (("dead-trust-entry", place), ("missed-example", place))
    elif code == "domains-without-proxy" or cause == "finding.overruled.proxy":
        yield ("finding.open-network.cause", file)


def _topics(finding: Finding) -> Iterator[object]:
    """Yield a finding's topics: its code and cause, by file and line, and any key it rejects."""
    code, place, (cause, params, _) = finding.code, finding.location, finding.cause
    file = file_of(place)
    if code != "masked-mistake":
        yield from ((code, file), (cause, file), (code, place), (cause, place))
    if code in _REJECTION_CODES and "key" in params:
        names = params["key"].split(".")
        yield from (("below", file, ".".join(names[:length])) for length in (1, 2))
        yield ("key", place, _last_name(params["key"]))


def _explained_by_key(finding: Finding) -> Iterator[object]:
    cause, params, _ = finding.cause
    file = file_of(finding.location)
    yield ("key", finding.location, _last_name(params["key"]))
    meant = _last_name(params.get("real", params["key"]))
    if not cause.endswith(".taken"):
        yield from ((effect, file) for effect in _FOR_WANT_OF.get(meant, ()))
    if cause != _UNKNOWN_KEY:
        yield ("empty-requirements", file)
