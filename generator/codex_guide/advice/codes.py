"""Every kind of finding. Codes are stable: people pass them to `check --ignore`.

The catalogs word each as `finding.<code>.title`. Its causes, each with a fix, are in `causes`.
"""

from typing import NamedTuple

# An error stops Codex, or makes it drop a file. With a warning, a setting does not do what it
# says. A note is about something that works as written, and is easy to misjudge.
SEVERITIES = ("error", "warning", "note")


class Kind(NamedTuple):
    severity: str
    # The page that explains it, relative to a language's folder.
    page: str


_ERRORS = {
    "unreadable-file": "reference/command-line.md",
    "toml-syntax": "errors.md",
    "wide-punctuation": "errors.md",
    "bad-escape": "errors.md",
    "duplicate-key": "errors.md",
    "wrong-value": "errors.md",
    "rejected-key": "errors.md",
    "retired-untrusted": "upgrading.md",
    "retired-profile": "upgrading.md",
    "retired-flag": "upgrading.md",
    "invalid-flag": "errors.md",
    "invalid-profile": "permission-profiles.md",
    "invalid-domain": "domain-rules.md",
    "invalid-requirements": "administrators.md",
    "broken-rules": "rules.md",
    "broken-sandbox": "permission-profiles.md",
    "cannot-start": "errors.md",
}
_WARNINGS = {
    "not-checked": "reference/command-line.md",
    "misplaced-key": "errors.md",
    "misspelt-key": "errors.md",
    "invented-key": "reference/settings.md",
    "wrong-file": "config-layers.md",
    "masked-mistake": "config-layers.md",
    "retired-profile-table": "upgrading.md",
    "mangled-path": "errors.md",
    "literal-path": "writable-paths.md",
    "relative-path": "writable-paths.md",
    "unknown-special-path": "permission-profiles.md",
    "dead-trust-entry": "config-layers.md",
    "untrusted-project": "config-layers.md",
    "ignored-file": "config-layers.md",
    "dead-table": "permission-profiles.md",
    "ignored-sandbox-mode": "docs-differences.md",
    "ignored-profile": "permission-profiles.md",
    "unselected-profile": "permission-profiles.md",
    "no-windows-sandbox": "platforms.md",
    "domains-without-proxy": "network-switches.md",
    "proxy-without-network": "network-switches.md",
    "proxy-without-sandbox": "network-switches.md",
    "dead-domain": "domain-rules.md",
    "idle-reviewer": "auto-review.md",
    "shadowed-rule": "rules.md",
    "deleted-rule": "rules.md",
    "dead-rule": "rules.md",
    "missed-example": "rules.md",
    "prompt-never-shown": "rules.md",
    "overruled": "administrators.md",
    "empty-requirements": "administrators.md",
}
_NOTES = {
    "needs-other-layer": "config-layers.md",
    "ignored-in-project": "config-layers.md",
    "old-spelling": "upgrading.md",
    "idle-table": "workspace-write.md",
    "idle-profile": "permission-profiles.md",
    "no-safeguards": "approvals.md",
    "writable-git-hooks": "recipes/commit.md",
    "open-network": "recipes/allow-domains.md",
    "empty-allowlist": "domain-rules.md",
    "domain-port": "domain-rules.md",
    "reviewer-provider": "auto-review.md",
    "rule-gap": "rules.md",
    "whole-script-rule": "rules.md",
    "broad-allow-rule": "rules.md",
    "allow-stays-sandboxed": "rules.md",
}
KINDS = {
    code: Kind(severity, page)
    for severity, pages in zip(SEVERITIES, (_ERRORS, _WARNINGS, _NOTES), strict=True)
    for code, page in pages.items()
}
