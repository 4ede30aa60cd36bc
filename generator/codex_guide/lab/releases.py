"""Find Codex's binary: the pinned release from the `lab` extra, and any other from npm."""

import os
import platform
import re
import shutil
import subprocess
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
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codex-guide"
    if not (cache / release).exists():
        _install(release, cache / release)
    return cache / release / "bin/codex"


def _install(release: str, target: Path) -> None:
    """npm has every release, and has it first."""
    target.parent.mkdir(parents=True, exist_ok=True)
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
