"""Make a workspace from a claim's setup, pasted text, a checkout, or another platform's files."""

import re
from collections.abc import Mapping

from codex_guide.model.config.trust import marked_root
from codex_guide.model.host.disk import Disk
from codex_guide.model.host.machine import Machine, machine_for
from codex_guide.model.host.paths import ancestors, child, is_within
from codex_guide.model.policy.windows import ELEVATED_CONFIG
from codex_guide.model.scenario import Setup
from codex_guide.workspace.disks import MappedDisk, assuming
from codex_guide.workspace.workspace import Workspace

USER_CONFIG = "~/.codex/config.toml"


def exactly(setup: Setup, home: str = "", project: str = "") -> Workspace:
    """Return the workspace in which nothing exists unless the setup says so, as for a claim.

    Raises `UnknownError` if the setup's own paths or links are past the model's limits.
    """
    return Workspace(machine_for(setup, home, project), setup.args, setup.client)


def pasted(setup: Setup, home: str = "", project: str = "") -> Workspace:
    """Return a workspace for a reader's text, whose disk cannot be seen."""
    workspace = exactly(setup, home, project)
    shell = "/bin/zsh" if setup.platform == "macos" else "/bin/bash"
    machine = workspace.machine._replace(is_seen=False, login_shell=shell)
    return workspace._replace(machine=_with_temporary_folder(machine))


def trusted(setup: Setup, home: str = "", project: str = "") -> Workspace:
    """Return the same, with its project trusted."""
    workspace = pasted(setup, home, project)
    return workspace.trusting([workspace.machine.project])


def shared(setup: Setup, project: str = "") -> Workspace:
    """Return a workspace for a project's own files. On Windows, its users have a sandbox."""
    own = {USER_CONFIG: ELEVATED_CONFIG} if setup.platform == "windows" else {}
    workspace = trusted(setup._replace(files={**own, **setup.files}), project=project)
    return workspace._replace(is_shared=True, names={workspace.machine.project: "."})


def checkout(platform: str, here: Machine) -> Workspace:
    """Return the project's files as they would act in anybody's checkout, with its own `.git`."""
    workspace = shared(Setup(platform=platform))
    machine = workspace.machine
    folders = {child(machine.project, ".git"): None, machine.project: here.project}
    return workspace._replace(
        machine=_with_folders(machine, here.disk, folders),
        names={machine.project: here.show(here.project)},
    )


def moved_to(platform: str, workspace: Workspace) -> Workspace:
    """Return a reader's real files, as they would act on another platform."""
    here = workspace.machine
    if (platform == "windows") == (here.platform == "windows"):
        return workspace._replace(machine=here._replace(platform=platform))
    there = machine_for(Setup(platform=platform))
    folders = dict(zip(_landmarks(there), _landmarks(here), strict=True))
    cwd = _carried(here.cwd, here, there) or there.project
    moved = _with_folders(there, here.disk, folders)._replace(cwd=cwd, project=cwd, is_seen=False)
    moved = _with_temporary_folder(moved)
    # A trust entry names a path, which is spelt otherwise there.
    policy = Workspace(here).start().policy
    if policy and policy.stack.trust.value:
        root = marked_root(moved, (".git",)) or cwd
        moved = moved._replace(trust={root: policy.stack.trust.value})
    return workspace._replace(machine=moved)


def _with_temporary_folder(machine: Machine) -> Machine:
    return assuming(machine, folders=[machine.path(machine.env.get("TEMP", "/tmp"), "/")])


def _with_folders(machine: Machine, other: Disk, folders: Mapping[str, str | None]) -> Machine:
    ignores_case = machine.platform == "windows"
    return machine._replace(disk=MappedDisk(machine.disk, other, folders, ignores_case))


def _landmarks(machine: Machine) -> list[str]:
    """Return the folders that every platform has. Of Windows' drives, that is the working one."""
    return [machine.system_folder, machine.codex_home, machine.home, machine.path("/", machine.cwd)]


def _carried(path: str, source: Machine, target: Machine) -> str | None:
    """Return the same place on the other machine."""
    for start, counterpart in zip(_landmarks(source), _landmarks(target), strict=True):
        if is_within(path, start):
            depth = len(ancestors(path)) - len(ancestors(start))
            names = re.split(r"[/\\]", source.show(path))[::-1][:depth]
            return target.path("/".join([".", *reversed(names)]), counterpart)
    return None
