"""The kinds of mistake that `check` reports, and how their causes and fixes are worded.

The catalogs word a kind as `finding.<code>.title`. A cause is one of the model's reasons, or
`finding.<code>.<name>`. Its fix is `fix.` and the rest of that key, and takes the same parameters.
"""

from collections.abc import Iterable

from codex_guide.advice.finding import Finding, Kind
from codex_guide.model.message import Message, message
from codex_guide.model.verdict import Location

# Each module of checks adds its own, with `declare`.
KINDS: dict[str, Kind] = {}
# Each finding's code, and the codes of the model's reasons that lead to it.
REASONS = {
    "unreadable-file": "disk.unreadable disk.not-a-file disk.not-utf8 limit.link-loop",
    "toml-syntax": "config.syntax",
    "wide-punctuation": "config.wide-punctuation",
    "bad-escape": "config.bad-escape",
    "wrong-value": "config.wrong-type config.wrong-value config.missing-key",
    "retired-untrusted": "config.retired-untrusted",
    "retired-profile": "config.legacy-profile",
    "invalid-flag": """flag.add-dir-read-only flag.conflict flag.exec-needs-git flag.malformed
        flag.no-folder flag.repeated flag.trust-refused flag.unexpected flag.unknown-feature
        flag.wrong-value""",
    "invalid-profile": """profile.bad-subpath profile.clash profile.cycle
        profile.extends-full-access profile.glob-needs-deny profile.no-subpaths
        profile.not-selected profile.relative-path profile.reserved profile.scan-depth
        profile.undefined""",
    "invalid-domain": "domain.bad-pattern domain.deny-all",
    "invalid-requirements": """requirements.allow-all requirements.bad-rule
        requirements.default-without-list requirements.empty requirements.full-access-never
        requirements.no-default-profile requirements.no-read-only requirements.reopened
        requirements.no-login requirements.two-domain-lists requirements.two-names""",
    "broken-rules": """rules.bad-argument rules.example rules.runtime rules.syntax
        rules.undefined-name""",
    "broken-sandbox": """sandbox.absent-root sandbox.below-file sandbox.clash
        sandbox.folder-denied sandbox.landlock sandbox.linked-root sandbox.many-matches
        sandbox.no-runtime sandbox.no-tmpdir sandbox.odd-root sandbox.root-glob
        sandbox.writable-link
        sandbox.windows-case sandbox.windows-denial sandbox.windows-needs-root
        sandbox.windows-proxy sandbox.windows-reopened
        sandbox.windows-whole-disk""",
    "cannot-start": """config.conflict config.huge-number config.missing-file config.not-a-file
        config.not-a-folder config.empty-file config.rejected""",
    "deleted-rule": "rules.deleted",
    "not-checked": "unmodelled.starlark unmodelled.mxc",
    "no-windows-sandbox": "platform.windows-read-only",
    "overruled": "requirements.fallback requirements.profiles",
}
# These codes have one general fix, for any cause that `REASONS` does not list under them.
GENERAL_FIXES = {code: f"fix.{code}" for code in ("not-checked", "needs-other-layer")}
_LISTED = {f"reason.{name}" for names in REASONS.values() for name in names.split()}


def declare(severity: str, pages: dict[str, str]) -> None:
    """Make some codes known, each with the page that explains it."""
    KINDS.update((code, Kind(code, severity, page, "finding")) for code, page in pages.items())


def found(
    code: str, location: Location | None, cause: str = "cause", /, **params: object
) -> Finding:
    """Return a finding whose cause is the message `finding.<code>.<cause>`."""
    return caused_by(code, location, message(f"finding.{code}.{cause}", **params))


def caused_by(code: str, location: Location | None, cause: Message) -> Finding:
    fix = Message(fix_key(code, cause.key), cause.params)
    return Finding(KINDS[code], location, (cause._replace(location=None),), fix)


def under_code(code: str, finding: Finding) -> Finding:
    """Return a finding with the same place and cause, under another code."""
    return caused_by(code, finding.location, finding.cause)._replace(edits=finding.edits)


def causes_of(code: str, keys: Iterable[str]) -> list[str]:
    """Return every cause of a kind of mistake. `keys` are those of a catalog."""
    own = (key for key in keys if key.startswith(f"finding.{code}."))
    reasons = [f"reason.{name}" for name in REASONS.get(code, "").split()]
    return reasons + [key for key in own if not key.endswith((".title", ".about"))]


def fix_key(code: str, cause: str) -> str:
    is_listed_here = cause.removeprefix("reason.") in REASONS.get(code, "").split()
    if code in GENERAL_FIXES and not is_listed_here:
        return GENERAL_FIXES[code]
    # A test holds the model's reasons to the list. One that slips past it still gets an answer.
    has_own_fix = cause in _LISTED or cause.startswith("finding.")
    return f"fix.{cause.partition('.')[2]}" if has_own_fix else "fix.config.rejected"
