"""Check files by name, away from their real places: work out what each is, and put it there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codex_guide.advice.assumptions import assuming, survey_with_named_files
from codex_guide.advice.check import find_all
from codex_guide.advice.records import Finding, found
from codex_guide.model.fields import NOTHING
from codex_guide.model.host.machine import Machine, scenario_machine
from codex_guide.model.host.paths import child, parent
from codex_guide.model.scenario import Action, Scenario
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import Location

FILE_KINDS = (
    *("config", "profile", "project", "system", "managed", "requirements"),
    *("rules", "hooks", "project-hooks"),
)
_REQUIREMENT_KEY = (
    r"(?m)^[ \t\ufeff]*(allowed_(sandbox|approval|web_search|permission)\w+\s*="
    r"|\[+(experimental_network|rules)\b)"
)
# Causes that the user's own config may remove.
_NEEDS_USER_CONFIG = (
    "reason.profile.undefined",
    "reason.profile.not-selected",
    "reason.platform.windows-read-only",
)
_ABSENT_ROOT = "reason.sandbox.absent-root"
# Each one costs a reload.
_MAX_ASSUMED_ROOTS = 30


class GivenFile(NamedTuple):
    # As the reader wrote it, and in the model's form.
    name: str
    path: str
    kind: str
    text: str
    # Its kind was taken from its text, which its author chooses.
    is_guess: bool = False
    # The reader named this very file, and not a folder around it.
    is_named: bool = True
    is_link: bool = False


def given_file(machine: Machine, name: str, path: str, text: str, kind: str | None) -> GivenFile:
    if known := kind or _kind_by_place(machine, path):
        return GivenFile(name, path, known, text)
    if re.search(_REQUIREMENT_KEY, text):
        return GivenFile(name, path, "requirements", text, is_guess=True)
    if not path.lower().endswith(".toml") and re.search(r"(?m)^\W?(prefix|network)_rule\(", text):
        return GivenFile(name, path, "rules", text, is_guess=True)
    return GivenFile(name, path, "config", text)


def _kind_by_place(machine: Machine, path: str) -> str | None:
    folder, name = parent(path), path.rpartition("/")[2].lower()
    homes = (machine.codex_home, child(machine.home, ".codex"))
    is_users = machine.disk.real(path) in (machine.disk.real(child(h, name)) for h in homes)
    is_projects = folder.endswith("/.codex") and not is_users
    if name.endswith(".rules"):
        return "rules"
    if name.endswith("hooks.json"):
        return "project-hooks" if is_projects else "hooks"
    if name == "managed_config.toml":
        return "managed"
    if name.endswith(".config.toml"):
        return "profile"
    if name == "config.toml":
        if folder == machine.system_folder:
            return "system"
        return "project" if is_projects else "config"
    return "requirements" if "requirements" in name else None


class Placement(NamedTuple):
    """Files that one machine could hold, each at its real place there."""

    machine: Machine
    # They trust the project, and select a config profile.
    args: list[str]
    # By their places, as the model shows them.
    files: dict[str, GivenFile]

    def located(self, place: Location | None) -> Location | None:
        """Under the name that the reader gave."""
        if place and place.file in self.files:
            return place._replace(file=self.files[place.file].name)
        return place


def placements(files: Sequence[GivenFile], platform: str, home: str = "") -> Iterator[Placement]:
    """Nothing but these files is read, so that everyone gets the same result."""
    for group in _groups(files):
        placement = place_together(group, platform, home)
        yield placement
        for number, file in enumerate(group):
            if file.kind == "profile":
                yield placement._replace(args=[*placement.args, "--profile", f"given-{number}"])


def place_together(
    files: Sequence[GivenFile], platform: str, home: str = "", env: Mapping[str, str] = NOTHING
) -> Placement:
    bare = Scenario(Action("listen"), platform=platform, env=env)
    layout = scenario_machine(bare, home)
    placed = {layout.show(real_place(layout, file, n)): file for n, file in enumerate(files)}
    texts = {place: file.text for place, file in placed.items()}
    machine = scenario_machine(bare._replace(files=texts), home)
    trust = inline({machine.show(machine.project): {"trust_level": "trusted"}})
    return Placement(machine, ["-c", f"projects={trust}"], placed)


def check_files(files: Sequence[GivenFile], platform: str) -> Iterator[Finding]:
    for placement in placements(files, platform):
        yield from _check_together(placement)


def are_of_one_machine(files: Sequence[GivenFile]) -> bool:
    return len(list(_groups(files))) == 1


def _groups(files: Sequence[GivenFile]) -> Iterator[Sequence[GivenFile]]:
    """All together if one machine could hold them; else folder by folder; else one by one."""
    folders: dict[str, list[GivenFile]] = {}
    for file in files:
        folders.setdefault(parent(file.path).removesuffix("/rules"), []).append(file)
    roles = {folder: _roles(folder, group) for folder, group in folders.items()}
    every_role = [role for each in roles.values() for role in each]
    has_rival_rules = "rules" in every_role and (
        sum(any(file.kind == "rules" for file in group) for group in folders.values()) > 1
    )
    if _are_distinct(every_role) and not has_rival_rules:
        yield files
        return
    for folder, group in folders.items():
        yield from [group] if _are_distinct(roles[folder]) else ([file] for file in group)


def _roles(folder: str, files: list[GivenFile]) -> list[str]:
    """The places on a machine that a folder's files take. There is one of each."""
    kinds = [file.kind for file in files if file.kind not in ("rules", "profile")]
    if kinds or all(file.kind == "profile" for file in files):
        return kinds
    return ["project" if folder.endswith("/.codex") else "rules"]


def _are_distinct(roles: list[str]) -> bool:
    return len(roles) == len(set(roles))


def _check_together(placement: Placement) -> Iterator[Finding]:
    machine, args, placed = placement
    kinds = {file.kind for file in placed.values()}
    is_part = "config" not in kinds and ("project" in kinds or "--profile" in args)
    for finding in _find_with_roots(machine, args):
        if is_part and finding.cause.key in _NEEDS_USER_CONFIG:
            finding = finding._replace(code="needs-other-layer")
        yield _renamed(finding, placement)
    for file in placed.values():
        if file.kind == "requirements" and parent(file.path).endswith("/.codex"):
            yield found("ignored-file", Location(file.name), "project")


def _find_with_roots(machine: Machine, args: list[str]) -> list[Finding]:
    """The disk is not seen, so a writable root that must exist is taken to."""
    for _ in range(_MAX_ASSUMED_ROOTS):
        findings = find_all(survey_with_named_files(machine, args))
        absent = [f.cause.params["path"] for f in findings if f.cause.key == _ABSENT_ROOT]
        if not absent:
            return findings
        machine = assuming(machine, folders=absent)
    return [f._replace(code="not-checked") if f.cause.key == _ABSENT_ROOT else f for f in findings]


def real_place(machine: Machine, file: GivenFile, number: int) -> str:
    home, system = machine.codex_home, machine.system_folder
    return {
        "config": child(home, "config.toml"),
        "profile": child(home, f"given-{number}.config.toml"),
        "project": child(machine.project, ".codex/config.toml"),
        "system": child(system, "config.toml"),
        "managed": machine.managed_config,
        "requirements": child(system, "requirements.toml"),
        "rules": child(home, f"rules/{number:06}.rules"),
        "hooks": child(home, "hooks.json"),
        "project-hooks": child(machine.project, ".codex/hooks.json"),
    }[file.kind]


def _renamed(finding: Finding, placement: Placement) -> Finding:
    """Put the reader's names back, also where a cause points at a second place."""
    params = finding.cause.params
    file, _, line = params.get("other", "").rpartition(":")
    if file in placement.files:
        params = params | {"other": f"{placement.files[file].name}:{line}"}
    place = placement.located(finding.location)
    return Finding(finding.code, place, finding.cause._replace(params=params))
