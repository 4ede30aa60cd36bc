"""Two disks made of others: one with files laid over or under it, and one with folders moved."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from codex_guide.model.host.disk import Disk, Kind, MemoryDisk
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child, is_within


def assuming(machine: Machine, files: Iterable[str] = (), folders: Iterable[str] = ()) -> Machine:
    """Return the machine with these paths wherever it has none. `files` may give each its text.

    The sandbox hides only what exists, so a denied file that is absent would seem readable.
    """
    real = machine.disk.real
    texts = files if isinstance(files, Mapping) else dict.fromkeys(files, "assumed\n")
    assumed = MemoryDisk({real(path): texts[path] for path in texts}, map(real, folders), {})
    return machine._replace(disk=OverlayDisk(machine.disk, assumed, is_on_top=False))


def with_texts(machine: Machine, texts: Mapping[str, str | None]) -> Machine:
    """Return the machine with these texts in place of its own. None takes a file away."""
    real = machine.disk.real
    written = MemoryDisk({real(p): text for p, text in texts.items() if text is not None}, (), {})
    removed = {path for path, text in texts.items() if text is None}
    return machine._replace(disk=OverlayDisk(machine.disk, written, True, removed))


class OverlayDisk:
    """A disk, and more files that win over its own or only fill its gaps. They hold no link."""

    def __init__(
        self, base: Disk, added: Disk, is_on_top: bool, removed: Collection[str] = ()
    ) -> None:
        self._base, self._added, self._is_on_top, self._removed = base, added, is_on_top, removed
        self.is_link, self.real, self.links_below = base.is_link, base.real, base.links_below
        self.kind = cache(self._kind)

    def _kind(self, path: str) -> Kind | None:
        if path in self._removed:
            return None
        if self._is_on_top:
            return self._added.kind(self.real(path)) or self._base.kind(path)
        return self._base.kind(path) or self._added.kind(self.real(path))

    def read(self, path: str) -> str:
        is_added = self._added.kind(self.real(path)) == "file"
        if is_added and (self._is_on_top or not self._base.kind(path)):
            return self._added.read(self.real(path))
        return self._base.read(path)

    def names(self, folder: str) -> list[str]:
        names = {*self._base.names(folder), *self._added.names(self.real(folder))}
        return sorted(name for name in names if child(folder, name) not in self._removed)

    def subfolders(self, folder: str) -> list[str]:
        return list({*self._base.subfolders(folder), *self._added.subfolders(self.real(folder))})

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        added = self._added.files_below(self.real(folder), depth)
        return self._base.files_below(folder, depth) + added


class MappedDisk:
    """A disk on which some folders are those of another disk. Links there are not resolved."""

    def __init__(
        self, own: Disk, other: Disk, folders: Mapping[str, str | None], ignores_case: bool
    ) -> None:
        """The first of `folders` that holds a path gives its place. None keeps it on `own`."""
        self._own, self._other, self._folders = own, other, folders
        # The model keeps Windows' paths in lower case, and the other disk may be Linux's.
        self._fold = str.lower if ignores_case else str
        self.real, self.links_below = own.real, own.links_below

    def _find(self, path: str) -> tuple[Disk, str]:
        start = next((folder for folder in self._folders if is_within(path, folder)), "")
        place = self._folders.get(start)
        is_above_another = path != start and any(is_within(each, path) for each in self._folders)
        if place is None or (is_above_another and self._own.kind(path)):
            return self._own, path
        for name in filter(None, path.removeprefix(start).split("/")):
            place = child(place, self._as_spelt(name, place))
        return self._other, place

    def _as_spelt(self, name: str, folder: str) -> str:
        if self._fold is str or self._other.kind(child(folder, name)):
            return name
        return {self._fold(each): each for each in self._other.names(folder)}.get(name, name)

    def kind(self, path: str) -> Kind | None:
        disk, place = self._find(path)
        return disk.kind(place)

    def is_link(self, path: str) -> bool:
        disk, place = self._find(path)
        return disk.is_link(place)

    def read(self, path: str) -> str:
        disk, place = self._find(path)
        return disk.read(place)

    def names(self, folder: str) -> list[str]:
        disk, place = self._find(folder)
        return [self._fold(name) for name in disk.names(place)]

    def subfolders(self, folder: str) -> list[str]:
        disk, place = self._find(folder)
        return [self._fold(name) for name in disk.subfolders(place)]

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        disk, place = self._find(folder)
        return tuple(map(self._fold, disk.files_below(place, depth)))
