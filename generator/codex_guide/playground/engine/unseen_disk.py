"""The playground cannot see the reader's disk, so it assumes that what they name is there.

Codex leaves a missing writable root out of the sandbox, and will not start without a file that
its config names. On a scenario's empty disk, most real configs would get wrong answers.
"""

from collections.abc import Iterable, Sequence

from codex_guide.advice.actions import from_working_folder
from codex_guide.advice.assumptions import assuming, survey_with_named_files
from codex_guide.advice.probes import example_of
from codex_guide.advice.survey import Survey
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import parent
from codex_guide.model.scenario import Action


def survey_unseen(machine: Machine, args: Sequence[str], client: str) -> Survey:
    machine = machine._replace(
        login_shell="/bin/zsh" if machine.platform == "macos" else "/bin/bash"
    )
    survey = survey_with_named_files(machine, args, client)
    if survey.stop and survey.stop.reasons[-1].code == "flag.no-folder":
        folder = machine.path(survey.flags.value("--cd") or "", machine.cwd)
        machine = assuming(machine, folders=[folder, machine.codex_home])
        survey = survey_with_named_files(machine, args, client)
    if survey.policy is None:
        return survey
    filesystem = survey.policy.sandbox.filesystem
    # Without a file that it hides, a pattern would seem to stop no search or copy.
    hidden = [example_of(glob.path) for glob in filesystem.globs]
    folders = [entry.path for entry in filesystem.entries.values() if entry.origin != "protected"]
    return _with_paths(survey, hidden, folders)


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


def _with_paths(survey: Survey, files: Iterable[str] = (), folders: Iterable[str] = ()) -> Survey:
    """After the policy has loaded, so that asking about a config file does not create one."""
    assert survey.policy
    machine = assuming(survey.policy.machine, files, folders)
    return survey._replace(policy=survey.policy._replace(machine=machine))
