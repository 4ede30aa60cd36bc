"""The options that `test` and `suggest` share, and the needs and the machine that they name."""

import argparse
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from codex_guide.advice.actions import blind_spots
from codex_guide.advice.needs.judge import NeedResult, PlatformNeeds
from codex_guide.advice.needs.need import NeedsError
from codex_guide.advice.needs.needs_file import NEEDS_FILE, NeedsFile, read_needs_file
from codex_guide.advice.needs.recipes import from_the_top, recipe_needs
from codex_guide.cli import CommandError
from codex_guide.cli.machine.real_disk import PLATFORM, real_machine
from codex_guide.cli.machine.utf8 import typed_text
from codex_guide.cli.options.release import add_release_argument
from codex_guide.cli.terminal import Terminal, add_output_arguments
from codex_guide.model.config.trust import marked_root
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, is_within, parent
from codex_guide.model.message import Message, message, reason_message
from codex_guide.model.scenario import PLATFORMS
from codex_guide.model.verdict import Location, NoVerdictError
from codex_guide.report.plain import visible
from codex_guide.report.wording import PLATFORM_NAMES
from codex_guide.workspace.sources import checkout, moved_to
from codex_guide.workspace.workspace import Workspace


class Asked(NamedTuple):
    # One for each platform. This machine's comes first, if it is among them.
    parts: list[PlatformNeeds]
    # The real machine, in the project's folder.
    here: Machine
    # What is assumed.
    notes: list[Message]
    # What was given with `--recipe`, with paths from the top of the project.
    recipes: list[str]
    # The needs file that was found, and what was taken from it.
    path: str | None
    file: NeedsFile

    @property
    def workspace(self) -> Workspace:
        return self.parts[0].workspace

    def real_path(self, path: str) -> Path:
        """Return where a workspace's path really is. `--repo` puts the project elsewhere."""
        project = self.workspace.machine.project
        if self.workspace.is_shared and is_within(path, project):
            path = self.here.project + path.removeprefix(project)
        return Path(self.here.show(path))

    def shown(self, path: str) -> str:
        """Return a path as the reader sees it: the real one, or as on the other platform."""
        machine = self.workspace.machine
        is_real = self.workspace.is_shared or machine.platform == self.here.platform
        return str(self.real_path(path)) if is_real else machine.show(path)

    def scope(self, results: Sequence[NeedResult]) -> list[Message]:
        """Return what the answers assume, and what they leave out."""
        startup = results[0].startup if results else self.workspace.start()
        machine = startup.machine
        skipped = startup.policy.stack.skipped_folders if startup.policy else []
        unread = (f for f in skipped if {"config.toml", "rules"} & set(machine.disk.names(f)))
        untrusted = (message("needs.untrusted", folder=machine.show(parent(f))) for f in unread)
        startups = {each.startup.machine.platform: each.startup for each in results}.values()
        spots = {spot.key: spot for each in (startup, *startups) for spot in blind_spots(each)}
        return [*self.notes, *untrusted, *spots.values()]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    add = parser.add_argument
    add("needs", nargs="?", metavar="NEEDS", help=f"default: the nearest {NEEDS_FILE}")
    about = "add the needs of one of the guide's recipes; repeat as needed"
    add("--recipe", action="append", default=[], metavar="NAME[=VALUE]", help=about)
    add("--repo", action="store_true", help="only the repository's files, as in CI")
    about = "repeat as needed; default: those of the needs file, or else this machine's"
    add("--platform", action="append", default=[], choices=PLATFORMS, help=about)
    add("--verbose", action="store_true", help="leave nothing out")
    add("-p", "--profile", metavar="NAME", help="as in Codex")
    add_output_arguments(parser)
    add_release_argument(parser)


def terminal_for(args: argparse.Namespace) -> Terminal:
    machine = real_machine()
    return Terminal(args.lang, machine.show(machine.home))


@contextmanager
def reporting_mistakes(terminal: Terminal) -> Iterator[None]:
    try:
        yield
    except NeedsError as error:
        raise _mistake(terminal, error.cause._replace(location=error.location)) from None
    except NoVerdictError as error:
        raise _mistake(terminal, reason_message(error.reason)) from None


def _mistake(terminal: Terminal, cause: Message) -> CommandError:
    place = f"{terminal.t.shorten(str(cause.location))}: " if cause.location else ""
    return CommandError(visible(place + terminal.t.message(cause).backticked))


def asked(
    args: argparse.Namespace,
    terminal: Terminal,
    needs_trust: bool = False,
    may_be_empty: bool = False,
) -> Asked:
    """Return the needs and the workspaces that the options name.

    With `needs_trust`, the file of an untrusted project counts only if the reader names it.
    """
    machine = real_machine()
    if args.repo and args.profile:
        raise terminal.error("usage.repo-profile")
    path = machine.path(args.needs, machine.cwd) if args.needs else _nearest_file(machine)
    must_have_a_file = not (args.recipe or may_be_empty)
    if path is None and must_have_a_file:
        raise terminal.error("usage.no-needs", file=NEEDS_FILE)
    project = _project(machine, path)
    here = machine._replace(cwd=project, project=project)
    subfolder = Path(os.path.relpath(machine.show(machine.cwd), machine.show(project))).as_posix()
    recipes = [from_the_top(typed_text(choice), subfolder) for choice in args.recipe]
    file, notes = NeedsFile(), []
    if path and needs_trust and not args.needs and not _is_trusted(parent(path), here, args):
        shown = os.path.relpath(machine.show(path))
        if must_have_a_file:
            raise terminal.error("needs.untrusted-file", file=shown)
        notes.append(message("needs.untrusted-file", file=shown))
    elif path:
        file = read_needs_file(machine.disk.read(path), args.needs or machine.show(path))
    listed = dict.fromkeys(args.platform or file.platforms or [PLATFORM])
    # A project's file speaks of that project alone, whoever's config meets it.
    is_projects = args.repo or not (path and is_within(path, machine.codex_home))
    parts = []
    for platform in sorted(listed, key=lambda name: name != PLATFORM):
        needs = file.needs_on(platform, is_projects) + recipe_needs(recipes, platform, args.repo)
        workspace, assumed = _workspace(here, platform, args)
        parts.append(PlatformNeeds(needs, workspace))
        notes += assumed
    if not (may_be_empty or any(part.needs for part in parts)):
        names = ", ".join(PLATFORM_NAMES[platform] for platform in listed)
        raise terminal.error("usage.no-needs-here", platform=names)
    return Asked(parts, here, notes, recipes, path, file)


def _is_trusted(codex_folder: str, here: Machine, args: argparse.Namespace) -> bool:
    """Return whether Codex loads this folder."""
    # If Codex does not start, this passes: nothing is suggested then, and the reader is told why.
    policy = Workspace(here, _flags(args)).start().policy
    return policy is None or codex_folder in (here.codex_home, *policy.stack.project_folders)


def _nearest_file(machine: Machine) -> str | None:
    """Return the nearest needs file, from the working folder up to the top of the repository."""
    top = marked_root(machine, (".git",)) or machine.cwd
    paths = (child(f, NEEDS_FILE) for f in ancestors(machine.cwd) if is_within(f, top))
    return next((path for path in paths if machine.disk.kind(path)), None)


def _project(machine: Machine, needs_file: str | None) -> str:
    """Return the project's folder, so that the answers are the same from any subfolder."""
    folder = parent(needs_file) if needs_file else ""
    if folder.endswith("/.codex") and parent(folder) != machine.home:
        return machine.disk.real(parent(folder))
    return machine.cwd if needs_file else marked_root(machine, (".git",)) or machine.cwd


def _workspace(
    here: Machine, platform: str, args: argparse.Namespace
) -> tuple[Workspace, list[Message]]:
    name = PLATFORM_NAMES[platform]
    if args.repo:
        workspace = checkout(platform, here)
        project = workspace.machine.show(workspace.machine.project)
        notes = [message("needs.repo", platform=name, project=project)]
        if platform == "windows":
            notes.append(message("needs.repo.windows"))
        return workspace, notes
    if args.profile and not here.disk.kind(child(here.codex_home, f"{args.profile}.config.toml")):
        raise NeedsError(Location("--profile"), message("step.no-profile"))
    workspace = Workspace(here, _flags(args))
    if platform == here.platform:
        return workspace, []
    # That platform's own folders, such as its caches, are not on this disk.
    moved = moved_to(platform, workspace)
    return moved._replace(machine=moved.machine._replace(is_seen=False)), [
        message("scope.moved", platform=name)
    ]


def _flags(args: argparse.Namespace) -> tuple[str, ...]:
    return ("--profile", args.profile) if args.profile else ()
