"""Folders that are made once, and used only while they are whole."""

import json
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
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
        checksums = {path.name: _checksum(path) for path in draft.iterdir()}
        (draft / _CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")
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
        expected = json.loads((folder / _CHECKSUMS).read_bytes())
        files = [path for path in folder.iterdir() if path.name != _CHECKSUMS]
        return bool(files) and expected == {path.name: _checksum(path) for path in files}
    except (OSError, ValueError):
        return False


def _checksum(path: Path) -> int:
    status = path.stat()
    return _checksum_of_version(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=64)
def _checksum_of_version(path: Path, *version: int) -> int:
    """`mkdocs serve` asks at every reload, and the runtime is 11 MB."""
    return zlib.crc32(path.read_bytes())


def _remove_stale(cache: Path, kind: str, kept: Path) -> None:
    for folder in cache.glob(f"{kind}-*"):
        with suppress(OSError):
            if folder != kept and time.time() - folder.stat().st_mtime > _STALE_SECONDS:
                shutil.rmtree(folder)
