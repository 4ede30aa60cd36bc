"""The facts about a command that a rule of `programs.toml` can ask for."""

import json
import re
from collections.abc import Callable
from typing import Any

from codex_guide.model.programs.context import Context
from codex_guide.model.verdict import UnknownError

Fact = Callable[[Context], bool]

# Addresses, and the commands that touch no other file: all but `w`, `r` and `e`.
_PLAIN_SED = r"""(?xs)
    (?: [\s\d$,~+!;{}pdqQnNDPgGhHxl=]
        | /(?:[^/\\]|\\.)*+/I?
        | [sy]([^\w\s\\]) (?:(?:(?!\1)[^\\]|\\.)*+\1){2} [gpiImM\d]*+
        | [aic](?:[^\n\\]|\\.)*+
    )*+"""
_AWK_WRITES = r'system|getline|ARGV|print(?:"(?:[^"\\]|\\.)*+"|[^;}">|])*+[>|]'
# A folder, an archive or an address, where a registry's package has a name.
_OTHER_SOURCE = r"^[.~]/|^\.\.?(\[|$)|[:\\]|^(?!@).*/|\.(whl|tgz|gz|zip)$"
_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def npm_section(context: Context, name: str) -> dict[str, Any]:
    """Return a table of `package.json`."""
    text = context.nearest("package.json") or "{}"
    try:
        return {**json.loads(text.lstrip("\ufeff")).get(name, {})}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise UnknownError("works.not-known") from None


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


def _has_other_source(context: Context) -> bool:
    """Return whether a package comes from elsewhere than the registry."""
    command = context.command
    wanted = [word or "." for word in command.operands]
    for file in command.values("-r", "--requirement"):
        text = context.text(context.path(file)) if file else "."
        wanted += (line.partition("#")[0].strip() for line in (text or "").splitlines())
    if "npm" in command.name and not wanted:
        wanted = [str(v) for name in _DEPENDENCIES for v in npm_section(context, name).values()]
    return any(word.startswith("-") or re.search(_OTHER_SOURCE, word) for word in wanted)


def _needs_nothing(manifest: str, dependency: str) -> Fact:
    """An ordinary project has something to fetch, unless its manifest lists none."""

    def holds(context: Context) -> bool:
        text = context.nearest(manifest)
        return text is not None and re.search(dependency, text) is None

    return holds


def _or_vendored(fact: Fact, record: str) -> Fact:
    return lambda context: bool(context.folder_with(record)) or fact(context)


FACTS: dict[str, Fact] = {
    "SED_WRITES": _sed_writes,
    "AWK_WRITES": _awk_writes,
    "PLAIN_FIND": _is_plain_find,
    "TRACKS": _tracks,
    "OTHER_SOURCE": _has_other_source,
    # With either of these, all may be installed, or cached, already.
    "NPM_WAS_RUN": lambda context: bool(context.folder_with("node_modules")),
    "HAS_UV_LOCK": lambda context: bool(context.folder_with("uv.lock")),
    "NO_NPM_DEPENDENCIES": _needs_nothing(
        "package.json", r'(?i)dependencies"\s*:\s*\{\s*"|"workspaces"'
    ),
    "NO_PYTHON_DEPENDENCIES": _needs_nothing(
        "pyproject.toml", r"dependencies\s*=\s*\[\s*[^\]\s]|dependency-groups|optional-dependencies"
    ),
    "NO_CRATES": _needs_nothing("Cargo.toml", r"dependencies(\]\s*[^\[\s]|\.)|\[workspace"),
    "NO_GO_MODULES": _or_vendored(_needs_nothing("go.mod", r"\brequire\b"), "vendor/modules.txt"),
}
