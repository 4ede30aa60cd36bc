"""The places that `programs.toml` names: where each tool keeps things, and its registry."""

import re
from collections.abc import Callable
from typing import NamedTuple

from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs import git, operands
from codex_guide.model.programs.context import Context
from codex_guide.model.programs.hosts import web_host
from codex_guide.model.programs.table import Word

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


class ToolSetting(NamedTuple):
    """One of a tool's settings: its default, and what overrides that, the strongest first."""

    default: str
    options: str
    variables: str
    files: tuple[str, ...] = ()
    key: str = ""


_PYPROJECT = "pyproject.toml"
_NPMRC = (".npmrc", "~/.npmrc")
_PIP_CONF = ("~/.config/pip/pip.conf", "~/.pip/pip.conf", "~/AppData/Roaming/pip/pip.ini")
_UV_TOML = ("uv.toml", "~/.config/uv/uv.toml")
_CARGO_TOML = (".cargo/config.toml", "~/.cargo/config.toml")
_GO_ENV = ("~/.config/go/env", "~/Library/Application Support/go/env", "~/AppData/Roaming/go/env")
_SETTINGS = {
    "NPM_REGISTRY": ToolSetting(
        "https://registry.npmjs.org",
        "--registry",
        "npm_config_registry NPM_CONFIG_REGISTRY",
        _NPMRC,
        "registry",
    ),
    "NPM_CACHE": ToolSetting(
        "~/.npm", "--cache", "npm_config_cache NPM_CONFIG_CACHE", _NPMRC, "cache"
    ),
    "PNPM_STORE": ToolSetting(
        "~/.local/share/pnpm", "--store-dir", "PNPM_HOME", _NPMRC, "store-dir"
    ),
    "PIP_INDEX": ToolSetting(
        "https://pypi.org", "-i --index-url", "PIP_INDEX_URL", _PIP_CONF, "index-url"
    ),
    "UV_INDEX": ToolSetting(
        "https://pypi.org",
        "--default-index --index-url",
        "UV_DEFAULT_INDEX UV_INDEX_URL",
        _UV_TOML,
        "(?:index-)?url",
    ),
    "UV_CACHE": ToolSetting("~/.cache/uv", "--cache-dir", "UV_CACHE_DIR", _UV_TOML, "cache-dir"),
    "CRATES_INDEX": ToolSetting("https://index.crates.io", "", "", _CARGO_TOML, "registry"),
    "CARGO_HOME": ToolSetting("~/.cargo", "", "CARGO_HOME"),
    "GO_PROXY": ToolSetting("https://proxy.golang.org", "", "GOPROXY", _GO_ENV, "GOPROXY"),
    "GO_PATH": ToolSetting("~/go", "", "GOPATH", _GO_ENV, "GOPATH"),
    "GO_CACHE": ToolSetting("~/.cache/go-build", "", "GOCACHE", _GO_ENV, "GOCACHE"),
    "DOCKER": ToolSetting("/var/run/docker.sock", "", "DOCKER_HOST"),
}
_MOVED_BY = {"XDG_CACHE_HOME": "~/.cache", "XDG_DATA_HOME": "~/.local/share"}
# The variables that move a place. Any other of a tool's own may do what is not known.
KNOWN_VARIABLES = frozenset(
    (
        "TMPDIR",
        "VIRTUAL_ENV",
        "CI",
        "npm_config_update_notifier",
        *_MOVED_BY,
        *(name for each in _SETTINGS.values() for name in each.variables.split()),
    )
)
_OTHER_VARIABLES = (
    r"(?i)HOME|XDG_CONFIG_HOME|PYTHONPYCACHEPREFIX|(GIT|NPM_CONFIG|PIP|UV|CARGO|DOCKER)_\w+"
    r"|GO[A-Z]{3,}"
)
_HARMLESS_VARIABLES = r"GIT_(PAGER|EDITOR|AUTHOR_\w+|COMMITTER_\w+|TERMINAL_PROMPT)|GOARCH"
# Of `git -c`.
_HARMLESS_KEYS = (
    r"(?i)(user|color|advice|init|log)\.|core\.(pager|quotepath|editor)=|\w+\.gpgsign=false"
)


def has_other_settings(context: Context) -> bool:
    """Return whether a tool is given something that may change its needs in an unknown way."""
    variables = context.variables
    unknown = variables.keys() - KNOWN_VARIABLES
    others = [name for name in unknown if re.fullmatch(_OTHER_VARIABLES, name)]
    keys = context.command.first_options.get("-c", ())
    return (
        variables.get("PATH", "") is None
        or not all(re.fullmatch(_HARMLESS_VARIABLES, name) for name in others)
        or not all(re.match(_HARMLESS_KEYS, key or "") for key in keys)
    )


def place(name: str, context: Context) -> list[Word]:
    """Return the values of a named place, as a command would write them."""
    if name in _FOUND_ON_DISK:
        return [path and context.machine.show(path) for path in _FOUND_ON_DISK[name](context)]
    return _PLACES[name](context) if name in _PLACES else [_setting(name, context)]


def _setting(name: str, context: Context) -> Word:
    default, options, variables, files, key = _SETTINGS[name]
    given = context.command.values(*options.split())[-1:]
    given += [context.variables[each] for each in variables.split() if each in context.variables]
    if given:
        return given[0]
    for file in files:
        line = rf"""(?m)^[\ufeff \t]*{key}[ \t]*=[ \t]*["']?([^\s"']+)"""
        if values := re.findall(line, context.nearest(file) or ""):
            is_clear = len({web_host(value) or value for value in values}) == 1
            return str(values[0]) if is_clear and "$" not in values[0] else None
    default = CACHES.get(default, {}).get(context.machine.platform, default)
    for variable, folder in _MOVED_BY.items():
        if variable in context.variables and default.startswith(folder):
            moved = context.variables[variable]
            return moved and moved + default.removeprefix(folder)
    return default


def _below(name: str, path: str, context: Context) -> Word:
    folder = _setting(name, context)
    return folder and f"{folder}/{path}"


def _project(manifest: str) -> Callable[[Context], list[Word]]:
    return lambda context: [context.folder_with(manifest) or context.machine.cwd]


def _npm_project(context: Context) -> list[Word]:
    """A workspace's packages are installed at its top."""
    machine = context.machine
    for folder in ancestors(machine.cwd):
        is_top = '"workspaces"' in (machine.read(child(folder, "package.json")) or "")
        if is_top or machine.disk.kind(child(folder, "pnpm-workspace.yaml")):
            return [folder]
    return [context.folder_with("package.json") or context.machine.cwd]


def _virtual_env(context: Context) -> list[Word]:
    if found := re.fullmatch(r"(.*env[^/\\]*)[/\\](?:bin|Scripts)[/\\][^/\\]+", context.program):
        return [found[1]]
    return [context.variables["VIRTUAL_ENV"]] if "VIRTUAL_ENV" in context.variables else []


def _python_folder(on_linux: str) -> Callable[[Context], list[Word]]:
    """Outside a virtual environment, pip falls back on the user's own folders."""

    def folders(context: Context) -> list[Word]:
        if "--user" not in context.command.options and (own := _virtual_env(context)):
            return own
        return [CACHES["~/.local/lib"].get(context.machine.platform, on_linux)]

    return folders


def _uv_index(context: Context) -> list[Word]:
    """A project can give each of its packages another source."""
    has_own = re.search(r"tool\.uv\.(index|sources)|index-url", context.nearest(_PYPROJECT) or "")
    return [None if has_own else _setting("UV_INDEX", context)]


def _temporary(context: Context) -> list[Word]:
    name = "TEMP" if context.machine.platform == "windows" else "TMPDIR"
    return [context.variables.get(name, "/tmp")]


def _uv_cache(context: Context) -> list[Word]:
    has_none = context.command.options.keys() & {"-n", "--no-cache"}
    return _temporary(context) if has_none else [_setting("UV_CACHE", context)]


# These are in the model's form.
_FOUND_ON_DISK: dict[str, Callable[[Context], list[Word]]] = {
    "ROOT": lambda context: [git.root(context)],
    "GIT": git.known_folders,
    "GIT_CONFIG": lambda context: [git.config_file(context)],
    "NPM_PROJECT": _npm_project,
    "NPM_PACKAGE": _project("package.json"),
    "PYTHON_PROJECT": _project(_PYPROJECT),
    "CARGO_PROJECT": _project("Cargo.toml"),
    "GO_PROJECT": _project("go.mod"),
}
_PLACES: dict[str, Callable[[Context], list[Word]]] = {
    "COPIES": operands.copies,
    "BESIDE": operands.beside,
    "CLONE": operands.clone,
    "FOUND": operands.found_files,
    "TREES": operands.trees,
    "UPLOADS": operands.uploads,
    "TEMPORARY": _temporary,
    "VIRTUAL_ENV": _virtual_env,
    "PYTHON_PACKAGES": _python_folder("~/.local/lib"),
    "PYTHON_SCRIPTS": _python_folder("~/.local/bin"),
    "UV_INDEX": _uv_index,
    "UV_CACHE": _uv_cache,
    # A registry, and the folder that keeps what was fetched from it.
    "CRATES": lambda c: [_setting("CRATES_INDEX", c), _below("CARGO_HOME", "registry", c)],
    "GO_MODULES": lambda c: [_setting("GO_PROXY", c), _below("GO_PATH", "pkg", c)],
}
