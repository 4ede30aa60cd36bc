"""Find the entry to blame for a sandbox that cannot start."""

from codex_guide.advice.records import Finding, found
from codex_guide.model.host.paths import is_within
from codex_guide.model.policy.sandbox import Sandbox
from codex_guide.model.verdict import Location

# No command starts without the shell and its libraries.
_RUNTIME = ("/bin", "/lib", "/usr/bin", "/usr/lib")


def blame_entry(finding: Finding, sandbox: Sandbox) -> Finding:
    """The model names what the sandbox trips over, which may not be what the reader wrote."""
    if finding.code != "broken-sandbox":
        return finding
    key, params = finding.cause
    filesystem = sandbox.filesystem
    if key == "reason.sandbox.below-file":
        entry = filesystem.entries.get(params["path"])
        if entry and entry.access == "write":
            return found("broken-sandbox", entry.location, "writable-file", **params)
    if key == "reason.sandbox.no-runtime":
        for denial in filesystem.denials:
            if denial.path != "/" and any(is_within(path, denial.path) for path in _RUNTIME):
                return found("broken-sandbox", denial.location, "runtime-denied", path=denial.path)
    if key == "reason.sandbox.no-tmpdir":
        moved = (note.location for note in sandbox.notes if note.code == "sandbox.tmpdir")
        return finding._replace(location=next(moved, Location("TMPDIR")))
    if key == "reason.sandbox.absent-root":
        entry = filesystem.entries.get(params["path"])
        return finding._replace(location=entry.location if entry else finding.location)
    return finding._replace(location=finding.location or sandbox.choice.location)
