"""The programs that scenarios run. This module installs them, and needs only Python for that."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

from codex_guide.lab.inside.job import AUTHORITY, PROGRAMS

INSTALL = "python -m codex_guide.lab.world.programs"

# conda-forge's packages, and the programs of each that go on the jail's PATH.
PACKAGES = {
    "docker-cli=29": ("docker",),
    "go-nocgo=1.26": ("go", "gofmt"),
    "jq=1": ("jq",),
    "make=4": ("make",),
    "nodejs=24": ("node", "npm", "npx"),
    "openssh=10": ("ssh", "ssh-keygen"),
    "pip=26": ("pip", "pip3"),
    "pnpm=10": ("pnpm",),
    "pytest=9": ("pytest",),
    "python=3.13": ("python", "python3"),
    "rust=1.96": ("cargo", "rustc", "rustdoc"),
    "socat=1": ("socat",),
    "uv=0.12": ("uv", "uvx"),
    "wget=1": ("wget",),
}
FROM_NPM = "vite@8"
NAMES = ("vite", "cc", *(name for names in PACKAGES.values() for name in names))
# Where these builds look for system settings, and where the jail has them.
LINKS = {
    "ssl/cacert.pem": AUTHORITY,
    "etc/npmrc": "/etc/npmrc",
    "go/go.env": "/etc/go.env",
    # Rust's linker.
    "bin/cc": f"{platform.machine()}-conda-linux-gnu-gcc",
}


def folder() -> Path:
    """Return the programs' folder.

    It is named after its contents, so that an outdated one is not used.
    """
    digest = hashlib.sha256(repr((PACKAGES, FROM_NPM, LINKS)).encode()).hexdigest()[:8]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if sys.platform == "linux" and os.geteuid() == 0:
        # Root's jail runs as nobody, who cannot enter root's home folder.
        cache = Path("/var/cache")
    return cache / "codex-guide" / f"programs-{digest}"


def named_in(text: str) -> set[str]:
    return set(re.findall(r"[\w.-]+", text)).intersection(NAMES)


def why_missing(script: str) -> str | None:
    """Return what to do, if the script names a program that is not installed."""
    # The lab needs a Python of the system's anyway, which stands in.
    names = named_in(script) - {"python3"}
    if not names or folder().exists():
        return None
    return f"the lab lacks {', '.join(sorted(names))}. Install its programs with `{INSTALL}`"


def install(target: Path) -> None:
    draft = target.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    os.umask(0o022)
    options = ("--quiet", "--yes", "--override-channels", "--channel=conda-forge", "--always-copy")
    places = (f"--prefix={draft}", f"--relocate-prefix={PROGRAMS}")
    subprocess.run(["micromamba", "create", *options, *places, *PACKAGES], check=True)
    options = ("--global", "--ignore-scripts", "--no-fund", "--loglevel=error", f"--prefix={draft}")
    subprocess.run(["npm", "install", *options, FROM_NPM], check=True)
    for name, destination in LINKS.items():
        (draft / name).unlink(missing_ok=True)
        (draft / name).symlink_to(destination)
    draft.rename(target)


def main() -> None:
    if sys.platform != "linux" or not all(map(shutil.which, ("micromamba", "npm"))):
        sys.exit("Installing the lab's programs needs Linux, with micromamba and npm on the PATH.")
    try:
        if not folder().exists():
            install(folder())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Installing the lab's programs failed: {error}")
    print(f"The lab's programs are in {folder()}")


if __name__ == "__main__":
    main()
