"""The Git remote, served by Git's own `http-backend` and OpenSSH's own `sshd`."""

import re
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import BaseRequestHandler
from urllib.parse import urlsplit

from .job import PROGRAMS, REMOTE, Job

GIT_REQUEST = re.compile(r"/(info/refs|git-upload-pack|git-receive-pack)$")
FOLDER = Path(REMOTE).parent
# As user 0, `sshd` would change its user and root folder, which the jail does not allow.
GIT_USER = 1000
SSH_SETTINGS = f"""HostKey {FOLDER}/host_key
AuthorizedKeysFile {FOLDER}/user_key.pub
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
ForceCommand case "$SSH_ORIGINAL_COMMAND" in git-*) ${{SSH_ORIGINAL_COMMAND%% *}} {REMOTE};; esac
"""


def over_http(request: BaseHTTPRequestHandler, body: bytes) -> tuple[int, dict[str, str], bytes]:
    url = urlsplit(request.path)
    env = {
        "PATH_TRANSLATED": f"{REMOTE}/{GIT_REQUEST.findall(url.path)[0]}",
        "QUERY_STRING": url.query,
        "REQUEST_METHOD": request.command,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        "GIT_HTTP_EXPORT_ALL": "1",
        # Everyone may push.
        "REMOTE_USER": "dev",
    }
    git = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True)
    head, _, content = git.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return int(headers.pop("Status", "200").split()[0]), headers, content


def add_ssh_keys(job: Job) -> None:
    """Give the user a key that the hosts accept, and theirs, as after a first `git push`."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in ("host_key", "user_key"):
        command = [f"{PROGRAMS}/bin/ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", name]
        subprocess.run(command, cwd=FOLDER, check=True)
    (FOLDER / "sshd_config").write_text(SSH_SETTINGS)
    with Path("/etc/passwd").open("a") as users:
        users.write(f"git:*:{GIT_USER}:0::{FOLDER}:/usr/bin/sh\n")
    own = Path(job["env"]["HOME"], ".ssh")
    own.mkdir(exist_ok=True)
    shutil.copy(FOLDER / "user_key", own / "id_ecdsa")
    (own / "known_hosts").write_text("* " + (FOLDER / "host_key.pub").read_text())


class Ssh(BaseRequestHandler):
    def handle(self) -> None:
        as_git = ("unshare", f"--map-user={GIT_USER}", "--map-group=0")
        command = [*as_git, f"{PROGRAMS}/bin/sshd", "-i", "-f", f"{FOLDER}/sshd_config"]
        connection = self.request.fileno()
        subprocess.run(command, stdin=connection, stdout=connection)
