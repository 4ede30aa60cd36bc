"""Replace a reader's files without a moment in which one is lost, half written or less private."""

import os
import shutil
import signal
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from codex_guide.cli import CommandError
from codex_guide.cli.terminal import Terminal

_DRAFT_PREFIX = ".codex-guide-draft-"


class Replacement(NamedTuple):
    path: Path
    # Empty for a file that is absent.
    old: bytes
    new: bytes


def save_all(
    replacements: Sequence[Replacement], folders: Sequence[Path], backups: Path, terminal: Terminal
) -> dict[Path, Path]:
    """Make the folders and replace every file, or else none. Return each old file's backup."""
    for each in replacements:
        _require_unchanged(each, terminal)
        if each.path.exists() and not each.path.stat().st_mode & stat.S_IWUSR:
            raise terminal.error("needs.read-only", file=each.path)
    kept: dict[Path, Path] = {}
    with _stopping_cleanly(), ExitStack() as drafts, ExitStack() as undo:
        ready = []
        for each in replacements:
            with _naming_failure(each.path, kept, terminal):
                ready.append(drafts.enter_context(_draft(each.path, each.new)))
        for folder in folders:
            with _naming_failure(folder, kept, terminal):
                folder.mkdir(parents=True, exist_ok=True)
        for each in (each for each in replacements if each.path.exists()):
            with _naming_failure(backups, kept, terminal):
                kept[each.path] = _back_up(each, backups)
        for each, draft in zip(replacements, ready, strict=True):
            with _naming_failure(each.path, kept, terminal):
                _require_unchanged(each, terminal)
                _put_in_place(draft, each)
            undo.callback(_restore, each, existed=each.path in kept)
        undo.pop_all()
    for each in replacements:
        # A run that was killed outright has left its draft.
        for stale in each.path.resolve().parent.glob(f"{_DRAFT_PREFIX}*"):
            shutil.rmtree(stale, ignore_errors=True)
    return kept


def _require_unchanged(replacement: Replacement, terminal: Terminal) -> None:
    path = replacement.path
    if (path.read_bytes() if path.exists() else b"") != replacement.old:
        raise terminal.error("needs.changed-meanwhile", file=path)


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Take a request to stop as Ctrl-C, so that the drafts are removed."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


@contextmanager
def _naming_failure(path: Path, kept: dict[Path, Path], terminal: Terminal) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        lines = [terminal.error("needs.not-saved", file=path, cause=error.strerror)]
        lines += (terminal.error("needs.backup", file=f, backup=b) for f, b in kept.items())
        raise CommandError(" ".join(map(str, lines))) from None


def _hide_from_git(folder: Path) -> None:
    """Make Git ignore the folder: a config holds tokens, and dotfiles may be a repository."""
    (folder / ".gitignore").write_text("*\n")


def _write_privately(path: Path, data: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _draft(original: Path, data: bytes) -> Iterator[Path]:
    """Yield a new file on the disk of the original, and with its owner and mode."""
    # A link, as into a repository of dotfiles, stays a link.
    beside = original.resolve().parent
    beside.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside, prefix=_DRAFT_PREFIX) as name:
        _hide_from_git(Path(name))
        draft = Path(name, "draft")
        _write_privately(draft, data)
        if original.exists():
            _copy_access(original, draft)
        yield draft


def _copy_access(original: Path, copy: Path) -> None:
    old, new = original.stat(), copy.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(copy, old.st_uid, old.st_gid)
    copy.chmod(stat.S_IMODE(old.st_mode))


def _back_up(replacement: Replacement, folder: Path) -> Path:
    """Save the old content under a name that no earlier backup has, and return its path."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    _hide_from_git(folder)
    endings = (f".bak.{number}" if number else ".bak" for number in count())
    names = (folder / (replacement.path.name + ending) for ending in endings)
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        _write_privately(backup, replacement.old)
    except BaseException:
        backup.unlink(missing_ok=True)
        raise
    return backup


def _put_in_place(draft: Path, replacement: Replacement) -> None:
    path = replacement.path.resolve()
    if not (path.exists() and path.stat().st_nlink > 1):
        draft.replace(path)
        return
    # Renaming would part a hard link from its other names.
    try:
        _overwrite(path, replacement.new)
    except BaseException:
        _overwrite(path, replacement.old)
        raise


def _overwrite(path: Path, data: bytes) -> None:
    """Write in place without emptying the file, so its old text fits again on a full disk."""
    with path.open("r+b") as stream:
        stream.write(data)
        stream.truncate()


def _restore(replacement: Replacement, existed: bool) -> None:
    if existed:
        _overwrite(replacement.path, replacement.old)
    else:
        replacement.path.resolve().unlink()
