"""What the model asks of a disk, and a disk made of a scenario's files."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Literal, Protocol

from codex_guide.model.host.paths import ancestors, child, parent
from codex_guide.model.limits import MAX_LINK_HOPS
from codex_guide.model.verdict import UnknownError

Kind = Literal["file", "folder"]


class Disk(Hashable, Protocol):
    """Paths are in the model's form (see `paths`). All but `is_link` follow links."""

    def kind(self, path: str) -> Kind | None: ...

    def is_link(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """Resolve the links in a path, which need not exist."""

    def read(self, path: str) -> str:
        """Return the text of a file, with its byte-order mark and line ends.

        May raise NoVerdictError.
        """

    def names(self, folder: str) -> list[str]: ...

    def subfolders(self, folder: str) -> list[str]:
        """Return the names of the folders in a folder, without links."""

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        """Return the files below a folder, as paths from it, without links.

        May raise NoVerdictError.
        """

    def links_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        """Return the links that `files_below` passes over."""


class MemoryDisk:
    def __init__(
        self, texts: Mapping[str, str], folders: Iterable[str], links: Mapping[str, str]
    ) -> None:
        self._links = links
        self._texts = {self.real(path): text for path, text in texts.items()}
        self._folders = {"/"}
        for folder in (*map(self.real, folders), *map(parent, (*self._texts, *links))):
            while folder and folder not in self._folders:
                self._folders.add(folder)
                folder = folder.rpartition("/")[0]

    def kind(self, path: str) -> Kind | None:
        path = self.real(path)
        if path in self._folders:
            return "folder"
        return "file" if path in self._texts else None

    def is_link(self, path: str) -> bool:
        return child(self.real(parent(path)), path.rpartition("/")[2]) in self._links

    def real(self, path: str) -> str:
        if not self._links:
            return path
        resolved = path
        for _ in range(MAX_LINK_HOPS):
            links = [entry for entry in ancestors(resolved) if entry in self._links]
            if not links:
                return resolved
            resolved = (self._links[links[-1]].rstrip("/") + resolved[len(links[-1]) :]) or "/"
        raise UnknownError("limit.link-loop", path=path)

    def read(self, path: str) -> str:
        return self._texts[self.real(path)]

    def names(self, folder: str) -> list[str]:
        return list(self._names_by_folder.get(self.real(folder), ()))

    @cached_property
    def _names_by_folder(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in {*self._folders, *self._texts, *self._links} - {"/"}:
            names.setdefault(parent(path), []).append(path.rpartition("/")[2])
        return names

    def subfolders(self, folder: str) -> list[str]:
        real = self.real(folder)
        return [name for name in self.names(real) if child(real, name) in self._folders]

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        return self._below(self._texts, folder, depth)

    def links_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        return self._below(self._links, folder, depth)

    def _below(self, paths: Iterable[str], folder: str, depth: int | None) -> tuple[str, ...]:
        start = child(self.real(folder), "")
        below = (path.removeprefix(start) for path in paths if path.startswith(start))
        return tuple(path for path in below if depth is None or path.count("/") < depth)
