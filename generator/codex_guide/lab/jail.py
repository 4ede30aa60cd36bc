"""The throw-away jail: new user, mount, PID and network namespaces, made by bubblewrap.

Of the host it sees only programs, read-only: /usr, /etc/alternatives, the lab's own programs and
Codex itself. Its network has no link out.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from codex_guide.lab.inside.job import LAB, MOMENT, PACKAGE, PROGRAMS, Job, JobReport
from codex_guide.lab.releases import NOT_INSTALLED
from codex_guide.lab.results import LabError
from codex_guide.lab.world import programs
from codex_guide.lab.world.kit import make_world
from codex_guide.model.scenario import HOST_NAME

TIME_LIMIT = 120
NOBODY = 65534
SYSTEM_PATH = "/usr/bin:/usr/sbin"
NEEDED = {
    "bwrap": "bubblewrap",
    "ip": "iproute2",
    "curl": "curl",
    "git": "git",
    "openssl": "openssl",
    "python3": "python3",
}

# Stands in for /bin/bash, to show that a command started and in which mount namespace. BASH_ENV
# would not do: a config can drop the variable, or hide the file that it names.
STARTED = "lab: started in "
SHELL = f"""#!/usr/bin/bash -p
echo "{STARTED}$(/usr/bin/readlink /proc/self/ns/mnt)" >&2
exec -a /bin/bash /usr/bin/bash "$@"
"""


class JailError(Exception):
    """The jail gave no report."""


class Jail:
    """Starts a new jail for each job, from the files in `kit`."""

    def __init__(self, kit: Path, package: Path) -> None:
        # What the jail sees at `LAB`.
        self.own_files = kit / "lab"
        self.command = [
            *("/usr/bin/bwrap", "--unshare-all", "--unshare-user", "--uid", "0", "--gid", "0"),
            *("--die-with-parent", "--new-session", "--as-pid-1", "--hostname", HOST_NAME),
            # The first two set up the test hosts. The third lets Codex's sandbox map user 0.
            *("--cap-drop", "ALL", "--cap-add", "CAP_NET_ADMIN"),
            *("--cap-add", "CAP_NET_BIND_SERVICE", "--cap-add", "CAP_SETFCAP"),
            *("--ro-bind", "/usr", "/usr", "--tmpfs", "/usr/local"),
            *("--ro-bind-try", "/etc/alternatives", "/etc/alternatives"),
            *("--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64"),
            *("--symlink", "usr/sbin", "/sbin", "--ro-bind", str(kit / "bin"), "/bin"),
            *("--ro-bind", str(self.own_files), LAB, "--ro-bind", str(package), PACKAGE),
            *("--ro-bind-try", str(programs.folder()), PROGRAMS),
            *("--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--dir", "/srv"),
            *("--chdir", LAB),
        ]

    def run(self, job: Job) -> JobReport:
        output = self.call(["/usr/bin/python3", "-S", "-m", "inside"], json.dumps(job))
        report: JobReport = json.loads(output)
        return report

    def call(self, command: list[str], given: str = "") -> str:
        # Root would stay root towards the kernel's settings in /proc. Bubblewrap covers some of
        # them for that reason, and then Codex's sandbox cannot mount its own /proc.
        identity: dict[str, Any] = {}
        if os.geteuid() == 0:
            identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        try:
            jail = subprocess.run(
                [*self.command, *command],
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env={"PATH": SYSTEM_PATH, "LANG": "C.UTF-8"},
                cwd="/",
                timeout=TIME_LIMIT,
                # Ctrl-C is for the lab, which lets the running jails finish.
                start_new_session=True,
                **identity,
            )
        except subprocess.TimeoutExpired:
            raise JailError(f"no answer within {TIME_LIMIT} seconds") from None
        if jail.returncode != 0:
            raise JailError(jail.stderr.strip() or f"the jail exited with status {jail.returncode}")
        return str(jail.stdout)


@contextmanager
def open_jail(binary: Path) -> Iterator[Jail]:
    _check_host()
    with TemporaryDirectory(prefix="codex-guide-lab-") as name:
        kit = Path(name)
        _make_bin(kit / "bin")
        _make_repository(kit / "lab/repository")
        _copy_program(kit / "lab")
        make_world(kit / "lab")
        package = _package(binary.resolve(strict=True), kit / "codex")
        _open_to_all(kit)
        jail = Jail(kit, package)
        try:
            jail.call(["/usr/bin/true"])
        except JailError as error:
            raise LabError(
                f"the jail cannot be built ({error}). It needs unprivileged user namespaces. "
                "On Ubuntu 24.04 or later, run `sudo sysctl "
                "kernel.apparmor_restrict_unprivileged_userns=0`. "
                "If this is a container, use a virtual machine instead."
            ) from None
        yield jail


def _check_host() -> None:
    if sys.platform != "linux":
        raise LabError("the lab needs Linux. Run it in a virtual machine or WSL 2.")
    missing = [name for tool, name in NEEDED.items() if not shutil.which(tool, path=SYSTEM_PATH)]
    if missing:
        raise LabError(f"the lab needs these system packages: {' '.join(missing)}")


def _make_bin(folder: Path) -> None:
    folder.mkdir()
    (folder / "bash").write_text(SHELL)
    (folder / "bash").chmod(0o755)
    for program in Path("/usr/bin").iterdir():
        if program.name != "bash":
            (folder / program.name).symlink_to(program)


def _make_repository(folder: Path) -> None:
    """Make a repository with an identity and one empty commit, without the user's Git settings."""
    (folder / ".git/hooks").mkdir(parents=True)
    env = {"PATH": SYSTEM_PATH, "GIT_CONFIG_NOSYSTEM": "1"}
    env |= {"GIT_AUTHOR_DATE": MOMENT, "GIT_COMMITTER_DATE": MOMENT}
    for words in (
        "init --template= --initial-branch=main",
        "config user.name dev",
        "config user.email dev@example.org",
        "commit --allow-empty --message=Start",
    ):
        subprocess.run(
            ["git", *words.split()], cwd=folder, env=env, check=True, capture_output=True
        )


def _copy_program(folder: Path) -> None:
    """Copy the jail's program and its libraries.

    They are compiled here, since the jail's Python cannot save what it compiles.
    """
    ignore = shutil.ignore_patterns("__pycache__")
    for name in ("codex_guide.lab.inside", "pyte", "wcwidth"):
        spec = find_spec(name)
        if spec is None or spec.origin is None:
            raise LabError(NOT_INSTALLED)
        source = Path(spec.origin).parent
        shutil.copytree(source, folder / source.name, ignore=ignore)
    subprocess.run(["/usr/bin/python3", "-I", "-m", "compileall", "-q", folder], check=True)


def _package(binary: Path, copy: Path) -> Path:
    """Return a folder with Codex at bin/codex.

    Other files beside a lone binary stay out of the jail.
    """
    with binary.open("rb") as file:
        if file.read(4) != b"\x7fELF" and binary.suffix != ".exe":
            raise LabError(
                f"{binary} is not a Linux binary. npm's `codex` is a script that starts one, "
                "found under node_modules/@openai/codex-linux-*/vendor/."
            )
    package = binary.parent.parent
    if (
        binary.parent.name != "bin"
        or binary.stem != "codex"
        or not (package / "codex-package.json").exists()
    ):
        (copy / "bin").mkdir(parents=True)
        _link(binary, copy / "bin/codex")
        return copy
    if os.geteuid() == 0:
        # The jail then runs as nobody, who may not be able to reach the package.
        return Path(shutil.copytree(package, copy, copy_function=_link))
    return package


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def _open_to_all(kit: Path) -> None:
    """Undo a strict umask. Hard links keep their mode, since it is also the original's."""
    for path in (kit, *kit.rglob("*")):
        if not path.is_symlink() and (path.is_dir() or path.stat().st_nlink == 1):
            path.chmod(0o755)
