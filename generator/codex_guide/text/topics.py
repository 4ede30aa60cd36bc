"""The page of the guide that explains each reason."""

# By code, or else by the part of the code before its dot.
_PAGES = {
    "approval": "approvals.md",
    "approval.auto-review": "auto-review.md",
    "approval.granular-off": "auto-review.md",
    "approval.retry": "auto-review.md",
    "approval.exec": "unattended.md",
    "approval.nobody": "unattended.md",
    "command": "approvals.md",
    "command.forced-delete": "deleting.md",
    "command.kept-in-sandbox": "rules.md",
    "config": "errors.md",
    "config.legacy-profile": "upgrading.md",
    "config.legacy-table": "upgrading.md",
    "config.project-skipped": "config-layers.md",
    "config.retired-untrusted": "upgrading.md",
    "disk": "reference/verification.md",
    "domain": "domain-rules.md",
    "flag": "errors.md",
    "flag.exec-needs-git": "unattended.md",
    "limit": "reference/verification.md",
    "network": "network-switches.md",
    "network.listen": "recipes/dev-server.md",
    "network.listen-blocked": "recipes/dev-server.md",
    "network.listen-isolated": "recipes/dev-server.md",
    "network.limited": "proxy-limits.md",
    "network.method": "proxy-limits.md",
    "patch": "approvals.md",
    "path": "writable-paths.md",
    "path.denied": "permission-profiles.md",
    "path.placeholder": "permission-profiles.md",
    "path.read-only": "permission-profiles.md",
    "path.readable": "workspace-write.md",
    "path.unlisted": "permission-profiles.md",
    "platform": "platforms.md",
    "profile": "permission-profiles.md",
    "requirements": "administrators.md",
    "rule": "rules.md",
    "rules": "rules.md",
    "sandbox": "permission-profiles.md",
    "sandbox.default-read-only": "config-layers.md",
    "sandbox.default-workspace": "config-layers.md",
    "sandbox.mode": "workspace-write.md",
    "sandbox.tmpdir": "writable-paths.md",
    "unmodelled": "reference/verification.md",
}


def page_for(code: str) -> str:
    """The page's file, relative to a language's folder."""
    return _PAGES.get(code) or _PAGES[code.partition(".")[0]]
