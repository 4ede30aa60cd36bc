"""Ask about a file that is not there as if it were."""

from codex_guide.model.disk import Disk, Kind
from codex_guide.model.paths import is_within


class DiskWithFile:
    """The sandbox hides only what exists, so a denied file that is absent would seem readable."""

    def __init__(self, disk: Disk, path: str) -> None:
        self._disk = disk
        self._path = disk.real(path)

    def kind(self, path: str) -> Kind | None:
        kind, real = self._disk.kind(path), self._disk.real(path)
        if kind or not is_within(self._path, real):
            return kind
        return "file" if real == self._path else "folder"

    def read(self, path: str) -> str:
        return self._disk.read(path) if self._disk.kind(path) else ""

    def is_link(self, path: str) -> bool:
        return self._disk.is_link(path)

    def real(self, path: str) -> str:
        return self._disk.real(path)

    def names(self, folder: str) -> list[str]:
        return self._disk.names(folder)
