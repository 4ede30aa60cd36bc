"""The reader's own machine, for the model. It only reads."""

import errno
import os
import stat
import sys
from functools import cache
from pathlib import Path

from codex_guide.model.host.disk import Kind
from codex_guide.model.host.machine import Machine, spelling_for
from codex_guide.model.host.paths import PosixSpelling, child
from codex_guide.model.limits import MAX_FILE_BYTES, MAX_SEARCHED_PATHS
from codex_guide.model.programs.places import KNOWN_VARIABLES
from codex_guide.model.verdict import Location, UnknownError

PLATFORM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
# The model needs no other variable. Of an address in one, it shows only the host.
_VARIABLES = ("CODEX_HOME", "PATH", "TEMP", "TMP", *KNOWN_VARIABLES)


class RealDisk:
    def __init__(self, spelling: PosixSpelling) -> None:
        self._spelling = spelling
        self._search_once = cache(self._search)
        # Each verdict asks about the same few paths, and a run is short.
        self.kind, self.is_link, self.real = (
            cache(self._kind),
            cache(self._is_link),
            cache(self._real),
        )

    def _failure(self, path: str, error: OSError) -> UnknownError:
        shown = self._spelling.show(path)
        if error.errno == errno.ELOOP:
            return UnknownError("limit.link-loop", Location(shown), path=shown)
        return UnknownError("disk.unreadable", Location(shown), cause=error.strerror or "")

    def _kind(self, path: str) -> Kind | None:
        try:
            # Making a `Path` would take longer than the call.
            status = os.stat(self._spelling.show(path))  # noqa: PTH116
            return "folder" if stat.S_ISDIR(status.st_mode) else "file"
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            # Taking it for absent would pass over a file that Codex obeys.
            raise self._failure(path, error) from None

    def _is_link(self, path: str) -> bool:
        # Unlike `Path.is_symlink`, this does not raise in a folder that cannot be searched.
        return os.path.islink(self._spelling.show(path))  # noqa: PTH114

    def _real(self, path: str) -> str:
        if "\0" in path:
            return path
        return self._spelling.parse(os.path.realpath(self._spelling.show(path)))

    def read(self, path: str) -> str:
        place = Location(self._spelling.show(path))
        file = Path(place.file)
        try:
            # Opening a pipe would wait for ever.
            if not stat.S_ISREG(file.stat().st_mode):
                raise UnknownError("disk.not-a-file", place)
            with file.open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise UnknownError("limit.file-size", place, limit=str(MAX_FILE_BYTES))
            return data.decode()
        except OSError as error:
            raise self._failure(path, error) from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise UnknownError("disk.not-utf8", place._replace(line=line)) from None

    def names(self, folder: str) -> list[str]:
        return [entry.name for entry in self._entries(folder)]

    def subfolders(self, folder: str) -> list[str]:
        return [each.name for each in self._entries(folder) if each.is_dir(follow_symlinks=False)]

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        files, _ = self._search_once(folder, depth)
        return files

    def links_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        _, links = self._search_once(folder, depth)
        return links

    def _search(self, folder: str, depth: int | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        pending, seen, files, links = [""], 0, [], []
        while pending:
            inside = pending.pop()
            for entry in self._entries(child(folder, inside)):
                seen += 1
                if entry.is_file(follow_symlinks=False):
                    files.append(inside + entry.name)
                elif entry.is_symlink():
                    links.append(inside + entry.name)
                elif entry.is_dir(follow_symlinks=False) and inside.count("/") + 1 != depth:
                    pending.append(f"{inside}{entry.name}/")
            if seen > MAX_SEARCHED_PATHS:
                raise UnknownError("disk.too-large", path=folder, limit=str(MAX_SEARCHED_PATHS))
        return tuple(files), tuple(links)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self._spelling.show(folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise self._failure(folder, error) from None


def real_machine() -> Machine:
    spelling = spelling_for(PLATFORM)
    home, cwd = spelling.parse(str(Path.home())), spelling.parse(str(Path.cwd()))
    env = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    # Codex falls back to bash where the user's shell is not one that it knows.
    shell = os.environ.get("SHELL", "")
    shell = shell if shell.endswith(("/bash", "/zsh", "/sh")) else "/bin/bash"
    disk = RealDisk(spelling)
    return Machine(disk, spelling, PLATFORM, home, cwd, cwd, env, {}, login_shell=shell)
