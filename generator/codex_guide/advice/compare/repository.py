"""What a change to a repository newly allows, in any of its `.codex` folders, on any platform.

Codex is started in each folder that holds one, as a trusted project of a user with no settings.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codex_guide.advice.audit.audit import in_order
from codex_guide.advice.audit.ways import step, unexamined, way
from codex_guide.advice.compare.code_changes import changed_code
from codex_guide.advice.compare.comparison import Comparison, Opening, compare
from codex_guide.advice.compare.need_changes import changed_needs
from codex_guide.advice.compare.snapshot import Snapshot
from codex_guide.advice.finding import Finding
from codex_guide.model.release.schema import PROTECTED_NAMES
from codex_guide.model.scenario import PLATFORMS, Setup
from codex_guide.model.verdict import Location, NoVerdictError, UnknownError
from codex_guide.workspace.examples import VARIABLES
from codex_guide.workspace.sources import shared
from codex_guide.workspace.workspace import Workspace

# No setting names this folder by chance, so none can seem to lie inside the workspace.
_PROJECT = "~/the-repository"
# These two patterns match paths from a `.codex` folder.
_SETTINGS = re.compile(r"(?i)config\.toml|hooks\.json|rules/[^/]+\.rules")
_COMPARED_OR_INERT = re.compile(
    r"(config|needs|requirements|managed_config)\.toml|hooks\.json|rules/.+"
    r"|.*\.(md|example|sample|gitignore|gitkeep)"
)


class _Side(NamedTuple):
    """What Codex finds when it starts in one folder of a snapshot."""

    snapshot: Snapshot
    folder: str
    # The text of each file of settings, by the path that Codex opens.
    settings: dict[str, str]
    # Where each link leads that Codex or a setting may name.
    links: dict[str, str]

    def workspace(self, platform: str) -> Workspace:
        real = self.snapshot.real
        files = {f"./{real(path)}": text for path, text in self.settings.items()}
        links = {f"./{path}": posixpath.join(_PROJECT, to) for path, to in self.links.items()}
        setup = Setup(files, cwd=f"./{self.folder}", links=links, env=VARIABLES, platform=platform)
        return shared(setup, _PROJECT)


def compare_repository(old: Snapshot, new: Snapshot, named: Sequence[str] = ("",)) -> Comparison:
    """Compare the `.codex` folders at or below the `named` paths. The top is the empty path."""
    every = sorted(old.codex_folders() | new.codex_folders(), key=lambda p: (p.count("/"), p))
    report = _Report()
    for codex_folder in every:
        if any(_is_below(codex_folder, path) or _is_below(path, codex_folder) for path in named):
            folder = posixpath.dirname(codex_folder)
            loaded = [each for each in every if _is_below(folder, posixpath.dirname(each))]
            try:
                before, after = (_side(each, folder, loaded) for each in (old, new))
                _compare_in_folder(before, after, codex_folder, report)
            except NoVerdictError as error:
                report.add([], [unexamined(error.reason)], Location(f"{codex_folder}/config.toml"))
            report.add([], list(_other_files(old, new, codex_folder)), Location(codex_folder))
    return Comparison(report.openings, in_order(report.ways), [])


def _is_below(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def settings_in(snapshot: Snapshot, codex_folder: str) -> list[str]:
    """Return the files that Codex may open in one `.codex` folder."""
    return [
        path
        for path in snapshot.files_in(codex_folder)
        if _SETTINGS.fullmatch(path.removeprefix(f"{codex_folder}/")) and snapshot.has_file(path)
    ]


def _side(snapshot: Snapshot, folder: str, codex_folders: list[str]) -> _Side:
    paths = [path for each in codex_folders for path in settings_in(snapshot, each)]
    settings = {path: text_of(snapshot, path) for path in paths}
    words = "\n".join([*PROTECTED_NAMES, *paths, *settings.values()]).lower()
    # Only links that a setting may name are kept. With an escape, a setting may name any.
    has_escape = re.search(r"\\[ux]", words)
    named = (p for p in snapshot.links if has_escape or posixpath.basename(p).lower() in words)
    return _Side(snapshot, folder, settings, {path: snapshot.real(path) for path in named})


def text_of(snapshot: Snapshot, path: str) -> str:
    """Return a file's text, or "" if it is absent. Raises `UnknownError` if it is not UTF-8."""
    try:
        return (snapshot.content(path) or b"").decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnknownError("disk.not-utf8", Location(path, line)) from None


class _Report:
    """Tells each line once, though it counts in several folders and on several platforms."""

    def __init__(self) -> None:
        self.openings: list[Opening] = []
        self.ways: list[Finding] = []

    def add(self, openings: list[Opening], ways: list[Finding], otherwise: Location) -> None:
        """Add what is new. `otherwise` is the place of what has no line, such as a lost setting."""
        lines = {each.location for each in self.openings}
        told = {(each.code, each.subject, each.location) for each in self.ways}
        for opening in openings:
            opening = opening._replace(location=opening.location or otherwise)
            if opening.location not in lines:
                self.openings.append(opening)
        for found in ways:
            found = found._replace(location=found.location or otherwise)
            is_shown = found.code == "not-checked" and found.location in lines
            if not is_shown and (found.code, found.subject, found.location) not in told:
                self.ways.append(found)


def _compare_in_folder(old: _Side, new: _Side, codex_folder: str, report: _Report) -> None:
    paths = {**new.settings, **old.settings}
    changed = [path for path in paths if old.settings.get(path) != new.settings.get(path)]
    has_changed = bool(changed) or old.links != new.links
    otherwise = Location([*changed, *paths, codex_folder][0])
    workspaces = {name: new.workspace(name) for name in PLATFORMS}
    startups = {name: workspace.start() for name, workspace in workspaces.items()}
    loads_somewhere = any(startup.policy for startup in startups.values())
    for platform, startup in startups.items():
        # Where Codex does not start, it is allowed nothing.
        is_stopped = startup.stop and startup.stop.outcome == "invalid" and loads_somewhere
        if has_changed and not is_stopped:
            found = compare(old.workspace(platform).start(), startup)
            report.add(*_placed(found, workspaces[platform]), otherwise)
        if startup.policy:
            code = changed_code(old.snapshot, new.snapshot, startup.policy, new.folder)
            report.add([], list(code), otherwise)
    needs = f"{codex_folder}/needs.toml"
    old_text, new_text = (text_of(side.snapshot, needs) for side in (old, new))
    report.add([], list(changed_needs(old_text, new_text, needs, workspaces)), Location(needs))


def _placed(found: Comparison, workspace: Workspace) -> tuple[list[Opening], list[Finding]]:
    """Name the files from the top of the repository, and any platform other than Linux."""
    platform = "" if workspace.machine.platform == "linux" else workspace.machine.platform
    only_there = (step(f"on.{platform}"),) if platform else ()
    openings, ways, *_ = found.placed(workspace.located)
    return (
        [each._replace(platform=platform) for each in openings],
        [each._replace(steps=(*each.steps, *only_there)) for each in ways],
    )


def _other_files(old: Snapshot, new: Snapshot, codex_folder: str) -> Iterator[Finding]:
    """Report changes to the folder's files that the model does not read, such as agents' roles."""
    present = set(new.files_in(codex_folder))
    for path in sorted(present.union(old.files_in(codex_folder))):
        name = path.removeprefix(f"{codex_folder}/")
        is_known = _COMPARED_OR_INERT.fullmatch(name) and codex_folder.endswith(".codex")
        content = new.content(path)
        if path not in present:
            is_told = is_known or _went_with_its_setting(old, new, codex_folder, path)
            if not (is_told or path == codex_folder):
                yield way("not-checked", step("file-changed", Location(path)))
        elif content is None:
            holds_settings = path == codex_folder or name == "rules" or _SETTINGS.fullmatch(name)
            if holds_settings or old.real(path) != new.real(path):
                yield way("not-checked", step("leads-out", Location(path)))
        elif not (is_known and new.has_file(path)) and content != old.content(path):
            yield way("not-checked", step("file-changed", Location(path)))


def _went_with_its_setting(old: Snapshot, new: Snapshot, codex_folder: str, path: str) -> bool:
    """Return whether only the old settings name a file, as when a hook goes with its script."""
    name = posixpath.basename(path).encode()
    was_named, is_named = (
        any(name in (side.content(each) or b"") for each in settings_in(side, codex_folder))
        for side in (old, new)
    )
    return was_named and not is_named
