"""Read a repository's files at a revision, and in its working tree."""

import os
import subprocess
from functools import cache
from pathlib import Path

from codex_guide.advice.compare.snapshot import Snapshot

_EXECUTABLE, _LINK, _SUBMODULE = "100755", "120000", "160000"


class GitError(Exception):
    """There is no Git, no repository or no such revision."""


def repository_top(folder: Path) -> Path:
    return Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))


def at_revision(top: Path, revision: str) -> Snapshot:
    # The pre-commit hook also runs before the first commit.
    is_unborn = revision == "HEAD" and not _git(top, "rev-list", "--max-count=1", "--all")
    rows = [] if is_unborn else _rows(_git(top, "ls-tree", "-rz", "--end-of-options", revision))
    programs = {path for (mode, _, _), path in rows if mode == _EXECUTABLE}
    objects = {path: name for (mode, _, name), path in rows if mode != _LINK}
    link_objects = {path: name for (mode, _, name), path in rows if mode == _LINK}
    commits = {path: name for (mode, _, name), path in rows if mode == _SUBMODULE}

    @cache
    def read(path: str) -> bytes:
        if path in commits:
            return commits[path].encode()
        return _git(top, "cat-file", "blob", objects[path])

    links = dict(zip(link_objects, _link_targets(top, [*link_objects.values()]), strict=True))
    return Snapshot(objects, links, read, programs.__contains__)


def working_tree(top: Path) -> Snapshot:
    """Return what `git add -A` would commit."""
    tracked = _rows(_git(top, "ls-files", "-z", "--stage"))
    commits = {path: name for (mode, name, _), path in tracked if mode == _SUBMODULE}
    listed = _git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files, links = set(commits), {}
    for path in filter(None, os.fsdecode(listed).split("\0")):
        place = top / path
        if place.is_symlink():
            links[path] = place.readlink().as_posix()
        elif place.is_file():
            files.add(path)

    @cache
    def read(path: str) -> bytes:
        return commits[path].encode() if path in commits else (top / path).read_bytes()

    return Snapshot(files, links, read, lambda path: os.access(top / path, os.X_OK))


def _rows(listing: bytes) -> list[tuple[list[str], str]]:
    """Return the fields and the path of each row. Git puts a tab between the two."""
    rows = (row.partition("\t") for row in os.fsdecode(listing).split("\0") if row)
    return [(fields.split(), path) for fields, _, path in rows]


def _link_targets(top: Path, objects: list[str]) -> list[str]:
    """Return each link's target. One Git process prints them all, each after its size."""
    output, start, targets = _git(top, "cat-file", "--batch", lines=objects), 0, []
    for _ in objects:
        text_start = output.index(b"\n", start) + 1
        size = output[start:text_start].split()[-1]
        if not size.isdigit():
            raise GitError
        start = text_start + int(size) + 1
        targets.append(os.fsdecode(output[text_start : start - 1]))
    return targets


def _git(folder: Path, *words: str, lines: list[str] | None = None) -> bytes:
    """Run Git and return its output."""
    # Git must start no program that the repository names, and a partial clone must not fetch.
    command = ["git", "-c", "core.fsmonitor=", *words]
    env = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    given = "".join(f"{line}\n" for line in lines or ()).encode()
    try:
        return subprocess.run(
            command, cwd=folder, input=given, capture_output=True, check=True, env=env
        ).stdout
    except (subprocess.CalledProcessError, FileNotFoundError):
        raise GitError from None
