"""A reader's files, as they would act on another platform."""

import re

from codex_guide.advice.assumptions import assuming
from codex_guide.advice.survey import survey_machine
from codex_guide.model.config.trust import marked_root
from codex_guide.model.host.disk import Kind
from codex_guide.model.host.machine import Machine, scenario_machine
from codex_guide.model.host.paths import ancestors, is_within
from codex_guide.model.scenario import Action, Scenario
from codex_guide.model.syntax.toml_text import inline


def moved_to(platform: str, here: Machine) -> tuple[Machine, list[str]]:
    """The machine, and the flags that give its project the trust that it has here."""
    if (platform == "windows") == (here.platform == "windows"):
        return here._replace(platform=platform), []
    there = scenario_machine(Scenario(Action("listen"), platform=platform))
    disk = _MovedDisk(here, there)
    cwd = _carried(here.cwd, here, there) or there.project
    moved = there._replace(disk=disk, cwd=cwd, project=cwd)
    moved = assuming(moved, folders=[there.path(there.env.get("TEMP", "/tmp"), cwd)])
    # A trust entry names a path, which is spelt otherwise there.
    policy = survey_machine(here).policy
    if policy is None or not policy.stack.trust.value:
        return moved, []
    root = moved.show(marked_root(moved, (".git",)) or cwd)
    return moved, ["-c", "projects=" + inline({root: {"trust_level": policy.stack.trust.value}})]


def _carried(path: str, source: Machine, target: Machine) -> str | None:
    """The same place on the other machine. Of Windows' drives, only the working one has any."""
    for start, counterpart in zip(_landmarks(source), _landmarks(target), strict=True):
        if is_within(path, start):
            depth = len(list(ancestors(path))) - len(list(ancestors(start)))
            names = re.split(r"[/\\]", source.show(path))[::-1][:depth]
            return target.path("/".join([".", *reversed(names)]), counterpart)
    return None


def _landmarks(machine: Machine) -> list[str]:
    return [machine.system_folder, machine.codex_home, machine.home, machine.path("/", machine.cwd)]


class _MovedDisk:
    """Links are followed, and not shown."""

    def __init__(self, here: Machine, there: Machine) -> None:
        self._here, self._there = here, there

    def _path(self, path: str) -> str:
        return _carried(path, self._there, self._here) or ""

    def kind(self, path: str) -> Kind | None:
        if any(is_within(place, path) for place in _landmarks(self._there)[2:]):
            return "folder"
        return self._here.disk.kind(self._path(path)) if self._path(path) else None

    def is_link(self, path: str) -> bool:
        return False

    def links_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        return ()

    def real(self, path: str) -> str:
        return path

    def read(self, path: str) -> str:
        return self._here.disk.read(self._path(path))

    def names(self, folder: str) -> list[str]:
        return self._here.disk.names(self._path(folder)) if self._path(folder) else []

    def subfolders(self, folder: str) -> list[str]:
        return self._here.disk.subfolders(self._path(folder)) if self._path(folder) else []

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        return self._here.disk.files_below(self._path(folder), depth) if self._path(folder) else ()
