"""Ask about files that are not there as if they were.

The sandbox hides only what exists, so a denied file that is absent would seem readable.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from codex_guide.advice.survey import Survey, survey_machine
from codex_guide.model.config.environment import as_commands_see_it
from codex_guide.model.config.loader import load_stack
from codex_guide.model.host.disk import Disk, Kind, MemoryDisk
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import enter_folder
from codex_guide.model.policy.rule_migration import MARKER
from codex_guide.model.release.other_settings import FILE_SETTINGS


def assuming(machine: Machine, files: Iterable[str] = (), folders: Iterable[str] = ()) -> Machine:
    """`files` may give each its text."""
    real = machine.disk.real
    texts = files if isinstance(files, Mapping) else dict.fromkeys(files, "assumed\n")
    assumed = MemoryDisk({real(path): texts[path] for path in texts}, map(real, folders), {})
    return machine._replace(disk=_Overlay(machine.disk, assumed))


def survey_with_named_files(
    machine: Machine, args: Sequence[str], client: str = "interactive"
) -> Survey:
    """For a disk that cannot be seen: take what the settings name to exist.

    Codex is taken to have run before, so that it deletes no rule.
    """
    machine = assuming(machine, [child(machine.codex_home, MARKER)], _tmpdir(machine))
    survey = survey_machine(machine, args, client)
    if survey.stop and survey.stop.reasons[-1].code == "config.missing-file":
        config = load_stack(enter_folder(machine, survey.flags), survey.flags).config
        named = [(key, layer) for key in FILE_SETTINGS for layer in config.setters(key)[:1]]
        files = [machine.path(config.get(key), layer.folder) for key, layer in named]
        machine = assuming(machine, files)
        survey = survey_machine(machine, args, client)
    if survey.policy is None:
        return survey
    for_commands = as_commands_see_it(machine, survey.policy.stack.config)
    if for_commands is machine:
        return survey
    return survey_machine(assuming(machine, folders=_tmpdir(for_commands)), args, client)


def _tmpdir(machine: Machine) -> list[str]:
    text = machine.env.get("TMPDIR", "")
    return [machine.spelling.parse(text)] if machine.spelling.is_absolute(text) else []


class _Overlay:
    """What is known to be on the disk, and beneath that, what is assumed."""

    def __init__(self, known: Disk, assumed: Disk) -> None:
        self._known, self._assumed = known, assumed
        # No link is assumed.
        self.is_link, self.real, self.links_below = known.is_link, known.real, known.links_below
        self.kind = cache(self._kind)

    def _kind(self, path: str) -> Kind | None:
        return self._known.kind(path) or self._assumed.kind(self.real(path))

    def read(self, path: str) -> str:
        return (
            self._known.read(path)
            if self._known.kind(path)
            else self._assumed.read(self.real(path))
        )

    def names(self, folder: str) -> list[str]:
        return sorted({*self._known.names(folder), *self._assumed.names(self.real(folder))})

    def subfolders(self, folder: str) -> list[str]:
        return list({*self._known.subfolders(folder), *self._assumed.subfolders(self.real(folder))})

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        assumed = self._assumed.files_below(self.real(folder), depth)
        return self._known.files_below(folder, depth) + assumed
