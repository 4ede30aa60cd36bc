"""The paths that a program works out from its operands."""

import posixpath
import re
from fnmatch import fnmatchcase

from codex_guide.model.programs.context import Context
from codex_guide.model.programs.table import Word


def copies(context: Context) -> list[Word]:
    """Return where `cp`, `mv` and `ln` put each source."""
    command, disk = context.command, context.machine.disk
    if len(command.operands) == 1:
        sources, target = command.operands, "."
    else:
        sources, target = command.operands[:-1], next(reversed(command.operands), None) or ""
    if not target:
        return [None]
    path = context.path(target)
    if disk.kind(path) != "folder" or ("-n" in command.options and disk.is_link(path)):
        return [target]
    found: list[Word] = []
    for source in sources:
        name = posixpath.basename((source or "").rstrip("/"))
        if source is None:
            found.append(None)
        else:
            names = disk.names(context.path(source)) if name in (".", "..") else [name]
            found += (f"{target}/{each}" for each in sorted(names))
    return found


def beside(context: Context) -> list[Word]:
    """Return a folder itself, and for a file the folder that it is in."""
    kind = context.machine.disk.kind
    return [
        path and (path if kind(context.path(path)) == "folder" else f"{path}/..")
        for path in context.command.operands
    ]


def clone(context: Context) -> list[Word]:
    """Return the folder that `git clone` makes."""
    source, *given = context.command.operands or [None]
    if given or source is None:
        return given or [None]
    # An address may hold a token before its last slash, or in a query.
    name = re.fullmatch(r"(?:[^?#]*[/:])?([\w-][\w.-]*?)(?:/?\.git)?/?", source)
    return [name[1] if name else "repository"]


def found_files(context: Context) -> list[Word]:
    """Return the files that a plain `find -name` is sure to find."""
    command, disk = context.command, context.machine.disk
    if command.values("-type") == ["d"]:
        return []
    return [
        f"{start}/{path}"
        for start in filter(None, command.operands or ["."])
        for path in disk.files_below(context.path(start), None)
        if fnmatchcase(posixpath.basename(path), command.values("-name")[0] or "")
    ]


def trees(context: Context) -> list[Word]:
    """Return the operands of `rmdir` or `rm -r`, which may be folders."""
    command = context.command
    is_recursive = command.options.keys() & {"-r", "-R", "--recursive", "-d", "--dir"}
    return command.operands if is_recursive or command.name == "rmdir" else []


def uploads(context: Context) -> list[Word]:
    """Return the files that curl is told to send with `@`."""
    options = ("-d", "--data", "--data-binary", "--json", "-F", "--form", "-H", "--header")
    values = context.command.values(*options)
    named = (re.match(r"(?:[\w-]+=[<@]|@)([^;]+)", value or "") for value in values)
    return [found[1] for found in named if found]


def go_output(context: Context) -> list[Word]:
    """Return where `go build` leaves a program, unless `-o` says so."""
    command = context.command
    return ["."] if command.name == "go build" and "-o" not in command.options else []


def go_trees(context: Context) -> list[Word]:
    """Return the folders that a pattern such as `./...` has Go search."""
    patterns = [word or "" for word in context.command.operands]
    return [word.removesuffix("/...") for word in patterns if re.fullmatch(r"\..*/\.{3}", word)]


def linked(context: Context) -> list[Word]:
    """Return the folders in which the command is told to follow symbolic links."""
    options = {"-R", "--dereference-recursive"} if "grep" in context.tool else {"-L", "--follow"}
    if context.command.options.keys().isdisjoint({*options, "--dereference"}):
        return []
    paths = context.command.operands
    if context.tool in ("grep", "egrep", "rg") and not context.command.values("-e", "-f"):
        paths = paths[1:]
    return paths[:-1] if context.tool == "cp" else paths or ["."]


def followed(context: Context) -> list[Word]:
    """Return the addresses whose redirections curl follows."""
    follows = context.command.options.keys() & {"-L", "--location"}
    return context.command.operands if follows else []


def negated(context: Context) -> list[Word]:
    """Return the operands of a test with `!`, which an empty stand-in for a file can fail."""
    return context.command.operands if "!" in context.command.operands else []
