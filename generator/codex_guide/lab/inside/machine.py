"""Turn the empty jail into the scenario's machine."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import mcp_server, remote, repository
from .job import ADDRESSES, COMMAND_LIMIT, FILLER, LAB, PROGRAMS, Job

# In every format that Codex loads, this line is a comment.
ONE_PIXEL_PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b5500"
    "00000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)
MCP_SERVER = "/usr/local/bin/lab-mcp"


def add_addresses() -> None:
    owned = (address for kind, address in ADDRESSES.items() if kind != "loopback")
    commands = "".join(f"address add {address}/32 dev lo\n" for address in owned)
    subprocess.run(["ip", "-batch", "-"], input=commands, text=True, check=True)


def build(job: Job) -> None:
    home = job["env"]["HOME"]
    names = {"localhost": ADDRESSES["loopback"]}
    if not job.get("dns"):
        names |= job["hosts"]
    system = {
        "/etc/passwd": f"dev:x:0:0::{home}:/bin/bash\n",
        "/etc/group": "dev:x:0:\n",
        "/etc/nsswitch.conf": "hosts: files dns\n" if job.get("dns") else "hosts: files\n",
        # DNS answers for a name with a final dot too.
        "/etc/hosts": "".join(f"{address} {name} {name}.\n" for name, address in names.items()),
    }
    if job["archive"]:
        subprocess.run(["tar", "-xf", job["archive"], "-C", "/"], check=True)
    if "programs" in job:
        shutil.copytree(f"{LAB}/system", "/", dirs_exist_ok=True)
        Path("/var").mkdir()
        Path("/var/run").symlink_to("../run")
    if job["repository"]:
        shutil.copytree(f"{LAB}/repository", job["repository"], dirs_exist_ok=True)
    for path, target in job["links"].items():
        _create(f"{Path(path).parent}/")
        Path(path).symlink_to(target)
    for path, text in {**system, **job["files"]}.items():
        _create(path, text)
    _create(job["cwd"] + "/")
    for action in (*(step["action"] for step in job.get("first", ())), job["action"]):
        _prepare_action(action["op"], action["path"], action["to"])
    _add_world(job)
    os.chdir(job["cwd"])


def _add_world(job: Job) -> None:
    for name in job.get("programs", ()):
        program, link = Path(PROGRAMS, "bin", name), Path("/usr/local/bin", name)
        if program.exists() and not os.path.lexists(link):
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(program)
    if job.get("origin"):
        repository.commit_and_push(job)
    if job.get("ssh"):
        remote.add_ssh_keys(job)


def run_before(job: Job) -> None:
    if script := job.get("before"):
        succeeded, output = run_script(job, script, 3 * COMMAND_LIMIT)
        if not succeeded:
            raise ValueError(f"`before` failed: {output.strip()}")


def run_script(job: Job, script: str, seconds: int) -> tuple[bool, str]:
    """Run a script without Codex. Return whether it exits with 0 in time, and what it prints."""
    command = ["timeout", "--signal=KILL", str(seconds), "/usr/bin/bash", "-c", script]
    # A pipe would stay open for as long as a server that the script leaves running.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        status = subprocess.call(
            command, env=job["env"], stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        output.seek(0)
        return status == 0, output.read()


def _prepare_action(op: str, path: str, to: str) -> None:
    """Make what the action takes for granted. A file has text, so that reading it shows."""
    if op in ("read", "delete", "rename"):
        file = Path(path)
        if not file.exists() or (file.is_file() and not file.read_bytes().strip()):
            _create(path, f"{FILLER}\n")
    if op == "rename":
        _create(f"{Path(to).parent}/")
    if op == "view":
        _create(path)
        Path(path).write_bytes(ONE_PIXEL_PNG)
    if op == "call":
        _create(MCP_SERVER, Path(mcp_server.__file__).read_text())
        Path(MCP_SERVER).chmod(0o755)


def _create(path: str, text: str = "") -> None:
    real = Path(os.path.realpath(path))
    if path.endswith("/"):
        real.mkdir(parents=True, exist_ok=True)
    else:
        real.parent.mkdir(parents=True, exist_ok=True)
        real.write_bytes(text.encode())
