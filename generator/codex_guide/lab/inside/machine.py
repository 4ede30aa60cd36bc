"""Turn the empty jail into the scenario's machine."""

import os
import shutil
import subprocess
from pathlib import Path

from .job import ADDRESSES, LAB, Job

# In every format that Codex loads, this line is a comment.
FILLER = "# a file that the lab made\n"


def add_addresses() -> None:
    owned = (ADDRESSES["public"], ADDRESSES["private"])
    commands = "".join(f"address add {address}/32 dev lo\n" for address in owned)
    subprocess.run(["ip", "-batch", "-"], input=commands, text=True, check=True)


def build(job: Job) -> None:
    home = job["env"]["HOME"]
    names = {"localhost": ADDRESSES["loopback"], **job["hosts"]}
    system = {
        "/etc/passwd": f"dev:x:0:0::{home}:/bin/bash\n",
        "/etc/group": "dev:x:0:\n",
        "/etc/nsswitch.conf": "hosts: files\n",
        # DNS answers for a name with a final dot too.
        "/etc/hosts": "".join(f"{address} {name} {name}.\n" for name, address in names.items()),
    }
    if job["archive"]:
        subprocess.run(["tar", "-xf", job["archive"], "-C", "/"], check=True)
    if job["repository"]:
        shutil.copytree(f"{LAB}/repository", job["repository"], dirs_exist_ok=True)
    for path, target in job["links"].items():
        _create(f"{Path(path).parent}/")
        Path(path).symlink_to(target)
    for path, text in {**system, **job["files"]}.items():
        _create(path, text)
    _create(job["cwd"] + "/")
    _prepare_action(job["action"]["op"], job["action"]["path"], job["action"]["to"])
    os.chdir(job["cwd"])


def _prepare_action(op: str, path: str, to: str) -> None:
    """Make what the action takes for granted. A file has text, so that reading it shows."""
    if op in ("read", "delete", "rename"):
        file = Path(path)
        if not file.exists() or (file.is_file() and not file.read_bytes().strip()):
            _create(path, FILLER)
    if op == "rename":
        _create(f"{Path(to).parent}/")


def _create(path: str, text: str = "") -> None:
    real = Path(os.path.realpath(path))
    if path.endswith("/"):
        real.mkdir(parents=True, exist_ok=True)
    else:
        real.parent.mkdir(parents=True, exist_ok=True)
        real.write_bytes(text.encode())
