"""Paths as the model keeps them: absolute, normalised, with forward slashes."""

import ntpath
import posixpath
import re

# This matches anybody's home folder, the folder of all homes, or a Windows drive.
A_HOME = r"(?i)/(home|users)(/[^/]+)?|/root|/\w:(/users(/[^/]+)?)?"


def is_within(path: str, root: str) -> bool:
    return path == root or path.startswith(child(root, ""))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def child(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}"


def ancestors(path: str) -> list[str]:
    """Return the path itself, then each folder above it."""
    found = []
    while len(path) > 1:
        found.append(path)
        path = path.rpartition("/")[0]
    found.append("/")
    return found


class PosixSpelling:
    """Translate between the way people write paths and the way the model keeps them."""

    def is_absolute(self, text: str) -> bool:
        return text.startswith("/")

    def is_under_home(self, text: str) -> bool:
        return text == "~" or text.startswith("~/")

    def parse(self, text: str, base: str = "/") -> str:
        joined = text if text.startswith("/") else f"{base}/{text}"
        return "/" + posixpath.normpath(joined).lstrip("/")

    def show(self, path: str) -> str:
        return path

    def fork(self) -> "PosixSpelling":
        """Return a spelling whose later paths do not change how this one shows any."""
        return self

    def program_name(self, path: str) -> str:
        """Return what rules call the program at a path (execpolicy/src/executable_name.rs)."""
        return path.rpartition("/")[2]


class WindowsSpelling(PosixSpelling):
    r"""`D:\Work` is kept as `/d:/work`, so that case and slashes make no difference."""

    def __init__(self) -> None:
        self._first_spelt: dict[str, str] = {}

    def fork(self) -> "WindowsSpelling":
        forked = WindowsSpelling()
        forked._first_spelt = dict(self._first_spelt)
        return forked

    def is_absolute(self, text: str) -> bool:
        drive, rest = ntpath.splitdrive(text)
        return len(drive) > 2 or (bool(drive) and rest[:1] in ("\\", "/"))

    def is_under_home(self, text: str) -> bool:
        return super().is_under_home(text.replace("\\", "/"))

    def parse(self, text: str, base: str = "/") -> str:
        plain = text.replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")
        whole = ntpath.normpath(ntpath.join(self.show(base), plain))
        path = ""
        for name in filter(None, whole.split("\\")):
            path += "/" + name.lower()
            self._first_spelt.setdefault(path, name)
        return path or "/"

    def show(self, path: str) -> str:
        steps = [above for above in ancestors(path) if above != "/"][::-1]
        names = [self._first_spelt.get(step, step.rpartition("/")[2]) for step in steps] or [""]
        if names[0].endswith(":"):
            return names[0] + "\\" + "\\".join(names[1:])
        return "\\\\" + "\\".join(names) if names[0] else "\\"

    def program_name(self, path: str) -> str:
        return re.sub(r"\.(exe|cmd|bat|com)$", "", path.rpartition("/")[2].lower())
