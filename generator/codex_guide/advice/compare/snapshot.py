"""A repository's files at one revision, or in its working tree. Paths start at its top."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping

from codex_guide.model.limits import MAX_LINK_HOPS

# On macOS and Windows, a folder named `.Codex` is loaded too.
_CODEX_FOLDER = re.compile(r"(?i)(.*?/)??\.codex(?=/|$)")


class Snapshot:
    def __init__(
        self,
        files: Collection[str],
        links: Mapping[str, str],
        read: Callable[[str], bytes],
        is_executable: Callable[[str], bool],
    ) -> None:
        """A submodule is among the `files`, and `read` gives its commit."""
        self._files, self.links, self._read = files, links, read
        self.is_executable = is_executable
        self.paths = sorted([*files, *links])

    def codex_folders(self) -> set[str]:
        return {found[0] for path in self.paths if (found := _CODEX_FOLDER.match(path))}

    def real(self, path: str) -> str:
        """Follow the links in a path. A result outside the repository starts with `/` or `..`."""
        done: list[str] = []
        rest, hops = path.split("/")[::-1], 0
        while rest and hops < MAX_LINK_HOPS:
            name = rest.pop()
            if name == ".." and done and done[-1] != "..":
                done.pop()
            elif (target := self.links.get("/".join([*done, name]))) is not None:
                if target.startswith("/"):
                    return posixpath.join(target, *reversed(rest))
                rest += target.split("/")[::-1]
                hops += 1
            elif name not in ("", "."):
                done.append(name)
        return "/".join([*done, *reversed(rest)])

    def has_file(self, path: str) -> bool:
        return self.real(path) in self._files

    def content(self, path: str) -> bytes | None:
        """Return a file's bytes with LF line ends. For a path in a submodule, return its commit."""
        real = self.real(path)
        while real and real not in self._files:
            real = real.rpartition("/")[0]
        return self._read(real).replace(b"\r\n", b"\n") if real else None

    def below(self, folder: str) -> list[str]:
        """Return the files and links below a folder, without following any link."""
        if not folder:
            return self.paths
        # `0` is the character after `/`.
        start, end = (bisect_left(self.paths, folder + each) for each in "/0")
        return self.paths[start:end]

    def files_in(self, folder: str) -> list[str]:
        """Return all that is found below a folder, also through links, by its path through them."""
        found = list(self._walk(folder, set()))
        is_absent = found == [folder] and not (folder in self.links or folder in self._files)
        return [] if is_absent else found

    def _walk(self, path: str, seen: set[str]) -> Iterator[str]:
        real = self.real(path)
        start = f"{real}/" if real else ""
        below = self.below(real)
        if real in seen or not below:
            yield path
            return
        seen.add(real)
        for each in below:
            yield from self._walk(f"{path}/{each.removeprefix(start)}", seen)
