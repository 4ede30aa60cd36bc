"""The places and facts that `programs.toml` names."""

import posixpath
import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from codex_guide.model.config.trust import git_pointer, marked_root
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.programs.table import Command, Word

ORDINARY_REMOTE = "https://github.com/"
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
# The further hosts that a registry sends its clients to. Those of any other are not known.
FURTHER_HOSTS = {
    "registry.npmjs.org": (),
    "registry.npmmirror.com": ("cdn.npmmirror.com",),
    "pypi.org": ("files.pythonhosted.org",),
    "pypi.tuna.tsinghua.edu.cn": (),
    "mirrors.tuna.tsinghua.edu.cn": (),
    "mirrors.aliyun.com": (),
    "index.crates.io": ("static.crates.io",),
    "rsproxy.cn": ("lf3-static.rsproxy.cn",),
    "proxy.golang.org": ("sum.golang.org",),
    "goproxy.cn": (),
}


class Setting(NamedTuple):
    """One of a tool's settings: its default, and what overrides that, the strongest first."""

    default: str
    options: str
    variables: str
    files: tuple[str, ...] = ()
    key: str = ""


_NPMRC = (".npmrc", "~/.npmrc")
_PIP_CONF = ("~/.config/pip/pip.conf", "~/.pip/pip.conf", "~/AppData/Roaming/pip/pip.ini")
_UV_TOML = ("uv.toml", "~/.config/uv/uv.toml")
_CARGO_TOML = (".cargo/config.toml", "~/.cargo/config.toml")
_GO_ENV = ("~/.config/go/env", "~/Library/Application Support/go/env", "~/AppData/Roaming/go/env")
_SETTINGS = {
    "NPM_REGISTRY": Setting(
        "https://registry.npmjs.org",
        "--registry",
        "npm_config_registry NPM_CONFIG_REGISTRY",
        _NPMRC,
        "registry",
    ),
    "NPM_CACHE": Setting("~/.npm", "--cache", "npm_config_cache NPM_CONFIG_CACHE", _NPMRC, "cache"),
    "PNPM_STORE": Setting("~/.local/share/pnpm", "--store-dir", "PNPM_HOME", _NPMRC, "store-dir"),
    "PIP_INDEX": Setting(
        "https://pypi.org", "-i --index-url", "PIP_INDEX_URL", _PIP_CONF, "index-url"
    ),
    "UV_INDEX": Setting(
        "https://pypi.org",
        "--default-index --index-url",
        "UV_DEFAULT_INDEX UV_INDEX_URL",
        _UV_TOML,
        "(?:index-)?url",
    ),
    "UV_CACHE": Setting("~/.cache/uv", "--cache-dir", "UV_CACHE_DIR", _UV_TOML, "cache-dir"),
    "CRATES_INDEX": Setting("https://index.crates.io", "", "", _CARGO_TOML, "registry"),
    "CARGO_HOME": Setting("~/.cargo", "", "CARGO_HOME"),
    "GO_PROXY": Setting("https://proxy.golang.org", "", "GOPROXY", _GO_ENV, "GOPROXY"),
    "GO_PATH": Setting("~/go", "", "GOPATH", _GO_ENV, "GOPATH"),
    "GO_CACHE": Setting("~/.cache/go-build", "", "GOCACHE", _GO_ENV, "GOCACHE"),
    "DOCKER": Setting("/var/run/docker.sock", "", "DOCKER_HOST"),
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
_OTHER_VARIABLES = re.compile(
    r"(?i)HOME|XDG_CONFIG_HOME|(GIT|NPM_CONFIG|PIP|UV|CARGO)_\w+|GO[A-Z]{4,}"
)
_HARMLESS_VARIABLES = re.compile(
    r"GIT_(PAGER|EDITOR|AUTHOR_\w+|COMMITTER_\w+|TERMINAL_PROMPT)|GOARCH"
)


class Context(NamedTuple):
    """A command, on the machine as its shell has it by then."""

    command: Command
    machine: Machine
    variables: Mapping[str, Word]
    # The program as it was written, perhaps with its folder.
    program: str

    def text(self, *names: str) -> str | None:
        """Of the first of these files that there is."""
        texts = (self.machine.read(self.machine.path(name, self.machine.cwd)) for name in names)
        return next((text for text in texts if text is not None), None)

    def nearest(self, name: str) -> str | None:
        """The text of the file with this name, here or in the nearest folder above."""
        folder = marked_root(self.machine, (name,))
        return folder and self.machine.read(child(folder, name))


def has_other_variables(variables: Mapping[str, Word]) -> bool:
    others = (
        name for name in variables.keys() - KNOWN_VARIABLES if _OTHER_VARIABLES.fullmatch(name)
    )
    return not all(map(_HARMLESS_VARIABLES.fullmatch, others))


def place(name: str, context: Context) -> list[Word]:
    return _PLACES[name](context) if name in _PLACES else [setting(name, context)]


def setting(name: str, context: Context) -> Word:
    default, options, variables, files, key = _SETTINGS[name]
    given = context.command.values(*options.split())
    given += [context.variables[each] for each in variables.split() if each in context.variables]
    if given:
        return given[0]
    for file in files:
        text = context.text(file) or ""
        if found := re.search(rf"""(?m)^[\ufeff \t]*{key}[ \t]*=[ \t]*["']?([^\s"']+)""", text):
            return found[1]
    default = CACHES.get(default, {}).get(context.machine.platform, default)
    for variable, folder in _MOVED_BY.items():
        default = default.replace(folder, context.variables.get(variable) or folder)
    return default


def _below(folder: Word, name: str) -> list[Word]:
    return [folder and f"{folder}/{name}"]


def _git_folders(context: Context) -> list[str]:
    """Its own, and for a linked worktree the main one."""
    machine = context.machine
    root = marked_root(machine, (".git",)) or machine.cwd
    own = git_pointer(machine, root) or child(root, ".git")
    return list(dict.fromkeys([own, re.sub(r"/worktrees/[^/]+$", "", own)]))


def git_settings(context: Context) -> str:
    local = context.machine.read(child(_git_folders(context)[-1], "config"))
    return f"{local or ''}\n{context.text('~/.gitconfig') or ''}"


def has_git_hooks(context: Context) -> bool:
    names = context.machine.disk.names(child(_git_folders(context)[-1], "hooks"))
    starts_others = re.search(r"(?i)hookspath|gpgsign\s*=\s*true|\[filter", git_settings(context))
    return bool(starts_others) or not all(name.endswith(".sample") for name in names)


def _remote(context: Context) -> list[Word]:
    name = next(iter(context.command.operands), "origin")
    if name is None or re.search("[:/]", name):
        return [name]
    settings = git_settings(context)
    found = re.search(rf'\[remote "{re.escape(name)}"\][^\[]*?url\s*=\s*(\S+)', settings)
    url = found[1] if found else ORDINARY_REMOTE
    for new, old in re.findall(r'(?i)\[url "([^"]+)"\][^\[]*?\binsteadof\s*=\s*(\S+)', settings):
        if url.startswith(old):
            return [new + url.removeprefix(old)]
    return [url]


def _copies(context: Context) -> list[Word]:
    *sources, target = context.command.operands or [None]
    machine = context.machine
    if target is None or machine.disk.kind(machine.path(target, machine.cwd)) != "folder":
        return [target]
    return [source and f"{target}/{posixpath.basename(source.rstrip('/'))}" for source in sources]


def _found(context: Context) -> list[Word]:
    """The files that a plain `find -name` is sure to find."""
    command, machine = context.command, context.machine
    patterns = command.values("-name") or ["*"]
    is_plain = command.options.keys() <= {"-name", "-type", "-delete"} and len(patterns) == 1
    if not is_plain or command.values("-type") not in ([], ["f"]):
        return []
    return [
        f"{start}/{path}"
        for start in filter(None, command.operands or ["."])
        for path in machine.disk.files_below(machine.path(start, machine.cwd), None)
        if fnmatchcase(posixpath.basename(path), patterns[0] or "")
    ]


def _uploads(context: Context) -> list[Word]:
    command = context.command
    data = command.values("-d", "--data", "--data-binary", "--json", "-F", "--form")
    named = (re.match(r"(?:\w+=)?@([^;]+)", value or "") for value in data)
    return [*command.values("-T", "--upload-file"), *(found[1] for found in named if found)]


def _npm_project(context: Context) -> list[Word]:
    """A workspace's packages are installed at its top."""
    machine = context.machine
    for folder in ancestors(machine.cwd):
        is_top = '"workspaces"' in (machine.read(child(folder, "package.json")) or "")
        if is_top or machine.disk.kind(child(folder, "pnpm-workspace.yaml")):
            return [folder]
    return [marked_root(machine, ("package.json",)) or machine.cwd]


def _virtual_env(context: Context) -> list[Word]:
    if found := re.fullmatch(r"(.*env[^/\\]*)[/\\](?:bin|Scripts)[/\\][^/\\]+", context.program):
        return [found[1]]
    return [context.variables["VIRTUAL_ENV"]] if "VIRTUAL_ENV" in context.variables else []


def _python_packages(context: Context) -> list[Word]:
    if "--user" not in context.command.options and (own := _virtual_env(context)):
        return own
    if context.machine.platform == "linux":
        return ["~/.local/lib", "~/.local/bin"]
    return [CACHES["~/.local/lib"][context.machine.platform]]


def _temporary(context: Context) -> list[Word]:
    name = "TEMP" if context.machine.platform == "windows" else "TMPDIR"
    return [context.variables.get(name, "/tmp")]


def _uv_cache(context: Context) -> list[Word]:
    has_none = context.command.options.keys() & {"-n", "--no-cache"}
    return _temporary(context) if has_none else [setting("UV_CACHE", context)]


_PLACES: dict[str, Callable[[Context], list[Word]]] = {
    "GIT": lambda context: [*_git_folders(context)],
    "GIT_CONFIG": lambda context: [child(_git_folders(context)[-1], "config")],
    "ROOT": lambda context: [marked_root(context.machine, (".git",)) or "."],
    "REMOTE": _remote,
    "COPIES": _copies,
    "BESIDE": lambda context: [path and f"{path}/.." for path in context.command.operands],
    "FOUND": _found,
    "UPLOADS": _uploads,
    "TEMPORARY": _temporary,
    "NPM_PROJECT": _npm_project,
    "VIRTUAL_ENV": _virtual_env,
    "PYTHON_PACKAGES": _python_packages,
    "PYPI": lambda c: [setting("UV_INDEX" if c.command.name[:2] == "uv" else "PIP_INDEX", c)],
    "UV_CACHE": _uv_cache,
    "GO_PACKAGES": lambda context: _below(setting("GO_PATH", context), "pkg"),
    # A registry, and the folder that keeps what was fetched from it.
    "CRATES": lambda c: [setting("CRATES_INDEX", c), *_below(setting("CARGO_HOME", c), "registry")],
    "GO_MODULES": lambda c: [setting("GO_PROXY", c), *_below(setting("GO_PATH", c), "pkg")],
}


def _lacks(name: str, pattern: str) -> Callable[[Context], bool]:
    """An ordinary project has dependencies, unless its manifest is there and lists none."""

    def holds(context: Context) -> bool:
        text = context.nearest(name)
        return text is not None and re.search(pattern, text) is None

    return holds


def _scripts_match(pattern: str) -> Callable[[Context], bool]:
    def holds(context: Context) -> bool:
        scripts = context.command.values("-e") or context.command.operands[:1]
        return any(script is None or re.search(pattern, script) for script in scripts)

    return holds


FACTS: dict[str, Callable[[Context], bool]] = {
    "SED_WRITES": _scripts_match(r"(?:^|[;{}\n\d$]|[/|#][gpiI]*)\s*[wWrRe](?:\s|;|$)"),
    "AWK_WRITES": _scripts_match(r"system|getline|print[^;}]*[>|]"),
    "LOCAL_PACKAGE": lambda c: any(re.search(r"^\.|[/\\]", w or ".") for w in c.command.operands),
    # Then all may be installed, or cached, already.
    "NPM_WAS_RUN": lambda context: bool(marked_root(context.machine, ("node_modules",))),
    "HAS_UV_LOCK": lambda context: context.nearest("uv.lock") is not None,
    "NO_NPM_DEPENDENCIES": _lacks("package.json", r'(?i)dependencies"\s*:\s*\{\s*"|"workspaces"'),
    "NO_PYTHON_DEPENDENCIES": _lacks(
        "pyproject.toml", r"dependencies\s*=\s*\[\s*[\"']|dependency-groups"
    ),
    "NO_CRATES": _lacks("Cargo.toml", r"dependencies(\]\s*[\w-]|\.)|\[workspace"),
    "NO_GO_MODULES": _lacks("go.mod", r"\brequire\b"),
}
