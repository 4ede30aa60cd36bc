"""`check` and `audit`, for files that a reader names."""

from collections.abc import Callable, Iterator, Sequence

from codex_guide.advice.audit.audit import Audit, audit, in_order
from codex_guide.advice.check.causes import found, under_code
from codex_guide.advice.finding import Finding
from codex_guide.advice.fixes.advised_check import advised_check
from codex_guide.model.host.paths import parent
from codex_guide.model.message import Message
from codex_guide.model.verdict import Location
from codex_guide.workspace.files import GivenFile, home_in, together, workspaces_of
from codex_guide.workspace.workspace import Startup, Workspace

# Causes that the user's own config may remove.
_NEEDS_USER_CONFIG = (
    "reason.profile.undefined",
    "reason.profile.not-selected",
    "reason.platform.windows-read-only",
)


def check_files(files: Sequence[GivenFile], platform: str) -> Iterator[Finding]:
    kinds = {file.name: file.kind for file in files}
    for workspace in workspaces_of(files, platform):
        held = {kinds[name] for name in workspace.names.values()}
        is_part = "config" not in held and ("project" in held or "--profile" in workspace.args)
        for finding in advised_check(workspace.start()):
            if is_part and finding.cause.key in _NEEDS_USER_CONFIG:
                finding = under_code("needs-other-layer", finding)
            yield _renamed(finding, workspace)
    for file in files:
        if file.kind == "requirements" and parent(file.path).endswith("/.codex"):
            yield found("ignored-file", Location(file.name), "project")


def _renamed(finding: Finding, workspace: Workspace) -> Finding:
    """Put the reader's names back, also where a cause points at a second place."""

    def renamed(words: Message) -> Message:
        file, _, line = words.params.get("other", "").rpartition(":")
        if not line.isdigit():
            return words
        other = workspace.located(Location(file, int(line)))
        return words._replace(params=words.params | {"other": str(other)})

    place = workspace.located(finding.location)
    return finding._replace(
        location=place, steps=(renamed(finding.cause),), fix=renamed(finding.fix)
    )


def audit_files(
    files: Sequence[GivenFile],
    platform: str,
    own_home: str,
    auditor: Callable[[Startup], Audit] = audit,
) -> Audit:
    files = files_that_load(files)
    home = home_in(files, platform, own_home)
    # A file that only lies near a project's `.codex` must not seem to limit it.
    projects = [file for file in files if "/.codex/" in file.path and not file.is_named]
    others = [file for file in files if "/.codex/" not in file.path or file.is_named]
    audits = []
    for group in filter(None, (projects, others, *as_configs(files))):
        for workspace in workspaces_of(group, platform, home):
            audits.append(auditor(workspace.start()).placed(workspace.located))
    rules = {(rule.location, rule.words): rule for each in audits for rule in each.rules}
    return Audit(in_order(way for each in audits for way in each.ways), rules=[*rules.values()])


def as_configs(files: Sequence[GivenFile]) -> Iterator[list[GivenFile]]:
    """A file that looks like another kind is also taken for a config, if Codex could load it so."""
    for file in files:
        if file.is_guess:
            alone = [file._replace(kind="config")]
            stop = together(alone, "linux").start().stop
            if stop is None or stop.outcome != "invalid":
                yield alone


def files_that_load(files: Sequence[GivenFile]) -> list[GivenFile]:
    """What Codex passes over in a `.codex` folder must not seem to close anything."""

    def is_ignored(file: GivenFile) -> bool:
        if file.kind == "rules":
            return file.is_link and "/.codex/" in file.path
        return file.kind in ("requirements", "managed") and parent(file.path).endswith("/.codex")

    return [file for file in files if not is_ignored(file)]
