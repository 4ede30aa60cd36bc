"""Every kind of finding. Codes are stable: people pass them to `check --ignore`.

The catalogs word each as `finding.<code>.title`. `causes` says how its causes are worded.
"""

from typing import NamedTuple

# An error stops Codex, or makes it drop a file. With a warning, a setting does not do what it
# says. A note is about something that works as written, and is easy to misjudge.
SEVERITIES = ("error", "warning", "note")


class Kind(NamedTuple):
    severity: str
    # The page that explains it, relative to a language's folder.
    page: str
    # The causes that `check` works out itself. Those that the model gives are in `causes`.
    own_causes: list[str]


# Each code → its page, and the names of its own causes.
_ERRORS = {
    "unreadable-file": ("reference/command-line.md", ""),
    "toml-syntax": ("errors.md", "fence carriage-return"),
    "wide-punctuation": ("errors.md", ""),
    "bad-escape": ("errors.md", ""),
    "duplicate-key": ("errors.md", "alike mixed"),
    "wrong-value": ("errors.md", "not-a-profile approval-table"),
    "rejected-key": ("errors.md", "cause"),
    "retired-untrusted": ("upgrading.md", "flag"),
    "retired-profile": ("upgrading.md", ""),
    "retired-flag": ("upgrading.md", "cause"),
    "invalid-flag": ("errors.md", ""),
    "invalid-profile": ("permission-profiles.md", ""),
    "invalid-domain": ("domain-rules.md", ""),
    "invalid-requirements": ("administrators.md", ""),
    "broken-rules": ("rules.md", "decision pattern protocol host wide byte-order-mark"),
    "broken-sandbox": ("permission-profiles.md", "writable-file runtime-denied"),
    "cannot-start": ("errors.md", "provider server socket"),
}
_WARNINGS = {
    "not-checked": ("reference/command-line.md", ""),
    "misplaced-key": (
        "errors.md",
        "cause top-level other-table workspace trust network-table path-table",
    ),
    "misspelt-key": ("errors.md", "cause"),
    "invented-key": ("reference/settings.md", "cause instead rules"),
    "wrong-file": ("config-layers.md", "limit choice"),
    "masked-mistake": ("config-layers.md", ""),
    "retired-profile-table": ("upgrading.md", "cause untrusted"),
    "mangled-path": ("errors.md", "cause"),
    "literal-path": ("writable-paths.md", "cause wildcard"),
    "relative-path": ("writable-paths.md", "cause"),
    "unknown-special-path": ("permission-profiles.md", "cause"),
    "dead-trust-entry": ("config-layers.md", "cause"),
    "untrusted-project": ("config-layers.md", "cause parent entry marked"),
    "ignored-file": ("config-layers.md", "cause link requirements project managed"),
    "dead-table": ("permission-profiles.md", "cause profile"),
    "ignored-sandbox-mode": ("docs-differences.md", "cause"),
    "ignored-profile": ("permission-profiles.md", "cause outranked"),
    "unselected-profile": ("permission-profiles.md", "cause"),
    "no-windows-sandbox": ("platforms.md", ""),
    "domains-without-proxy": ("network-switches.md", "cause offline offline-profile"),
    "proxy-without-network": ("network-switches.md", "cause profile"),
    "proxy-without-sandbox": ("network-switches.md", "cause"),
    "dead-domain": ("domain-rules.md", "cause dot non-ascii"),
    "idle-reviewer": ("auto-review.md", "cause"),
    "shadowed-rule": ("rules.md", "cause managed"),
    "deleted-rule": ("rules.md", ""),
    "dead-rule": ("rules.md", "cause syntax syntax-allow"),
    "missed-example": ("rules.md", "cause allow"),
    "prompt-never-shown": ("rules.md", "cause granular exec"),
    "overruled": ("administrators.md", "proxy"),
    "empty-requirements": ("administrators.md", "cause"),
}
_NOTES = {
    "needs-other-layer": ("config-layers.md", ""),
    "ignored-in-project": ("config-layers.md", "cause"),
    "old-spelling": ("upgrading.md", "cause"),
    "idle-table": ("workspace-write.md", "cause"),
    "idle-profile": ("permission-profiles.md", "cause"),
    "no-safeguards": ("approvals.md", "cause"),
    "writable-git-hooks": ("recipes/commit.md", "cause"),
    "open-network": ("recipes/allow-domains.md", "cause wildcard"),
    "empty-allowlist": ("domain-rules.md", "cause managed"),
    "domain-port": ("domain-rules.md", "cause"),
    "reviewer-provider": ("auto-review.md", "cause"),
    "rule-gap": ("rules.md", "rm flag-last option-first"),
    "whole-script-rule": ("rules.md", "cause"),
    "broad-allow-rule": ("rules.md", "cause"),
    "allow-stays-sandboxed": ("rules.md", "cause"),
}
KINDS = {
    code: Kind(severity, page, causes.split())
    for severity, rows in zip(SEVERITIES, (_ERRORS, _WARNINGS, _NOTES), strict=True)
    for code, (page, causes) in rows.items()
}
