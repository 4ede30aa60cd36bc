"""The causes behind each kind of finding. Every cause has a fix of its own.

A cause is a catalog key: one of the model's reasons, or `finding.<code>.<name>`. Its fix is
worded as `fix.` and the rest of that key, and takes the same parameters.
"""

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
        sandbox.windows-proxy sandbox.windows-reopened sandbox.windows-roots
        sandbox.windows-whole-disk""",
    "cannot-start": """config.conflict config.huge-number config.missing-file config.not-a-file
        config.not-a-folder config.empty-file config.rejected""",
    "deleted-rule": "rules.deleted",
    "not-checked": "unmodelled.starlark unmodelled.mxc",
    "no-windows-sandbox": "platform.windows-read-only",
    "overruled": "requirements.fallback requirements.profiles",
}
# The causes that `check` works out itself.
_OWN = {
    "toml-syntax": "fence carriage-return",
    "duplicate-key": "alike mixed",
    "wrong-value": "not-a-profile approval-table",
    "rejected-key": "cause",
    "retired-untrusted": "flag",
    "retired-flag": "cause",
    "broken-rules": "decision pattern protocol host wide byte-order-mark",
    "broken-sandbox": "writable-file runtime-denied",
    "cannot-start": "provider server socket",
    "misplaced-key": "cause top-level other-table workspace trust network-table path-table",
    "misspelt-key": "cause",
    "invented-key": "cause instead rules",
    "wrong-file": "limit choice",
    "retired-profile-table": "cause untrusted",
    "mangled-path": "cause",
    "literal-path": "cause wildcard",
    "relative-path": "cause",
    "unknown-special-path": "cause",
    "dead-trust-entry": "cause",
    "untrusted-project": "cause parent entry marked",
    "ignored-file": "cause link requirements project managed",
    "dead-table": "cause profile",
    "ignored-sandbox-mode": "cause",
    "ignored-profile": "cause outranked",
    "unselected-profile": "cause",
    "domains-without-proxy": "cause offline offline-profile",
    "proxy-without-network": "cause profile",
    "proxy-without-sandbox": "cause",
    "dead-domain": "cause dot non-ascii",
    "idle-reviewer": "cause",
    "shadowed-rule": "cause managed",
    "dead-rule": "cause syntax syntax-allow",
    "missed-example": "cause allow",
    "prompt-never-shown": "cause granular exec",
    "overruled": "proxy",
    "empty-requirements": "cause",
    "ignored-in-project": "cause",
    "old-spelling": "cause",
    "idle-table": "cause",
    "idle-profile": "cause",
    "no-safeguards": "cause",
    "writable-git-hooks": "cause",
    "open-network": "cause wildcard",
    "empty-allowlist": "cause managed",
    "domain-port": "cause",
    "reviewer-provider": "cause",
    "rule-gap": "rm flag-last option-first",
    "whole-script-rule": "cause",
    "broad-allow-rule": "cause",
    "allow-stays-sandboxed": "cause",
}
# These have a fix for whichever cause is not listed under them.
GENERAL_FIXES = {code: f"fix.{code}" for code in ("not-checked", "needs-other-layer")}


def causes_of(code: str) -> list[str]:
    reasons = [f"reason.{name}" for name in REASONS.get(code, "").split()]
    return reasons + [f"finding.{code}.{name}" for name in _OWN.get(code, "").split()]


_LISTED = {cause for code in {*REASONS, *_OWN} for cause in causes_of(code)}


def fix_key(code: str, cause: str) -> str:
    if code in GENERAL_FIXES and cause not in causes_of(code):
        return GENERAL_FIXES[code]
    # A test holds the model's reasons to the list. One that slips past it still gets an answer.
    name = cause.partition(".")[2] if cause in _LISTED else "config.rejected"
    return f"fix.{name}"
