"""Files that lie in or near a Codex folder, and that Codex does not read."""

from collections.abc import Iterator

from codex_guide.advice.records import Finding, found
from codex_guide.model.loader import Stack
from codex_guide.model.machine import Machine
from codex_guide.model.paths import ancestors, child, parent
from codex_guide.model.trust import trust_level
from codex_guide.model.verdict import Location


def check_trust(machine: Machine, stack: Stack) -> Iterator[Finding]:
    for folder in stack.skipped_folders:
        names = set(machine.disk.names(folder))
        for name in sorted(names & {"config.toml", "rules"})[:1]:
            place = Location(machine.show(child(folder, name)))
            above = trust_level(machine, stack.config, ancestors(parent(folder)))
            if above.value == "trusted":
                yield found("untrusted-project", place, "parent", other=above.location)
            else:
                yield found("untrusted-project", place)


def check_folders(machine: Machine, stack: Stack) -> Iterator[Finding]:
    disk = machine.disk
    for folder in (*stack.rule_folders, *stack.skipped_folders):
        for name in sorted(disk.names(folder)):
            place = Location(machine.show(child(folder, name)))
            if name == "requirements.toml" and folder != machine.system_folder:
                yield misplaced_requirements(machine, place)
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


def misplaced_requirements(machine: Machine, place: Location) -> Finding:
    real = machine.show(child(machine.system_folder, "requirements.toml"))
    return found("ignored-file", place, real=real)
