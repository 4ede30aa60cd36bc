"""The facts about a command that a rule of `programs.toml` can ask for."""

import re
from collections.abc import Callable

from codex_guide.model.host.paths import child
from codex_guide.model.programs import projects
from codex_guide.model.programs.context import Context
from codex_guide.model.programs.dependencies import OTHER_SOURCE, from_registry, python_name
from codex_guide.model.programs.places import place

Fact = Callable[[Context], bool]

# Addresses, and the commands that touch no other file: all but `w`, `r` and `e`.
_PLAIN_SED = r"""(?xs)
    (?: [\s\d$,~+!;{}pdqQnNDPgGhHxl=]
        | /(?:[^/\\]|\\.)*+/I?
        | [sy]([^\w\s\\]) (?:(?:(?!\1)[^\\]|\\.)*+\1){2} [gpiImM\d]*+
        | [aic](?:[^\n\\]|\\.)*+
    )*+"""
_AWK_WRITES = r'system|getline|ARGV|print(?:"(?:[^"\\]|\\.)*+"|[^;}">|])*+[>|]'


def _scripts(context: Context) -> list[str | None]:
    return context.command.values("-e") or context.command.operands[:1]


def _sed_writes(context: Context) -> bool:
    scripts = _scripts(context)
    return None in scripts or not re.fullmatch(_PLAIN_SED, "\n".join(filter(None, scripts)))


def _awk_writes(context: Context) -> bool:
    return any(script is None or re.search(_AWK_WRITES, script) for script in _scripts(context))


def _is_plain_find(context: Context) -> bool:
    """Return whether `find` has only one narrow `-name`.

    That is taken to miss what Git and Codex keep, unless a file says otherwise.
    """
    command = context.command
    names = command.values("-name")
    has_other_tests = command.options.keys() - {"-name", "-type", "-delete", "-print"}
    is_narrow = len(names) == 1 and re.search(r"\w", names[0] or "") is not None
    return is_narrow and not has_other_tests and "!" not in command.operands


def _tracks(context: Context) -> bool:
    """Return whether a new branch tracks a remote's, which Git records in its config."""
    command = context.command
    if command.options.keys() & {"-t", "--track"}:
        return True
    start = command.operands[1:] if command.name == "git branch" else command.operands
    return any(re.match("(origin|upstream)/", word or "origin/") for word in start)


def _wanted(context: Context) -> list[str]:
    """Return the packages that a command names, itself or in a requirements file."""
    command = context.command
    wanted = [word or "." for word in command.operands]
    for file in command.values("-r", "--requirement"):
        text = context.text(context.path(file)) if file else "."
        lines = (line.partition("#")[0].strip() for line in (text or "").splitlines())
        # A file that the disk does not show is taken to list an ordinary package.
        wanted += ["package"] if text is None else filter(None, lines)
    return wanted


def _has_other_source(context: Context) -> bool:
    """Return whether a package comes from elsewhere than the registry."""
    return any(word.startswith("-") or re.search(OTHER_SOURCE, word) for word in _wanted(context))


def _may_be_installed(context: Context) -> bool:
    """Return whether Python may have the packages already. The system's own are not seen."""
    wanted = set(map(python_name, _wanted(context)))
    if context.command.values("-t", "--target"):
        return not wanted
    environments = projects.virtual_env(context)
    if context.tool == "uv" and not environments:
        environments = [context.path(".venv")]
    return not environments or wanted <= {"pip", *_installed_in(environments[0], context)}


def _installed_in(environment: str, context: Context) -> list[str]:
    disk, lib = context.machine.disk, child(environment, "lib")
    # On Windows no folder for the version lies between.
    folders = [lib, *(child(lib, version) for version in disk.names(lib))]
    names = (name for folder in folders for name in disk.names(child(folder, "site-packages")))
    return [python_name(name.partition("-")[0]) for name in names]


def _has_no_go_modules(context: Context) -> bool:
    """Go fetches only what is imported. A `go.sum` is taken to show that something is."""
    modules = from_registry(context)
    if context.command.name == "go mod download" or context.folder_with("go.sum"):
        return not modules
    folder = projects.go_project(context)
    names = (name for name in context.machine.disk.names(folder) if name.endswith(".go"))
    code = "".join(context.text(child(folder, name)) or "" for name in names)
    return not any(module == "" or f'"{module}' in code for module in modules)


def _top_holds(context: Context, top: str, name: str) -> bool:
    path = child(top, name)
    return path in context.written or context.machine.disk.kind(path) is not None


def _npm_was_run(context: Context) -> bool:
    """With a lock file, a cache that has been used may serve as well as `node_modules`."""
    top = projects.npm_project(context).top
    is_pnpm = context.tool == "pnpm"
    caches = filter(None, place("PNPM_STORE" if is_pnpm else "NPM_CACHE", context))
    paths = (context.path(cache if is_pnpm else f"{cache}/_cacache") for cache in caches)
    has_lock = _top_holds(context, top, "pnpm-lock.yaml" if is_pnpm else "package-lock.json")
    is_cached = has_lock and any(map(context.machine.disk.names, paths))
    return is_cached or _top_holds(context, top, "node_modules")


FACTS: dict[str, Fact] = {
    "SED_WRITES": _sed_writes,
    "AWK_WRITES": _awk_writes,
    "PLAIN_FIND": _is_plain_find,
    "TRACKS": _tracks,
    "OTHER_SOURCE": _has_other_source,
    "NO_DEPENDENCIES": lambda context: not from_registry(context),
    "OWN_PACKAGES": lambda c: all((word or "").startswith(".") for word in c.command.operands),
    "NO_GO_MODULES": _has_no_go_modules,
    # With one of these, all may be installed, or cached, already.
    "MAY_BE_INSTALLED": _may_be_installed,
    "NPM_WAS_RUN": _npm_was_run,
    "HAS_UV_LOCK": lambda c: _top_holds(c, projects.python_project(c).top, "uv.lock"),
}
