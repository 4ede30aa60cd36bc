"""The places that `programs.toml` names: where each tool keeps things, and its registry."""

import re
from collections.abc import Callable
from typing import NamedTuple

from codex_guide.model.host.paths import child, is_within
from codex_guide.model.programs import git, operands, projects
from codex_guide.model.programs.context import MOVED_BY, Context
from codex_guide.model.programs.hosts import web_host
from codex_guide.model.programs.projects import PROJECT_PLACES
from codex_guide.model.programs.table import Word
from codex_guide.model.programs.tools import tool_settings
from codex_guide.model.release.schema import UV_CACHE_VARIABLE

# By platform, where that differs from Linux.
CACHES = {
    "~/.npm": {"windows": "~/AppData/Local/npm-cache"},
    "~/.local/share/pnpm": {"macos": "~/Library/pnpm", "windows": "~/AppData/Local/pnpm"},
    "~/.cache/uv": {"windows": "~/AppData/Local/uv/cache"},
    "~/.cache/go-build": {
        "macos": "~/Library/Caches/go-build",
        "windows": "~/AppData/Local/go-build",
    },
    "~/.cache/pip": {"macos": "~/Library/Caches/pip", "windows": "~/AppData/Local/pip/Cache"},
    "~/.local/lib": {"macos": "~/Library/Python", "windows": "~/AppData/Roaming/Python"},
}


class MovablePlace(NamedTuple):
    """A tool's folder or address, and the options, variables and keys that replace it."""

    default: str
    options: str = ""
    variables: str = ""
    # A pattern, in the spelling of `tools.toml`.
    keys: str = ""


_NPM_REGISTRY = "npm_config_registry NPM_CONFIG_REGISTRY"
_NPM_CACHE = "npm_config_cache NPM_CONFIG_CACHE"
_PNPM_STORE = "npm_config_store_dir NPM_CONFIG_STORE_DIR"
_MOVABLE = {
    "NPM_REGISTRY": MovablePlace(
        "https://registry.npmjs.org", "--registry", _NPM_REGISTRY, "registry"
    ),
    "NPM_CACHE": MovablePlace("~/.npm", "--cache", _NPM_CACHE, "cache"),
    "PNPM_HOME": MovablePlace("~/.local/share/pnpm", variables="PNPM_HOME"),
    "PNPM_STORE": MovablePlace("", "--store-dir", _PNPM_STORE, "store-dir"),
    "PIP_INDEX": MovablePlace(
        "https://pypi.org", "-i --index-url", "PIP_INDEX_URL", "(global-)?index-url"
    ),
    # The indexes in uv's files are several, so registries.py reads those.
    "UV_INDEX": MovablePlace("", "--default-index --index-url", "UV_DEFAULT_INDEX UV_INDEX_URL"),
    "UV_CACHE": MovablePlace("~/.cache/uv", "--cache-dir", UV_CACHE_VARIABLE, "cache-dir"),
    "CRATES_INDEX": MovablePlace("", keys="source-(?!crates-io).*-registry"),
    "CARGO_TARGET": MovablePlace("", variables="CARGO_TARGET_DIR", keys="build-target-dir"),
    "GO_PROXY": MovablePlace("https://proxy.golang.org", "", "GOPROXY", "goproxy"),
    "GO_PATH": MovablePlace("~/go", "", "GOPATH", "gopath"),
    "GO_MODULE_CACHE": MovablePlace("", "", "GOMODCACHE", "gomodcache"),
    "GO_CACHE": MovablePlace("~/.cache/go-build", "", "GOCACHE", "gocache"),
    "DOCKER": MovablePlace("/var/run/docker.sock", "", "DOCKER_HOST"),
}
# The variables that move a place.
KNOWN_VARIABLES = frozenset(
    (
        "TMPDIR",
        "VIRTUAL_ENV",
        "CI",
        "npm_config_update_notifier",
        *MOVED_BY,
        *(name for each in _MOVABLE.values() for name in each.variables.split()),
    )
)


def place(name: str, context: Context) -> list[Word]:
    """Return the values of a named place, as a command would write them."""
    if name in PROJECT_PLACES:
        paths = git.known_folders(context) if name == "GIT" else PROJECT_PLACES[name](context)
        return [path and context.machine.show(path) for path in paths]
    return _PLACES[name](context) if name in _PLACES else [_chosen(name, context)]


def usual_folder(on_linux: str, platform: str) -> str:
    return CACHES.get(on_linux, {}).get(platform, on_linux)


def _chosen(name: str, context: Context) -> Word:
    """Return a movable place. It is "" if it has no default, and nothing sets it."""
    default, options, variables, keys = _MOVABLE[name]
    given = context.command.values(*options.split())[-1:]
    given += [context.variables[each] for each in variables.split() if each in context.variables]
    given += _in_settings(keys, context) if keys else []
    if given:
        return given[0] if given[0] and _is_taken_as_written(given[0], context) else None
    default = usual_folder(default, context.machine.platform)
    is_at_home = default.startswith("~")
    return context.machine.show(context.home_path(default)) if is_at_home else default


def _in_settings(keys: str, context: Context) -> list[Word]:
    """Return the value of the strongest source that has one, or None in its place if in doubt."""
    found = [each for each in tool_settings(context.tool, context) if re.fullmatch(keys, each.key)]
    if not found:
        return []
    _, value, source = found[0]
    rivals = {web_host(each.value) or each.value for each in found if each.source == source}
    if value is None or "$" in value or len(rivals) > 1:
        return [None]
    # Tools differ on where a relative path in a file starts.
    is_far = source.startswith("/") and not is_within(source, context.machine.cwd)
    is_relative = not re.match(r"[/~]|.*:", value)
    return [None if is_relative and is_far else value]


def _is_taken_as_written(value: str, context: Context) -> bool:
    """Only npm and pnpm expand `~`. Go refuses a relative folder, and `GOPATH` may be a list."""
    if context.tool == "go" and "://" not in value:
        is_list = context.machine.platform != "windows" and ":" in value
        return context.machine.spelling.is_absolute(value) and not is_list
    return "np" in context.tool or not value.startswith("~")


def _or_below(name: str, folder: Word, path: str, context: Context) -> Word:
    """Return a movable place, or else a path below a folder."""
    chosen = _chosen(name, context)
    return folder and f"{folder}/{path}" if chosen == "" else chosen


def _python_folder(on_linux: str) -> Callable[[Context], list[Word]]:
    """Outside a virtual environment, pip falls back on the user's own folders."""

    def folders(context: Context) -> list[Word]:
        if "--user" not in context.command.options and (own := place("VIRTUAL_ENV", context)):
            return own
        return [CACHES["~/.local/lib"].get(context.machine.platform, on_linux)]

    return folders


def _temporary(context: Context) -> list[Word]:
    name = "TEMP" if context.machine.platform == "windows" else "TMPDIR"
    return [context.variables.get(name, "/tmp")]


def _uv_cache(context: Context) -> list[Word]:
    has_none = context.command.options.keys() & {"-n", "--no-cache"}
    return _temporary(context) if has_none else [_chosen("UV_CACHE", context)]


def _unless(options: str, top: str, name: str) -> Callable[[Context], list[Word]]:
    """Return a place in a project, which some options or subcommands leave alone."""

    def paths(context: Context) -> list[Word]:
        given = {*context.command.options, *context.command.name.split()}
        if given.intersection(options.split()):
            return []
        path = child(PROJECT_PLACES[top](context)[0], name)
        # A tool may write through a link, or replace it.
        return [None if context.machine.disk.is_link(path) else context.machine.show(path)]

    return paths


def _packed_refs(context: Context) -> list[Word]:
    """Git locks this file to delete a branch or a tag."""
    deletes = context.command.options.keys() & {"-d", "-D", "--delete"}
    return [f"{folder}/packed-refs.lock" for folder in place("GIT_SHARED", context) if deletes]


def _crates_index(context: Context) -> Word:
    """A source counts only once it replaces crates.io."""
    is_replaced = _in_settings("source-crates-io-replace-with", context)
    return _chosen("CRATES_INDEX", context) or None if is_replaced else "https://index.crates.io"


def _crates(context: Context) -> list[Word]:
    return [_crates_index(context), context.machine.show(context.home_path("~/.cargo/registry"))]


def _cargo_target(context: Context) -> list[Word]:
    return [_or_below("CARGO_TARGET", place("CARGO_PROJECT", context)[0], "target", context)]


def _cargo_workspace(context: Context) -> list[Word]:
    """Return the manifest that a new package is added to, if there is one."""
    manifest = child(projects.cargo_project(context).top, "Cargo.toml")
    has_members = "[workspace" in (context.text(manifest) or "")
    return [context.machine.show(manifest)] if has_members else []


def _go_modules(context: Context) -> list[Word]:
    cache = _or_below("GO_MODULE_CACHE", _chosen("GO_PATH", context), "pkg/mod", context)
    return [_chosen("GO_PROXY", context), cache]


def _go_sums(context: Context) -> list[Word]:
    if _in_settings("gosumdb", context) == ["off"]:
        return []
    folder = _chosen("GO_PATH", context)
    return [folder and f"{folder}/pkg/sumdb"]


_PLACES: dict[str, Callable[[Context], list[Word]]] = {
    "COPIES": operands.copies,
    "BESIDE": operands.beside,
    "CLONE": operands.clone,
    "FOUND": operands.found_files,
    "TREES": operands.trees,
    "UPLOADS": operands.uploads,
    "NEGATED": operands.negated,
    "LINKED": operands.linked,
    "FOLLOWED": operands.followed,
    "GO_OUTPUT": operands.go_output,
    "GO_TREES": operands.go_trees,
    "TEMPORARY": _temporary,
    "PACKED_REFS": _packed_refs,
    "NPM_MODULES": _unless("--package-lock-only", "NPM_PROJECT", "node_modules"),
    "NPM_MANIFEST": _unless("--no-save update", "NPM_PACKAGE", "package.json"),
    "NPM_LOCK": _unless("--no-save --no-package-lock ci", "NPM_PROJECT", "package-lock.json"),
    "PNPM_LOCK": _unless("--frozen-lockfile", "NPM_PROJECT", "pnpm-lock.yaml"),
    "PNPM_STORE": lambda c: [_or_below("PNPM_STORE", _chosen("PNPM_HOME", c), "store", c)],
    "PYTHON_PACKAGES": _python_folder("~/.local/lib"),
    "PYTHON_SCRIPTS": _python_folder("~/.local/bin"),
    "UV_CACHE": _uv_cache,
    "UV_LOCK": _unless("--frozen --locked", "PYTHON_PROJECT", "uv.lock"),
    "UV_VENV": _unless("lock", "PYTHON_PROJECT", ".venv"),
    "CRATES_INDEX": lambda context: [_crates_index(context)],
    "CARGO_LOCK": _unless("--locked", "CARGO_PROJECT", "Cargo.lock"),
    "CARGO_TARGET": _cargo_target,
    "CARGO_WORKSPACE": _cargo_workspace,
    "GO_SUMS": _go_sums,
    # A registry, and the folder that keeps what was fetched from it.
    "CRATES": _crates,
    "GO_MODULES": _go_modules,
}
