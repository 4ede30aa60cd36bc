"""Folders that are made once, and used only while they are whole."""

import json
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_CHECKSUMS = "checksums.json"
# Younger folders may belong to a build that is still running.
_STALE_SECONDS = 24 * 60 * 60


def cached_folder(cache: Path, kind: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` writes. An interrupted or damaged one is made again."""
    folder = cache / f"{kind}-{key}"
    if _is_whole(folder):
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{kind}-draft-", dir=cache) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        fill(draft)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)), encoding="utf-8")
        # Another build may finish the same folder at any moment; either copy will do.
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            try:
                draft.rename(folder)
            except OSError:
                if not _is_whole(folder):
                    raise
    _remove_stale(cache, kind, folder)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    files = (path for path in folder.iterdir() if path.name != _CHECKSUMS)
    return {path.name: zlib.crc32(path.read_bytes()) for path in files}


def _remove_stale(cache: Path, kind: str, kept: Path) -> None:
    for folder in cache.glob(f"{kind}-*"):
        with suppress(OSError):
            if folder != kept and time.time() - folder.stat().st_mtime > _STALE_SECONDS:
                shutil.rmtree(folder)
