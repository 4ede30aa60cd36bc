"""The playground cannot see the reader's disk, so it assumes that what they name is there.

Codex leaves a missing writable root out of the sandbox, and will not start without a file that
its config names. On a scenario's empty disk, most real configs would get wrong answers.
"""

from collections.abc import Iterable, Sequence

from codex_guide.advice.actions import from_working_folder
from codex_guide.advice.survey import Survey, survey_machine
from codex_guide.model.disk import Disk, Kind, MemoryDisk
from codex_guide.model.loader import load_stack
from codex_guide.model.machine import Machine
from codex_guide.model.other_settings import FILE_SETTINGS
from codex_guide.model.paths import parent
from codex_guide.model.policy import enter_folder
from codex_guide.model.scenario import Action


def survey_unseen(machine: Machine, args: Sequence[str], client: str) -> Survey:
    survey = survey_machine(machine, args, client)
    if _stopped_by(survey, "flag.no-folder"):
        folder = machine.path(survey.flags.value("--cd") or "", machine.cwd)
        machine = _assuming(machine, folders=[folder])
        survey = survey_machine(machine, args, client)
    if _stopped_by(survey, "config.missing-file"):
        config = load_stack(enter_folder(machine, survey.flags), survey.flags).config
        named = [(config.get(key), layer) for key in FILE_SETTINGS for layer in config.setters(key)]
        files = [machine.path(text, layer.folder) for text, layer in named]
        survey = survey_machine(_assuming(machine, files), args, client)
    if survey.policy is None:
        return survey
    entries = survey.policy.sandbox.filesystem.entries.values()
    return _with_paths(survey, folders=[e.path for e in entries if e.origin != "protected"])


def ready_for(actions: Iterable[Action], survey: Survey) -> Survey:
    """Let paths start where Codex does, and add the files and folders that the actions need."""
    survey = from_working_folder(survey)
    if survey.policy is None:
        return survey
    machine = survey.policy.machine
    files, folders = [], []
    for action in actions:
        if action.op in ("read", "delete", "rename"):
            files.append(machine.path(action.path, machine.cwd))
        if action.op == "rename" or action.via == "patch":
            folders.append(parent(machine.path(action.to or action.path, machine.cwd)))
    return _with_paths(survey, files, folders)


def _stopped_by(survey: Survey, code: str) -> bool:
    return survey.stop is not None and survey.stop.reasons[-1].code == code


def _with_paths(survey: Survey, files: Iterable[str] = (), folders: Iterable[str] = ()) -> Survey:
    """After the policy has loaded, so that asking about a config file does not create one."""
    assert survey.policy
    machine = _assuming(survey.policy.machine, files, folders)
    return survey._replace(policy=survey.policy._replace(machine=machine))


def _assuming(machine: Machine, files: Iterable[str] = (), folders: Iterable[str] = ()) -> Machine:
    real = machine.disk.real
    assumed = MemoryDisk(dict.fromkeys(map(real, files), ""), map(real, folders), {})
    return machine._replace(disk=_Overlay(machine.disk, assumed))


class _Overlay:
    """What is known to be on the disk, and beneath that, what is assumed."""

    def __init__(self, known: Disk, assumed: Disk) -> None:
        self._known, self._assumed = known, assumed

    def kind(self, path: str) -> Kind | None:
        return self._known.kind(path) or self._assumed.kind(self.real(path))

    def is_link(self, path: str) -> bool:
        return self._known.is_link(path)

    def real(self, path: str) -> str:
        return self._known.real(path)

    def read(self, path: str) -> str:
        return self._known.read(path) if self._known.kind(path) else ""

    def names(self, folder: str) -> list[str]:
        return sorted({*self._known.names(folder), *self._assumed.names(self.real(folder))})
