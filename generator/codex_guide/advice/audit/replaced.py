"""The same machine, with older files in place of today's."""

from collections.abc import Iterator, Mapping, Sequence

from codex_guide.advice.given_files import GivenFile, real_place
from codex_guide.advice.survey import Survey
from codex_guide.model.host.disk import Disk, Kind
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, parent


def with_old_files(
    survey: Survey, files: Sequence[GivenFile], is_revision: bool
) -> tuple[Machine, list[str]]:
    """Also the places that they stand for. One file replaces one; several, their whole folders."""
    machine = survey.started_on._replace(project=survey.started_on.cwd)
    texts: dict[str, str | None] = {}
    places = [file.path if is_revision else _place(machine, file) for file in files]
    folders = {parent(place).removesuffix("/rules") for place in places}
    if is_revision and survey.policy:
        folders.update(survey.policy.stack.project_folders, survey.policy.stack.skipped_folders)
    is_whole = is_revision or len(files) > 1
    for folder in folders if is_whole else ():
        texts |= dict.fromkeys(_settings_in(machine.disk, folder))
    texts |= {place: file.text for place, file in zip(places, files, strict=True)}
    shown = sorted(map(machine.show, folders if is_whole else places))
    return with_texts(survey.machine, texts), shown


def with_texts(machine: Machine, texts: Mapping[str, str | None]) -> Machine:
    return machine._replace(disk=_Replaced(machine.disk, texts))


def _place(machine: Machine, file: GivenFile) -> str:
    name = file.path.rpartition("/")[2]
    if file.kind == "profile":
        return child(machine.codex_home, name)
    if file.kind != "rules":
        return real_place(machine, file, 0)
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


class _Replaced:
    """A text of None stands for a file that was not there."""

    def __init__(self, disk: Disk, texts: Mapping[str, str | None]) -> None:
        self._disk, self._texts = disk, texts
        self._added = [path for path, text in texts.items() if text is not None]
        self._folders = {folder for path in self._added for folder in ancestors(parent(path))}
        self.is_link, self.real, self.subfolders = disk.is_link, disk.real, disk.subfolders
        self.files_below, self.links_below = disk.files_below, disk.links_below

    def kind(self, path: str) -> Kind | None:
        if path in self._texts:
            return None if self._texts[path] is None else "file"
        return "folder" if path in self._folders else self._disk.kind(path)

    def read(self, path: str) -> str:
        return self._texts[path] or "" if path in self._texts else self._disk.read(path)

    def names(self, folder: str) -> list[str]:
        added = (path.rpartition("/")[2] for path in self._added if parent(path) == folder)
        names = {*self._disk.names(folder), *added}
        return [name for name in names if self._texts.get(child(folder, name), "") is not None]
