"""Get a release of Codex from its makers: from npm, or else from PyPI. Each lacks some."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from codex_guide.lab.results import LabError
from codex_guide.model import CODEX_RELEASE, RELEASE_NUMBER, release_order

NOT_INSTALLED = (
    "the lab is not installed. In a clone of the guide, run `pip install -e '.[lab]'`, "
    "or start the command with `uv run --extra lab`."
)
NPM_PACKAGE = "@openai/codex"
WHEEL = "openai-codex-cli-bin"
_LINUX_BUILD = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codex-guide"


def release_binary(release: str = CODEX_RELEASE, system: str = "linux") -> Path:
    """Install a release, or `latest`, into the user's cache folder unless it is there."""
    if release == "latest":
        release = published_releases()[-1]
    if not re.fullmatch(RELEASE_NUMBER, release):
        raise LabError(f"`{release}` is not a release number such as {CODEX_RELEASE}, or `latest`")
    folder = cache_folder() / (f"{release}-windows" if system == "windows" else release)
    if not folder.exists():
        print(f"Fetching Codex {release} for {system.title()}", file=sys.stderr)
        _install(release, system, folder)
    return folder / ("bin/codex.exe" if system == "windows" else "bin/codex")


def published_releases() -> list[str]:
    """Return the releases with a Linux build, oldest first, without pre-releases."""
    found = []
    with suppress(LabError):
        versions = json.loads(_output("npm", "view", "--json", NPM_PACKAGE, "versions"))
        found += [name.removesuffix(f"-{_LINUX_BUILD}") for name in versions if "-" in name]
    with suppress(LabError):
        listing = _output(sys.executable, "-m", "pip", "index", "versions", WHEEL)
        found += listing.partition("Available versions:")[2].replace(",", " ").split()
    releases = {name for name in found if re.fullmatch(r"\d+\.\d+\.\d+", name)}
    if not releases:
        raise LabError("neither npm nor pip lists any release of Codex")
    return sorted(releases, key=release_order)


def _install(release: str, system: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for fetch in (_from_npm, _from_pypi):
        with TemporaryDirectory(dir=target.parent) as draft:
            try:
                fetch(release, system, draft)
            except LabError as error:
                failures.append(str(error))
                continue
            if manifest := next(Path(draft).rglob("codex-package.json"), None):
                # Another run may have finished installing meanwhile.
                if not target.exists():
                    manifest.parent.rename(target)
                return
    raise LabError("\n".join([f"Codex {release} has no package that the lab can use", *failures]))


def _from_npm(release: str, system: str, folder: str) -> None:
    build = "win32-x64" if system == "windows" else _LINUX_BUILD
    # Without `--force`, npm refuses a package for another system.
    options = ("--ignore-scripts", "--force", "--no-audit", "--prefix", folder)
    _output("npm", "install", *options, f"{NPM_PACKAGE}@{release}-{build}")


def _from_pypi(release: str, system: str, folder: str) -> None:
    options = ["--no-deps", "--only-binary=:all:", "--target", folder]
    if system == "windows":
        options.append("--platform=win_amd64")
    _output(sys.executable, "-m", "pip", "install", *options, f"{WHEEL}=={release}")


def _output(*command: str) -> str:
    if not shutil.which(command[0]):
        raise LabError(f"`{command[0]}` is not installed")
    done = subprocess.run(command, capture_output=True, errors="replace")
    if done.returncode != 0:
        raise LabError(done.stderr.strip())
    return done.stdout
