"""The machine that Codex starts on."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from codex_guide.model import scenario as defaults
from codex_guide.model.fields import NOTHING
from codex_guide.model.host.disk import Disk, MemoryDisk
from codex_guide.model.host.paths import PosixSpelling, WindowsSpelling, ancestors, child, parent
from codex_guide.model.limits import MAX_FILE_BYTES, MAX_PATH_LENGTH
from codex_guide.model.scenario import Setup
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.verdict import Location, UnknownError


class Machine(NamedTuple):
    disk: Disk
    spelling: PosixSpelling
    platform: str
    home: str
    cwd: str
    # Where the relative path of an action starts.
    project: str
    env: Mapping[str, str]
    # Name → `public`, `private` or `loopback`. Other names do not resolve.
    hosts: Mapping[str, str]
    # None where it is not known.
    host_name: str | None = None
    # Real sessions run commands in the user's login shell. Scenarios use `/bin/bash -c`.
    login_shell: str | None = None
    # The trust level that a folder is taken to have, whatever the config says.
    trust: Mapping[str, str] = NOTHING
    # False where the disk holds only the files that a reader gave, and not the rest of theirs.
    is_seen: bool = True
    # Where Codex was started, if `--cd` has made another folder the working one.
    launch_folder: str | None = None

    def known_hosts(self) -> dict[str, str]:
        return {normalize_host(name): kind for name, kind in self.hosts.items()}

    def path(self, text: str, base: str) -> str:
        """Return a path as written, in the model's form. `~` is expanded; variables are not."""
        return _parse(self.spelling, self.home, text, base)

    def show(self, path: str) -> str:
        return self.spelling.show(path)

    def is_miscased(self, text: str, path: str) -> bool:
        """Return whether `text`, leading to `path`, spells an existing folder in another case."""
        shown = (self.show(above) for above in ancestors(path) if self.disk.kind(above))
        on_disk = {re.split(r"[\\/]", each)[-1] for each in shown}
        lowered = {name.lower() for name in on_disk}
        return any(name.lower() in lowered for name in set(re.split(r"[\\/]", text)) - on_disk)

    def read(self, path: str) -> str | None:
        if self.disk.kind(path) != "file":
            return None
        text = self.disk.read(path)
        if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
            place = Location(self.show(path))
            raise UnknownError("limit.file-size", place, limit=str(MAX_FILE_BYTES))
        return text

    def not_established(self) -> UnknownError:
        """Return the error for what the docs leave open on a platform that the lab cannot run."""
        name = "Windows" if self.platform == "windows" else "macOS"
        return UnknownError("unmodelled.platform", platform=name)

    @property
    def codex_home(self) -> str:
        if chosen := self.env.get("CODEX_HOME"):
            return self.disk.real(self.path(chosen, self.cwd))
        return child(self.home, ".codex")

    @property
    def system_folder(self) -> str:
        if self.platform == "windows":
            return self.spelling.parse(r"C:\ProgramData\OpenAI\Codex")
        return "/etc/codex"

    @property
    def managed_config(self) -> str:
        folder = self.codex_home if self.platform == "windows" else self.system_folder
        return child(folder, "managed_config.toml")


def spelling_for(platform: str) -> PosixSpelling:
    return WindowsSpelling() if platform == "windows" else PosixSpelling()


def machine_for(setup: Setup, home: str = "", project: str = "") -> Machine:
    """Return the machine that a setup describes.

    `home` and `project` replace the usual folders, for a config that names its own.
    """
    on_windows = setup.platform == "windows"
    spelling = spelling_for(setup.platform)
    home = spelling.parse(home or (defaults.WINDOWS_HOME if on_windows else defaults.HOME))
    project = _parse(spelling, home, project or "~/app", home)

    def place(text: str, base: str = project) -> str:
        return _parse(spelling, home, text, base)

    cwd = place(setup.cwd) if setup.cwd else project
    folders = [project, cwd, child(home, ".codex"), "/tmp", "/srv", "/etc", "/usr"]
    texts = {}
    if setup.git:
        git = child(project, ".git")
        texts = {f"{git}/HEAD": "", f"{git}/config": ""}
        folders += [f"{git}/hooks", f"{git}/objects", f"{git}/refs"]
    for name, text in setup.files.items():
        if name.endswith("/") or (on_windows and name.endswith("\\")):
            folders.append(place(name))
        else:
            texts[place(name)] = text
    links = {place(link): place(to, parent(place(link))) for link, to in setup.links.items()}
    disk = MemoryDisk(texts, folders, links)
    return Machine(
        disk,
        spelling,
        setup.platform,
        home,
        disk.real(cwd),
        project,
        {**defaults.WINDOWS_VARIABLES, **setup.env} if on_windows else setup.env,
        setup.hosts,
    )


def _parse(spelling: PosixSpelling, home: str, text: str, base: str) -> str:
    if len(text) > MAX_PATH_LENGTH:
        raise UnknownError("limit.length", limit=str(MAX_PATH_LENGTH))
    if spelling.is_under_home(text):
        return spelling.parse("." + text[1:], home)
    return spelling.parse(text, base)
