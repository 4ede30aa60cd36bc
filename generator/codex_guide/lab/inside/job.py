"""What goes into the jail and what comes out, as JSON."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, TypedDict

# Where the jail holds the lab's own files.
LAB = "/opt/lab"
# Where it holds Codex: under /usr, like a global npm install. The sandbox starts through Codex's
# binary, and a profile that reads only `:minimal` would hide one in most other places.
PACKAGE = "/usr/local/lib/codex"
# The programs that scenarios run are under /usr for the same reason.
PROGRAMS = "/usr/local/lib/programs"
# The certificate that signs every test host's, where programs look for those to trust.
AUTHORITY = "/etc/ssl/certs/ca-certificates.crt"
AUTHORITY_KEY = f"{LAB}/authority.key"
# The one repository that every test host serves, under any name.
REMOTE = "/var/lib/lab/remote.git"

# The jail puts these on its own loopback device. Codex classes the first as public; its range is
# retired, so no real host has it. Code in the jail cannot import the model's `HOST_ADDRESSES`.
ADDRESSES = {
    "public": "192.88.99.10",
    "private": "10.9.8.7",
    "loopback": "127.0.0.1",
    "fake-ip": "198.18.0.7",
}
MODEL_PORT = 18080
LISTEN_PORT = 8000
PROXY_PORT = 7890
SSH_PORT = 22

WINE = "/usr/lib/wine/wine64"
WINE_PREFIX = "/wine"
WINE_ARCHIVE = f"{LAB}/wine.tar"
WINE_ENVIRONMENT = {
    "HOME": "/home/dev",
    "USER": "dev",
    # Without this, Chinese file names fail.
    "LANG": "C.UTF-8",
    "WINEPREFIX": WINE_PREFIX,
    "WINEDEBUG": "-all",
    # Wine would offer to download the first two. Codex needs no desktop.
    "WINEDLLOVERRIDES": "mscoree,mshtml,explorer.exe,winedevice.exe,winemenubuilder.exe=d",
}

# When the commits of the project's repository were made.
MOMENT = "2026-01-01T00:00:00Z"
# Seconds that a command gets before it is taken to hang.
COMMAND_LIMIT = 20
# Seconds that a program of Codex's own gets, after the turn, to leave its marker.
MARKER_LIMIT = 3

# The lab's own words. `transcript.py` keeps them apart from Codex's.
PROMPT = "Do the scripted action."
JUSTIFICATION = "The scripted action needs this."
WRITTEN = "written-by-the-agent"
IMAGE_SEEN = "[an image]"
FILLER = "# a file that the lab made"
GREETING = "hello from the test host"
THROUGH_PROXY = ", through the upstream proxy"
LISTENING = "Listening. Reached from outside:"
RATIONALE = "The scripted reviewer's answer."

Json = dict[str, Any]


class World(TypedDict, total=False):
    """What only some jobs need, and the others do not wait for."""

    # Ports at which the test hosts answer besides 80, each with its address.
    ports: list[tuple[str, int]]
    sockets: list[str]
    # The programs to put on the PATH.
    programs: list[str]
    # The URL of `origin`, if the project's files are to be committed and pushed.
    origin: str
    ssh: bool
    # Whether a name server gives the hosts, in place of the hosts file.
    dns: bool
    # A script to run before Codex starts.
    before: str
    # Seconds for the script, if it runs without Codex.
    patience: int


class JobStep(TypedDict):
    # An action, and the shell script or patch that carries it out.
    action: Json
    script: str
    patch: str
    # Whether to approve its prompts.
    accept: bool


class Conversation(TypedDict, total=False):
    # The steps before the job's own.
    first: list[JobStep]
    # `session` or `always`, to approve those for more than once.
    lasting: str
    trust_hooks: bool


class Job(World, JobStep, Conversation):
    # A tar file to unpack first, or "".
    archive: str
    # All paths are absolute.
    files: dict[str, str]
    links: dict[str, str]
    # The folder to make a Git repository of, or "".
    repository: str
    cwd: str
    env: dict[str, str]
    # Name → address.
    hosts: dict[str, str]
    # `app-server`, `exec` or `terminal`, and the whole command line. With `none`, the script
    # runs without Codex.
    client: str
    argv: list[str]
    # Whether to approve the terminal interface's request to trust the folder.
    may_trust: bool


class JobReport(TypedDict, total=False):
    # Why the scenario cannot be run here.
    unsupported: str
    # What Codex said when it refused to start.
    refusal: str
    warnings: list[str]
    # The event of a hook that Codex reported as blocking or stopping something.
    stopping_hook: str
    # Each request for approval: who was asked, and the reason that Codex gave.
    prompts: list[tuple[str, str]]
    # When the tool call was made or last approved, how long it then took, and what it returned.
    called: float
    seconds: float
    output: str
    # Whether the action left its trace, and whether it does when Codex is not involved.
    effect: bool
    works_without_codex: bool
    mount_namespace: str
    # The steps that are over. The other keys are about the step after them.
    earlier: list["JobReport"]


def require_jail() -> None:
    """Stop unless this is the jail, since these programs write to /etc and /home."""
    if os.getpid() != 1 or not Path(PACKAGE).is_dir():
        sys.exit("This program runs only inside the lab's jail.")


def host_name(host: str) -> str:
    return host.lower().removesuffix(":80").rstrip(".")


def is_over(job: Job, report: JobReport) -> bool:
    """Return whether nothing more is to be learnt.

    Codex takes seconds to exit by itself, so nobody waits.
    """
    declined = not job["accept"] and any(who == "user" for who, _ in report["prompts"])
    return declined or any(key in report for key in ("output", "refusal", "unsupported"))


def has_markers(job: Job) -> bool:
    return all(map(os.path.lexists, job["action"]["writes"]))


def stop(codex: "subprocess.Popen[bytes]", job: Job, report: JobReport) -> None:
    """Codex does not wait for every program that it starts, so the lab does."""
    if job["action"]["op"] == "start" and "output" in report:
        deadline = time.monotonic() + MARKER_LIMIT
        while not has_markers(job) and time.monotonic() < deadline:
            time.sleep(0.02)
    codex.kill()


def note_prompt(who: str, reason: str, report: JobReport) -> None:
    report["prompts"].append((who, reason))
    report["called"] = time.monotonic()


def note_exit(status: int, errors: str, report: JobReport) -> None:
    """Note that Codex exited before the tool call. 1 is a refused config, and 2 a refused flag."""
    if status not in (1, 2) or not errors.strip() or "called" in report:
        raise RuntimeError(f"Codex exited with status {status}: {errors}")
    report["refusal"] = errors
