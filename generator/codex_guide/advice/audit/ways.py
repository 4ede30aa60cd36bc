"""The kinds of way out of the sandbox.

The catalogs word each as `way.<code>.title` and `way.<code>.fix`, and a step as `step.<name>`.
"""

from collections.abc import Iterable

from codex_guide.advice.finding import Finding, Kind
from codex_guide.model.message import Message, message, reason_message
from codex_guide.model.verdict import Location, Reason

_WAYS_OUT, _TRUSTING = "ways-out.md", "trusting.md"
# Each kind, the most harmful first, and the page that proves it with the table `way-<code>`.
PROVED_KINDS = {
    # Any code runs outside the sandbox, and the reader need do nothing.
    "full-access": _WAYS_OUT,
    "allowed-runs-code": _WAYS_OUT,
    "allowed-lookalike": _WAYS_OUT,
    "allowed-writes-anywhere": _WAYS_OUT,
    "open-sockets": _WAYS_OUT,
    # It runs when Codex, a terminal or a tool is next started.
    "project-program": _TRUSTING,
    "editable-program": _TRUSTING,
    "writable-codex": _WAYS_OUT,
    "writable-startup": _WAYS_OUT,
    "writable-path": _WAYS_OUT,
    "writable-ssh": _WAYS_OUT,
    "writable-git": _WAYS_OUT,
    "trusted-home": _TRUSTING,
    # Data gets out, or a limit does not hold.
    "secret-and-route": _WAYS_OUT,
    "rule-bypassed": _WAYS_OUT,
    "left-open": _WAYS_OUT,
}
WAY_KINDS = {
    **{code: Kind(code, "error", f"{page}#{code}", "way") for code, page in PROVED_KINDS.items()},
    "not-checked": Kind("not-checked", "warning", f"{_WAYS_OUT}#not-checked", "way"),
}


def step(name: str, location: Location | None = None, /, **params: object) -> Message:
    return message(f"step.{name}", location, **params)


def way(
    code: str,
    *steps: Message,
    fix: Message | None = None,
    subject: str = "",
    subjects: Iterable[str] = (),
) -> Finding:
    """Return a way out. The line to change is that of the last step that has one."""
    location = next((each.location for each in reversed(steps) if each.location), None)
    fix = fix or message(f"way.{code}.fix")
    return Finding(WAY_KINDS[code], location, steps, fix, frozenset(subjects), subject=subject)


def unexamined(reason: Reason) -> Finding:
    """Return a `not-checked` finding, so that what was not checked never passes as safe."""
    return way("not-checked", reason_message(reason), fix=message("way.fix.check"))


def count_ways(findings: Iterable[Finding]) -> tuple[int, int]:
    """Return how many are ways out, and how many were not checked."""
    codes = [each.code for each in findings]
    return len(codes) - codes.count("not-checked"), codes.count("not-checked")
