"""The machine that needs are held to, and Codex's start on it."""

from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.advice.assumptions import assuming, survey_with_named_files
from codex_guide.advice.audit.reach import with_roots
from codex_guide.advice.audit.replaced import with_texts
from codex_guide.advice.survey import Survey, survey_machine
from codex_guide.model.config.flags import Flags
from codex_guide.model.host.disk import Disk, Kind
from codex_guide.model.host.machine import Machine, scenario_machine
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.windows import ELEVATED_CONFIG
from codex_guide.model.scenario import Action, Scenario
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import NoVerdictError

PLAIN_START = Scenario(Action("run", command="echo started"))


class Situation(NamedTuple):
    # Codex starts in its project folder, where the relative paths of needs start too.
    machine: Machine
    args: tuple[str, ...] = ()
    # Without the disk, the folders and files that the settings name are taken to exist.
    sees_disk: bool = True
    # Only the project's own files count, and they must serve in every checkout.
    is_shared: bool = False
    # Otherwise `suggest` changes the user's own files, even where the project's has a say.
    may_change_project: bool = True

    def with_files(self, texts: Mapping[str, str], folders: list[str]) -> "Situation":
        machine = with_texts(self.machine, texts)
        return self._replace(machine=assuming(machine, folders=folders) if folders else machine)

    def start(self, scenario: Scenario = PLAIN_START) -> Survey:
        """With what a need adds to the machine. Its files count only where there are none."""
        machine, action = self.machine, scenario.action
        variables = {action.name: "set"} if action.op == "variable" else {}
        machine = machine._replace(env={**variables, **machine.env, **scenario.env})
        args = [*self.args, *scenario.args]
        try:
            if scenario.cwd or scenario.files:
                machine = _with_additions(machine, scenario)
        except NoVerdictError as error:
            return Survey(machine, Flags(scenario.client, {}), None, error.verdict)
        if self.sees_disk:
            return survey_machine(machine, args, scenario.client)
        survey = survey_with_named_files(machine, args, scenario.client)
        return survey._replace(policy=survey.policy and with_roots(survey.policy))


def _with_additions(machine: Machine, scenario: Scenario) -> Machine:
    cwd = machine.path(scenario.cwd or ".", machine.project)
    paths = {name: machine.path(name, machine.project) for name in scenario.files}
    folders = [path for name, path in paths.items() if name.endswith("/")]
    texts = {path: scenario.files[name] for name, path in paths.items() if path not in folders}
    return assuming(machine, texts, [cwd, *folders])._replace(cwd=machine.disk.real(cwd))


def unseen(
    platform: str,
    files: Mapping[str, str],
    home: str = "",
    project: str = "",
    base: Scenario = PLAIN_START,
) -> Situation:
    """An ordinary repository, trusted, on a machine that has nothing but `base` and these files."""
    machine = scenario_machine(base._replace(platform=platform, files=files), home, project)
    machine = assuming(machine, folders=[machine.path(machine.env.get("TEMP", "/tmp"), "/")])
    trust = inline({machine.show(machine.project): {"trust_level": "trusted"}})
    return Situation(machine, ("-c", f"projects={trust}"), sees_disk=False)


def shared(
    platform: str, files: Mapping[str, str], project: str = "", base: Scenario = PLAIN_START
) -> Situation:
    """The same for a project's own files. On Windows, its users have set the sandbox up."""
    own = {"~/.codex/config.toml": ELEVATED_CONFIG} if platform == "windows" else {}
    return unseen(platform, {**own, **files}, "", project, base)._replace(is_shared=True)


def checkout(platform: str, disk: Disk, top: str) -> Situation:
    """The files under `top`, as they would act in anybody's checkout."""
    situation = shared(platform, {})
    machine = situation.machine
    mounted = _Checkout(machine.disk, machine.project, disk, top, platform == "windows")
    return situation._replace(machine=machine._replace(disk=mounted))


class _Checkout:
    """One disk, with the project folder taken from another. `.git` is not: each has its own."""

    def __init__(self, own: Disk, project: str, other: Disk, top: str, folds_case: bool) -> None:
        self._own, self._project, self._other, self._top = own, project, other, top
        self._fold = str.lower if folds_case else str
        self.real, self.links_below = own.real, own.links_below

    def _find(self, path: str) -> tuple[Disk, str]:
        if not is_within(path, self._project) or is_within(path, child(self._project, ".git")):
            return self._own, path
        found = self._top
        for name in filter(None, path.removeprefix(self._project).split("/")):
            found = child(found, self._as_spelt(name, found))
        return self._other, found

    def _as_spelt(self, name: str, folder: str) -> str:
        """The model keeps Windows' paths in lower case, and the checkout may be on Linux."""
        if self._other.kind(child(folder, name)):
            return name
        return {self._fold(each): each for each in self._other.names(folder)}.get(name, name)

    def kind(self, path: str) -> Kind | None:
        disk, place = self._find(path)
        return disk.kind(place)

    def is_link(self, path: str) -> bool:
        disk, place = self._find(path)
        return disk.is_link(place)

    def read(self, path: str) -> str:
        disk, place = self._find(path)
        return disk.read(place)

    def names(self, folder: str) -> list[str]:
        disk, place = self._find(folder)
        return [self._fold(name) for name in disk.names(place)]

    def subfolders(self, folder: str) -> list[str]:
        disk, place = self._find(folder)
        return [self._fold(name) for name in disk.subfolders(place)]

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        disk, place = self._find(folder)
        return tuple(map(self._fold, disk.files_below(place, depth)))
