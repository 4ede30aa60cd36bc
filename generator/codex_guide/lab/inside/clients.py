"""Three ways to start a turn. Each notes refusals, warnings and prompts in the report."""

import json
import re
import subprocess
import tempfile
import time
from typing import Any

from .job import PROMPT, Job, Report, is_over, note_exit, note_prompt
from .terminal import terminal

INITIALIZE = {
    "clientInfo": {"name": "codex_guide_lab", "version": "1"},
    "capabilities": {"experimentalApi": True},
}
# With a `cwd` here, Codex would mark the project as trusted.
THREAD = {"ephemeral": True}
TURN = {"input": [{"type": "text", "text": PROMPT}]}
WARNINGS = ("configWarning", "deprecationNotice", "warning")
# The lines of `codex exec` that are about the settings.
EXEC_NOTICE = re.compile(
    r"^(?:approval|sandbox|warning|deprecated): .*", re.MULTILINE | re.IGNORECASE
)


def app_server(job: Job, report: Report) -> None:
    """Speak JSON-RPC to `codex app-server`, as the terminal interface and the IDE extension do.

    OpenAI's client library takes several times longer to import than a whole scenario takes, so
    the tests use it to check these few messages instead.
    """
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        pipe = subprocess.PIPE
        codex = subprocess.Popen(
            job["argv"], env=job["env"], stdin=pipe, stdout=pipe, stderr=errors
        )
        if not _converse(codex, job, report):
            status = codex.wait()
            errors.seek(0)
            note_exit(status, errors.read(), report)
        codex.kill()


def _converse(codex: "subprocess.Popen[bytes]", job: Job, report: Report) -> bool:
    """False if Codex exited before the turn was over."""
    assert codex.stdin and codex.stdout

    def send(**message: Any) -> None:
        assert codex.stdin
        codex.stdin.write(json.dumps(message).encode() + b"\n")
        codex.stdin.flush()

    try:
        send(id="initialize", method="initialize", params=INITIALIZE)
    except BrokenPipeError:
        return False
    for line in codex.stdout:
        message = json.loads(line)
        method, params = message.get("method", ""), message.get("params") or {}
        if method.endswith("/requestApproval"):
            note_prompt("user", params.get("reason") or "", report)
            if job["accept"]:
                send(id=message["id"], result={"decision": "accept"})
        elif method in WARNINGS:
            parts = (params.get(key) for key in ("summary", "message", "details"))
            report["warnings"].append("\n".join(part for part in parts if part))
        elif method == "turn/completed":
            if params["turn"].get("error"):
                raise RuntimeError(params["turn"]["error"]["message"])
            return True
        elif "error" in message and message["id"] == "thread":
            report["refusal"] = message["error"]["message"]
        elif "error" in message or (method and "id" in message):
            raise RuntimeError(f"unexpected message from Codex: {message}")
        elif message.get("id") == "initialize":
            send(method="initialized")
            send(id="thread", method="thread/start", params=THREAD)
        elif message.get("id") == "thread":
            thread = message["result"]["thread"]["id"]
            send(id="turn", method="turn/start", params={"threadId": thread, **TURN})
        if is_over(job, report):
            return True
    return False


def non_interactive(job: Job, report: Report) -> None:
    null = subprocess.DEVNULL
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        codex = subprocess.Popen(
            job["argv"], env=job["env"], stdin=null, stdout=null, stderr=errors
        )
        while codex.poll() is None and not is_over(job, report):
            time.sleep(0.01)
        codex.kill()
        status = codex.wait()
        errors.seek(0)
        if is_over(job, report):
            report["warnings"] += EXEC_NOTICE.findall(errors.read().partition("\nexec\n")[0])
        else:
            note_exit(status, errors.read(), report)


BY_NAME = {"app-server": app_server, "exec": non_interactive, "terminal": terminal}
