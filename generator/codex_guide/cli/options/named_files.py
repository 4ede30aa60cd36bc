"""The options that `check` and `audit` share, and the files that they name."""

import argparse
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from codex_guide.cli.options.release import add_release_argument
from codex_guide.cli.terminal import CI_FORMATS, Terminal, add_output_arguments
from codex_guide.model.host.machine import Machine
from codex_guide.model.scenario import PLATFORMS
from codex_guide.model.verdict import Location, NoVerdictError, Reason
from codex_guide.workspace.files import FILE_KINDS, GivenFile, given_file

_CODEX_FLAGS = (("-p", "--profile", "NAME"), ("-C", "--cd", "DIR"), ("-c", "--config", "KEY=VALUE"))
_OWN_FILES = r"(([^/]+\.|managed_)?config\.toml|requirements\.toml|hooks\.json|rules/[^/]+\.rules)"
_SKIPPED_FOLDERS = (".git", "node_modules", ".venv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.set_defaults(codex_args=[])
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="or a folder; default: all that applies here")
    add("--ignore", action="append", default=[], metavar="CODE", help="leave out a kind of finding")
    add("--format", choices=CI_FORMATS, help="for CI, in place of text")
    add_output_arguments(parser)
    add_release_argument(parser)
    add = parser.add_argument_group("with files").add_argument
    add("--kind", choices=FILE_KINDS, help="default: from each file's name and text")
    add("--platform", choices=PLATFORMS, help="default: this machine's")
    add = parser.add_argument_group("without files, as in Codex").add_argument
    for short, long, value in _CODEX_FLAGS:
        add(short, long, action="append", default=[], metavar=value)


def codex_flags(args: argparse.Namespace, codes: Collection[str], terminal: Terminal) -> list[str]:
    """Return the flags for Codex. Raises `CommandError` if the options do not go together."""
    flags = [f"{long}={value}" for _, long, _ in _CODEX_FLAGS for value in vars(args)[long[2:]]]
    if args.codex_args:
        raise terminal.error("usage.check-flags")
    has_flags_with_files = args.files and flags
    has_file_options_alone = not args.files and (args.kind or args.platform)
    if has_flags_with_files or has_file_options_alone:
        raise terminal.error("usage.files-or-flags")
    if unknown := sorted(set(args.ignore) - set(codes)):
        raise terminal.error("usage.unknown-code", code=unknown[0])
    return flags


def read_files(
    machine: Machine,
    names: Collection[str],
    kind: str | None,
    terminal: Terminal,
    may_be_empty: bool = False,
) -> tuple[list[GivenFile], list[Reason]]:
    """Return the files, and why any could not be read. A folder stands for its Codex files."""
    expanded = {name: _expanded(name) for name in names}
    for name, found in expanded.items():
        if not (found or may_be_empty):
            raise terminal.error("usage.no-files", folder=name)
    files, failures = [], []
    for name in dict.fromkeys(each for found in expanded.values() for each in found):
        try:
            path = machine.path(name, machine.cwd)
            file = given_file(machine, name, path, machine.disk.read(path), kind)
            files.append(file._replace(is_named=name in names, is_link=machine.disk.is_link(path)))
        except NoVerdictError as error:
            place = error.reason.location or Location("")
            failures.append(error.reason._replace(location=place._replace(file=name)))
    return files, failures


def _expanded(name: str) -> list[str]:
    folder = Path(name)
    if not folder.is_dir():
        return [name]
    below = [path.relative_to(folder).as_posix() for path in _walk(folder)]
    return sorted(str(folder / each) for each in codex_files(folder, below))


def codex_files(folder: Path, below: list[str]) -> list[str]:
    """Return Codex's files among the paths from a folder, which may be Codex's own."""
    every = [name for name in below if re.fullmatch(rf"((.*/)?\.?codex/)?{_OWN_FILES}", name)]
    # Beside a `.codex` folder, a `config.toml` is some other tool's.
    inside = [name for name in every if "codex/" in name]
    is_a_project = inside or (folder / ".git").exists()
    return inside if is_a_project and not folder.resolve().name.endswith("codex") else every


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS]
        yield from (Path(folder, name) for name in names)
        # A linked `.codex` is what Codex loads, though no other link is followed.
        linked = Path(folder, ".codex")
        if linked.is_symlink():
            yield from (*linked.glob("*"), *linked.glob("rules/*"))
