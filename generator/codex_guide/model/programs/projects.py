"""The project that a tool works on. That is the nearest package, or the workspace that lists it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs import git
from codex_guide.model.programs.context import Context, once_per_command
from codex_guide.model.programs.manifests import Table, member_folders, parsed, table_at, texts_in

_PNPM_WORKSPACE = "pnpm-workspace.yaml"
_YAML_PACKAGES = r"(?m)^packages:(.*(?:\n[ \t#-].*|\n(?=\r?\n)|\n\r)*)"
_YAML_ITEM = r"""(?m)(?:^[ \t]*-|[\[,])[ \t]*["']?([^\s"'#,\]]+)"""


class Project(NamedTuple):
    # The folder of the nearest manifest.
    package: str
    # The folder of the lock file and of what is installed.
    top: str
    # The folders of all its packages, the top included.
    members: list[str]


@once_per_command
def npm_project(context: Context) -> Project:
    if context.tool == "pnpm":
        return _pnpm_project(context)
    project = _project(context, "package.json", _npm_patterns)
    # Without a manifest nearer by, npm takes a `node_modules` for the sign of a project.
    marked = context.folder_with("node_modules")
    has_manifest = context.folder_with("package.json") is not None
    if marked and (not has_manifest or len(marked) > len(project.package)):
        return Project(marked, marked, [marked])
    return project


@once_per_command
def python_project(context: Context) -> Project:
    return _project(context, "pyproject.toml", lambda table: _patterns(table, "tool", "uv"))


@once_per_command
def cargo_project(context: Context) -> Project:
    """A package below a workspace is a member even if only another member's `path` names it."""
    project = _project(context, "Cargo.toml", _patterns)
    for folder in ancestors(project.package):
        manifest = _manifest(context.machine, folder, "Cargo.toml")
        if project.top == project.package and "workspace" in manifest:
            excluded = texts_in(table_at(manifest, "workspace").get("exclude"))
            return project if excluded else project._replace(top=folder)
    return project


def go_project(context: Context) -> str:
    return context.folder_with("go.mod") or context.machine.cwd


def _project(context: Context, name: str, patterns_in: Callable[[Table], list[str]]) -> Project:
    machine = context.machine
    package = context.folder_with(name) or machine.cwd
    for folder in ancestors(package):
        patterns = patterns_in(_manifest(machine, folder, name))
        members = member_folders(machine, folder, patterns, name)
        if members and package in (folder, *members):
            return Project(package, folder, list(dict.fromkeys([folder, *members])))
    return Project(package, package, [package])


def _pnpm_project(context: Context) -> Project:
    machine = context.machine
    package = context.folder_with("package.json") or machine.cwd
    top = context.folder_with(_PNPM_WORKSPACE)
    if top is None:
        return Project(package, package, [package])
    listed = re.search(_YAML_PACKAGES, context.text(child(top, _PNPM_WORKSPACE)) or "")
    patterns = re.findall(_YAML_ITEM, listed[1]) if listed else []
    members = member_folders(machine, top, patterns, "package.json")
    return Project(package, top, list(dict.fromkeys([top, *members])))


def _manifest(machine: Machine, folder: str, name: str) -> Table:
    """A manifest that the script has just made is taken to start no workspace."""
    return parsed(name, machine.read(child(folder, name)))


def _npm_patterns(manifest: Table) -> list[str]:
    return texts_in(table_at(manifest, "workspaces").get("packages", manifest.get("workspaces")))


def _patterns(manifest: Table, *keys: str) -> list[str]:
    """uv and Cargo list their members alike."""
    workspace = table_at(manifest, *keys, "workspace")
    excluded = [f"!{pattern}" for pattern in texts_in(workspace.get("exclude"))]
    return texts_in(workspace.get("members")) + excluded


def virtual_env(context: Context) -> list[str]:
    if found := re.fullmatch(r"(.*env[^/\\]*)[/\\](?:bin|Scripts)[/\\][^/\\]+", context.program):
        return [context.path(found[1])]
    active = context.variable("VIRTUAL_ENV")
    return [context.path(active)] if active else []


def _uv_settings(context: Context) -> list[str]:
    """uv takes the nearest file with settings, from the top of the workspace up."""
    for folder in ancestors(python_project(context).top):
        if context.machine.disk.kind(child(folder, "uv.toml")):
            return [child(folder, "uv.toml")]
        if table_at(_manifest(context.machine, folder, "pyproject.toml"), "tool", "uv"):
            return [child(folder, "pyproject.toml")]
    return [child(python_project(context).top, "uv.toml")]


def _cargo_settings(context: Context) -> list[str]:
    names = (".cargo/config", ".cargo/config.toml")
    return [child(folder, name) for folder in ancestors(context.machine.cwd) for name in names]


def _go_env(context: Context) -> list[str]:
    folders = {"macos": "~/Library/Application Support", "windows": "~/AppData/Roaming"}
    return [context.home_path(folders.get(context.machine.platform, "~/.config") + "/go/env")]


def _go_work(context: Context) -> list[str]:
    return [child(context.folder_with("go.work") or go_project(context), "go.work")]


# The places that programs.toml and tools.toml name, as paths in the model's form.
PROJECT_PLACES: dict[str, Callable[[Context], list[str]]] = {
    "ROOT": lambda context: [git.root(context)],
    "GIT": git.folders,
    "GIT_SHARED": lambda context: git.folders(context)[-1:],
    "GIT_GLOBAL": lambda context: [git.global_file(context)],
    "GIT_USER": git.user_files,
    "GIT_SETTINGS": git.settings_files,
    "GIT_REQUIRED": git.required_files,
    "NPM_PACKAGE": lambda context: [npm_project(context).package],
    "NPM_PROJECT": lambda context: [npm_project(context).top],
    "NPM_MEMBERS": lambda context: npm_project(context).members,
    "PYTHON_PACKAGE": lambda context: [python_project(context).package],
    "PYTHON_PROJECT": lambda context: [python_project(context).top],
    "PYTHON_MEMBERS": lambda context: python_project(context).members,
    "VIRTUAL_ENV": virtual_env,
    "UV_SETTINGS": _uv_settings,
    "CARGO_PACKAGE": lambda context: [cargo_project(context).package],
    "CARGO_PROJECT": lambda context: [cargo_project(context).top],
    "CARGO_SETTINGS": _cargo_settings,
    "GO_PROJECT": lambda context: [go_project(context)],
    "GO_ENV": _go_env,
    "GO_WORK": _go_work,
}
