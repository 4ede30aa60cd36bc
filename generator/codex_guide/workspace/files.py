"""Files that a reader names, away from their real places: what each is, and where it belongs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codex_guide.model.fields import NOTHING
from codex_guide.model.host.disk import Disk
from codex_guide.model.host.machine import Machine, machine_for, spelling_for
from codex_guide.model.host.paths import child, parent
from codex_guide.model.scenario import Setup
from codex_guide.workspace import sources
from codex_guide.workspace.workspace import Startup, Workspace

FILE_KINDS = (
    *("config", "profile", "project", "system", "managed", "requirements"),
    *("rules", "hooks", "project-hooks"),
)
_REQUIREMENT_KEY = (
    r"(?m)^[ \t\ufeff]*(allowed_(sandbox|approval|web_search|permission)\w+\s*="
    r"|\[+(experimental_network|rules)\b)"
)
# `Shared` and `Public` are nobody's home.
HOME_FOLDER = (
    r"(?:/Users|/home|[A-Za-z]:[\\/]+[Uu]sers)[\\/]+(?!(?:Shared|Public)\b)[^\\/*\"']+"
    r"|/root(?![\w.-])"
)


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


def workspaces_of(files: Sequence[GivenFile], platform: str, home: str = "") -> Iterator[Workspace]:
    """Nothing but these files is read, so that everyone gets the same result."""
    for group in _groups(files):
        workspace = together(group, platform, home)
        yield workspace
        for number, file in enumerate(group):
            if file.kind == "profile":
                yield workspace._replace(args=("--profile", f"given-{number}"))


def together(
    files: Sequence[GivenFile], platform: str, home: str = "", env: Mapping[str, str] = NOTHING
) -> Workspace:
    """Return a trusted project with each file at its real place. One machine must hold them all."""
    bare = Setup(platform=platform, env=env)
    layout = machine_for(bare, home)
    placed = {_real_place(layout, file, number): file for number, file in enumerate(files)}
    texts = {layout.show(place): file.text for place, file in placed.items()}
    workspace = sources.trusted(bare._replace(files=texts), home)
    return workspace._replace(names={place: file.name for place, file in placed.items()})


def home_in(files: Sequence[GivenFile], platform: str, own_home: str) -> str:
    """A file that spells out a home folder is taken to be that user's."""
    text = "\n".join(file.text for file in files if file.kind != "rules")
    if re.search(rf"""["']{re.escape(own_home)}["'/]""", text) and platform != "windows":
        return own_home
    named = re.findall(rf"""["']({HOME_FOLDER})""", text)
    return next((home for home in named if spelling_for(platform).is_absolute(home)), "")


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


def _real_place(machine: Machine, file: GivenFile, number: int) -> str:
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


def with_old_files(
    startup: Startup, files: Sequence[GivenFile], is_revision: bool
) -> tuple[Workspace, list[str]]:
    """Return the workspace with older files in place of today's, and the places that they take.

    One file replaces one. Several, or a revision's, replace their whole folders.
    """
    machine = startup.started_on._replace(project=startup.started_on.cwd)
    texts: dict[str, str | None] = {}
    places = [file.path if is_revision else _place_here(machine, file) for file in files]
    folders = {parent(place).removesuffix("/rules") for place in places}
    if is_revision and startup.policy:
        folders.update(startup.policy.stack.project_folders, startup.policy.stack.skipped_folders)
    is_whole = is_revision or len(files) > 1
    for folder in folders if is_whole else ():
        texts |= dict.fromkeys(_settings_in(machine.disk, folder))
    texts |= {place: file.text for place, file in zip(places, files, strict=True)}
    shown = sorted(map(machine.show, folders if is_whole else places))
    return startup.workspace.with_files(texts), shown


def _place_here(machine: Machine, file: GivenFile) -> str:
    name = file.path.rpartition("/")[2]
    if file.kind == "profile":
        return child(machine.codex_home, name)
    if file.kind != "rules":
        return _real_place(machine, file, 0)
    # It is the project's if the project has one of that name, and the user's does not.
    own, shared = (child(f, f"rules/{name}") for f in (machine.codex_home, f"{machine.cwd}/.codex"))
    if machine.disk.kind(own) or machine.disk.kind(shared):
        return own if machine.disk.kind(own) else shared
    return child(machine.codex_home, "rules/default.rules")


def _settings_in(disk: Disk, folder: str) -> Iterator[str]:
    yield from (child(folder, name) for name in ("config.toml", "hooks.json"))
    rules = child(folder, "rules")
    if disk.kind(rules) == "folder":
        yield from (child(rules, name) for name in disk.names(rules))
