"""A disk as macOS lays it out: `/tmp`, `/var` and `/etc` are links into `/private`.

A Mac's own disk has these links. A scenario's does not, and may use either spelling.
"""

import re

from codex_guide.model.host.disk import Disk, Kind
from codex_guide.model.host.paths import ancestors, child, parent

_SYSTEM_LINK = r"/(tmp|var|etc)(/|$)"
_ALWAYS_THERE = ("/private", "/private/tmp", "/private/var", "/private/var/tmp", "/private/etc")


class MacDisk:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk

    def kind(self, path: str) -> Kind | None:
        real = self.real(path)
        if real in _ALWAYS_THERE:
            return "folder"
        return self._disk.kind(real) or self._disk.kind(_short(real))

    def real(self, path: str) -> str:
        followed = _long(self._disk.real(_short(path)))
        return _long(self._disk.real(followed))

    def real_if_there(self, path: str) -> str:
        """Codex leaves the links in an absent path unresolved."""
        return self.real(path) if self.kind(path) else path

    def unaliased(self, path: str) -> str:
        """Resolve a link directly under `/`, the only kind that Codex trusts."""
        if path == "/":
            return path
        top, slash, rest = path[1:].partition("/")
        folder = self.real(f"/{top}")
        return child(folder, rest) if slash else folder

    def deeper_link(self, path: str) -> str | None:
        """Return a link on the way to a path, other than one directly under `/`."""
        for above in ancestors(path):
            is_link = self._disk.is_link(above) or self._disk.is_link(_short(above))
            if is_link and parent(above) != "/" and above not in _ALWAYS_THERE:
                return above
        return None


def _long(path: str) -> str:
    return f"/private{path}" if re.match(_SYSTEM_LINK, path) else path


def _short(path: str) -> str:
    rest = path.removeprefix("/private")
    return rest if re.match(_SYSTEM_LINK, rest) else path
