"""What a project depends on, in all the packages of its workspace."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_guide.model.host.paths import child
from codex_guide.model.programs import projects
from codex_guide.model.programs.context import Context, once_per_command
from codex_guide.model.programs.manifests import Table, parsed, table_at, texts_in
from codex_guide.model.verdict import UnknownError

# A folder, an archive or an address, where a registry's package has a name.
OTHER_SOURCE = r"^[.~]/|^\.\.?(\[|$)|[:\\]|^(?!@).*/|\.(whl|tgz|gz|zip)$"
_NPM_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_CARGO_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_MAX_CRATES = 500


class Dependency(NamedTuple):
    name: str
    # `registry`, `project` for one of the project's own packages, or `other`, such as Git.
    source: str
    # What the tool reads of a package on the disk.
    files: tuple[str, ...] = ()


@once_per_command
def dependencies(context: Context) -> list[Dependency]:
    """Return the dependencies that the command's tool would install."""
    manifest, read = _ECOSYSTEMS[context.tool]
    if context.folder_with(manifest) is None:
        # An ordinary project has something to fetch.
        return [Dependency("", "registry")]
    return list(read(context))


def from_registry(context: Context) -> list[str]:
    return [each.name for each in dependencies(context) if each.source == "registry"]


def always_installs(context: Context) -> bool:
    """Return whether a Python package itself needs a registry's, on every platform."""
    manifest = manifest_in(projects.python_project(context).package, "pyproject.toml", context)
    requirements = texts_in(table_at(manifest, "project").get("dependencies"))
    names = {python_name(each) for each in requirements if ";" not in each}
    return not names.isdisjoint(from_registry(context))


def manifest_in(folder: str, name: str, context: Context) -> Table:
    return parsed(name, context.text(child(folder, name)))


def python_name(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def _npm(context: Context) -> Iterator[Dependency]:
    project = projects.npm_project(context)
    manifests = {each: manifest_in(each, "package.json", context) for each in project.members}
    # pnpm links a member only if it is asked to, and npm in a member installs only that one.
    is_npm = context.tool != "pnpm"
    linked = [manifest.get("name") for manifest in manifests.values() if is_npm]
    is_alone = is_npm and project.package != project.top
    for folder in [project.package] if is_alone else project.members:
        for section in _NPM_SECTIONS:
            for name, wanted in table_at(manifests[folder], section).items():
                yield Dependency(name, "project" if name in linked else _npm_source(str(wanted)))


def _npm_source(wanted: str) -> str:
    if wanted.startswith("workspace:"):
        return "project"
    is_other = re.search(OTHER_SOURCE, wanted.removeprefix("catalog:"))
    return "other" if is_other else "registry"


def _python(context: Context) -> Iterator[Dependency]:
    project = projects.python_project(context)
    manifests = [manifest_in(each, "pyproject.toml", context) for each in project.members]
    for manifest in manifests:
        sources = uv_sources(manifests[0]) | uv_sources(manifest)
        for requirement in _requirements(manifest):
            name = python_name(requirement)
            source = sources.get(name, {"index": ""})
            if "workspace" in table_at(source):
                yield Dependency(name, "project")
            else:
                is_listed = "index" in table_at(source) and "@" not in requirement
                yield Dependency(name, "registry" if is_listed else "other")
        if "dependencies" in texts_in(table_at(manifest, "project").get("dynamic")):
            yield Dependency("", "other")


def uv_sources(manifest: Table) -> Table:
    sources = table_at(manifest, "tool", "uv", "sources")
    return {python_name(name): source for name, source in sources.items()}


def _requirements(manifest: Table) -> list[str]:
    lists = [
        table_at(manifest, "project").get("dependencies"),
        table_at(manifest, "tool", "uv").get("dev-dependencies"),
        *table_at(manifest, "project", "optional-dependencies").values(),
        *table_at(manifest, "dependency-groups").values(),
    ]
    return [requirement for each in lists for requirement in texts_in(each)]


def _cargo(context: Context) -> Iterator[Dependency]:
    project = projects.cargo_project(context)
    top = manifest_in(project.top, "Cargo.toml", context)
    patched = table_at(top, "patch", "crates-io")
    inherited = table_at(top, "workspace", "dependencies")
    folders = list(dict.fromkeys([*project.members, project.package]))
    # The loop also visits the folders that it appends.
    for folder in folders:
        for name, own in _crates(manifest_in(folder, "Cargo.toml", context)):
            is_shared = name in patched or "workspace" in table_at(own)
            wanted = table_at(patched.get(name, inherited.get(name)) if is_shared else own)
            if "path" not in wanted:
                is_other = wanted.keys() & {"git", "registry"}
                yield Dependency(name, "other" if is_other else "registry")
                continue
            path = context.machine.path(str(wanted["path"]), project.top if is_shared else folder)
            if path not in folders:
                folders.append(path)
        if len(folders) > _MAX_CRATES:
            raise UnknownError("works.not-known")
    for folder in folders:
        yield Dependency("", "project", (child(folder, "Cargo.toml"), child(folder, "src")))


def _crates(manifest: Table) -> Iterator[tuple[str, Any]]:
    for table in (manifest, *table_at(manifest, "target").values()):
        for section in _CARGO_SECTIONS:
            yield from table_at(table, section).items()


def _go(context: Context) -> Iterator[Dependency]:
    text = context.nearest("go.mod") or ""
    replaced = dict(re.findall(r"(?m)^(?:replace)?[ \t]*(\S+)(?: v\S+)? => ([./]\S*)", text))
    is_vendored = context.folder_with("vendor/modules.txt") is not None
    for name in re.findall(r"(?m)^(?:require)?[ \t(]*(\S+) v\d\S*(?!\S| =>)", text):
        if name not in replaced:
            yield Dependency(name, "project" if is_vendored else "registry")
        else:
            # What a module outside the project needs in turn is not followed.
            yield Dependency(name, "project" if replaced[name].startswith("./") else "other")
    if context.folder_with("go.work"):
        yield Dependency("", "other")


_ECOSYSTEMS = {
    "npm": ("package.json", _npm),
    "pnpm": ("package.json", _npm),
    "uv": ("pyproject.toml", _python),
    "cargo": ("Cargo.toml", _cargo),
    "go": ("go.mod", _go),
}
