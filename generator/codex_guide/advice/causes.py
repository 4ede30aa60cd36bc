"""The causes behind each kind of finding. Every cause has a fix of its own.

A cause is a catalog key: one of the model's reasons, or `finding.<code>.<name>`. Its fix is
worded as `fix.` and the rest of that key, and takes the same parameters.
"""

from codex_guide.advice.codes import KINDS

# What the model says where Codex rejects something → the finding's code.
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
# These have a fix for whichever cause is not listed under them.
GENERAL_FIXES = {code: f"fix.{code}" for code in ("not-checked", "needs-other-layer")}


def causes_of(code: str) -> list[str]:
    reasons = [f"reason.{name}" for name in REASONS.get(code, "").split()]
    return reasons + [f"finding.{code}.{name}" for name in KINDS[code].own_causes]


_LISTED = {cause for code in KINDS for cause in causes_of(code)}


def fix_key(code: str, cause: str) -> str:
    if code in GENERAL_FIXES and cause not in causes_of(code):
        return GENERAL_FIXES[code]
    # A test holds the model's reasons to the list. One that slips past it still gets an answer.
    name = cause.partition(".")[2] if cause in _LISTED else "config.rejected"
    return f"fix.{name}"
