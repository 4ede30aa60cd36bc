"""Files that lie in or near a Codex folder, and that Codex does not read."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from codex_guide.advice.check.causes import declare, found
from codex_guide.advice.finding import Finding
from codex_guide.model.config.loader import Stack
from codex_guide.model.config.trust import trust_level
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, parent
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import Location

declare("warning", {"untrusted-project": "config-layers.md", "ignored-file": "config-layers.md"})


def check_trust(machine: Machine, stack: Stack) -> Iterator[Finding]:
    """Report the outermost untrusted folder. Trusting it nearly always loads those inside."""
    for folder in stack.skipped_folders:
        names = sorted(set(machine.disk.names(folder)) & {"config.toml", "rules"})
        if names:
            yield _untrusted(machine, stack, child(folder, names[0]))
            return


def _untrusted(machine: Machine, stack: Stack, skipped: str) -> Finding:
    place, project = Location(machine.show(skipped)), parent(parent(skipped))
    quoted = inline(machine.show(project))
    if stack.trust.value == "untrusted":
        marked = found("untrusted-project", place, "marked", other=stack.trust.location)
        # The reader chose this, perhaps as `audit` advised, so it does not fail the check.
        return marked._replace(kind=marked.kind._replace(severity="note"))
    if entry := _entry_meant_for(machine, stack, project):
        return found("untrusted-project", entry, "entry", quoted=quoted)
    above = trust_level(machine, stack.config, ancestors(project))
    if above.value == "trusted":
        return found("untrusted-project", place, "parent", other=above.location, quoted=quoted)
    return found("untrusted-project", place, quoted=quoted)


def _entry_meant_for(machine: Machine, stack: Stack, project: str) -> Location | None:
    """Return the line of a trust entry that names the project in a way that Codex ignores."""
    projects = stack.config.get("projects")
    for key in projects if isinstance(projects, dict) else ():
        is_trusted = stack.config.get("projects", key, "trust_level") == "trusted"
        if is_trusted and fnmatchcase(project, machine.path(key, machine.home)):
            return stack.config.locate("projects", key)
    return None


def check_folders(machine: Machine, stack: Stack) -> Iterator[Finding]:
    disk = machine.disk
    if machine.platform == "windows" and disk.kind(machine.managed_config):
        real = machine.show(child(machine.system_folder, "requirements.toml"))
        place = Location(machine.show(machine.managed_config))
        yield found("ignored-file", place, "managed", real=real)
    for folder in (*stack.rule_folders, *stack.skipped_folders):
        for name in sorted(disk.names(folder)):
            place = Location(machine.show(child(folder, name)))
            if name == "requirements.toml" and folder == machine.codex_home:
                real = machine.show(child(machine.system_folder, name))
                yield found("ignored-file", place, "requirements", real=real)
            elif name == "requirements.toml" and folder != machine.system_folder:
                yield found("ignored-file", place, "project")
            elif name.endswith(".rules") or name == "config.toml.txt":
                real = "config.toml" if name.endswith(".txt") else f"rules/{name}"
                yield found("ignored-file", place, real=real)
        for name in sorted(disk.names(child(folder, "rules"))):
            path = child(folder, f"rules/{name}")
            place = Location(machine.show(path))
            if name.endswith(".rules") and disk.is_link(path):
                yield found("ignored-file", place, "link")
            elif name.endswith((".rule", ".rules.txt", ".star")):
                yield found("ignored-file", place, real=name.partition(".")[0] + ".rules")
