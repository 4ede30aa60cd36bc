"""Find Codex's binary: the pinned release from the `lab` extra, and any other from npm."""

import os
import platform
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from codex_guide.lab.results import LabError
from codex_guide.model import CODEX_RELEASE

NOT_INSTALLED = (
    "the lab is not installed. In a clone of the guide, run `pip install -e '.[lab]'`, "
    "or start the command with `uv run --extra lab`."
)
NPM_PACKAGE = "@openai/codex"
WHEEL = "openai-codex-cli-bin"
RELEASE = re.compile(r"\d+\.\d+\.\d+(-[a-z]+[.\d]*)?")


def pinned_binary() -> Path:
    try:
        return Path(import_module("codex_cli_bin").bundled_codex_path())
    except ImportError:
        raise LabError(NOT_INSTALLED) from None


def release_binary(release: str) -> Path:
    """Install a release, or `latest`, into the user's cache folder unless it is there."""
    if release == "latest":
        release = _npm("view", NPM_PACKAGE, "version").strip()
    if not RELEASE.fullmatch(release):
        raise LabError(f"`{release}` is not a release number such as {CODEX_RELEASE}, or `latest`")
    if release == CODEX_RELEASE:
        return pinned_binary()
    folder = _cache() / release
    if not folder.exists():
        _install(release, folder)
    return folder / "bin/codex"


def binary_for(platform: str) -> Path:
    """Of the pinned release."""
    return windows_binary() if platform == "windows" else pinned_binary()


def windows_binary(release: str = CODEX_RELEASE) -> Path:
    """Install the Windows build from its makers' wheel, unless it is in the user's cache folder."""
    folder = _cache() / f"{release}-windows"
    if not folder.exists():
        with TemporaryDirectory(dir=_cache()) as draft:
            options = ("--no-deps", "--only-binary=:all:", "--platform=win_amd64", "--target")
            command = [
                sys.executable,
                "-m",
                "pip",
                "install",
                *options,
                draft,
                f"{WHEEL}=={release}",
            ]
            pip = subprocess.run(command, capture_output=True, errors="replace")
            if pip.returncode != 0:
                raise LabError(f"installing the Windows build failed:\n{pip.stderr.strip()}")
            if not folder.exists():
                Path(draft, "codex_cli_bin").rename(folder)
    return folder / "bin/codex.exe"


def _cache() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codex-guide"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _install(release: str, target: Path) -> None:
    """npm has every release, and has it first."""
    with TemporaryDirectory(dir=target.parent) as draft:
        _npm("install", "--ignore-scripts", "--prefix", draft, f"{NPM_PACKAGE}@{release}")
        pattern = f"node_modules/**/{platform.machine()}-*-linux-*/codex-package.json"
        manifest = next(Path(draft).glob(pattern), None)
        if manifest is None:
            raise LabError(f"Codex {release} has no package for this machine that the lab can use")
        # Another run may have finished installing meanwhile.
        if not target.exists():
            manifest.parent.rename(target)


def _npm(*words: str) -> str:
    if not shutil.which("npm"):
        raise LabError("installing another release of Codex needs npm")
    npm = subprocess.run(["npm", *words], capture_output=True, errors="replace")
    if npm.returncode != 0:
        raise LabError(f"`npm {words[0]}` failed:\n{npm.stderr.strip()}")
    return npm.stdout
