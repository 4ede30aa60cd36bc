"""Replace a reader's files without a moment in which one is lost, half written or less private."""

import os
import stat
import tempfile
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from codex_guide.cli.terminal import Terminal


def save_all(
    texts: Mapping[Path, tuple[str, str]], folders: Sequence[Path], terminal: Terminal
) -> dict[Path, Path | None]:
    """`texts` has each file's old and new text. Returns each one's backup, if it existed.

    All is prepared first, so that a full disk or a locked folder leaves every file as it was.
    """
    for path, (old, _) in texts.items():
        if (path.read_bytes() if path.exists() else b"") != old.encode():
            raise terminal.error("needs.changed-meanwhile", file=path)
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise terminal.error("needs.read-only", file=path)
    drafts: dict[Path, Path] = {}
    try:
        for path, (_, new) in texts.items():
            # A link, as into a repository of dotfiles, stays a link.
            drafts[path] = _draft(path.resolve().parent, new.encode(), path)
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        backups = {path: _back_up(path) if path.exists() else None for path in texts}
        for path, draft in drafts.items():
            _put_in_place(draft, path.resolve())
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return backups


def _draft(folder: Path, data: bytes, original: Path | None) -> Path:
    """A new file that only its owner can open until it is whole, and then as the original."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=".codex-guide-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        if original and original.exists():
            _copy_access(original, draft)
    except BaseException:
        draft.unlink()
        raise
    return draft


def _copy_access(original: Path, copy: Path) -> None:
    old, new = original.stat(), copy.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(copy, old.st_uid, old.st_gid)
    copy.chmod(stat.S_IMODE(old.st_mode))


def _back_up(path: Path) -> Path:
    """Beside the link, if it is one, and not among dotfiles. None is overwritten."""
    names = (f"{path.name}.bak{f'.{number}' if number else ''}" for number in count())
    backup = next(path.with_name(n) for n in names if not os.path.lexists(path.with_name(n)))
    # A linked file may owe its privacy to its own folder, so its copy stays the owner's alone.
    like = None if path.is_symlink() else path
    return _draft(path.parent, path.read_bytes(), like).replace(backup)


def _put_in_place(draft: Path, path: Path) -> None:
    if path.exists() and path.stat().st_nlink > 1:
        # Renaming would part it from its other names. The backup covers this one case.
        path.write_bytes(draft.read_bytes())
    else:
        draft.replace(path)
