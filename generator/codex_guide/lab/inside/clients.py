"""Start a turn without a terminal, noting refusals, warnings and prompts in the report."""

import json
import re
import subprocess
import tempfile
import time

from .job import PROMPT, Job, JobReport, Json, is_over, note_exit, note_prompt, stop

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


class AppServer:
    """JSON-RPC with `codex app-server`, as the terminal interface and the IDE extension speak it.

    OpenAI's client library takes several times longer to import than a whole scenario takes, so
    the tests use it to check these few messages instead.
    """

    def __init__(self, codex: "subprocess.Popen[bytes]", warnings: list[str]) -> None:
        assert codex.stdin and codex.stdout
        self._input, self._output, self._warnings = codex.stdin, codex.stdout, warnings
        self.call("initialize", INITIALIZE)
        self.send({"method": "initialized"})

    def send(self, message: Json) -> None:
        self._input.write(json.dumps(message).encode() + b"\n")
        self._input.flush()

    def receive(self) -> Json:
        line = self._output.readline()
        if not line:
            raise EOFError("Codex has exited")
        message: Json = json.loads(line)
        if message.get("method") in WARNINGS:
            parts = (message["params"].get(key) for key in ("summary", "message", "details"))
            self._warnings.append("\n".join(part for part in parts if part))
        return message

    def call(self, method: str, params: Json) -> Json:
        """Return the reply, which holds a `result` or an `error`."""
        self.send({"id": method, "method": method, "params": params})
        while True:
            message = self.receive()
            if "id" in message:
                return message


def app_server(job: Job, report: JobReport) -> None:
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        pipe = subprocess.PIPE
        codex = subprocess.Popen(
            job["argv"], env=job["env"], stdin=pipe, stdout=pipe, stderr=errors
        )
        try:
            _run_turn(AppServer(codex, report["warnings"]), job, report)
        except (BrokenPipeError, EOFError):
            status = codex.wait()
            errors.seek(0)
            note_exit(status, errors.read(), report)
        stop(codex, job, report)


def _trust_hooks(server: AppServer, job: Job) -> None:
    """Trust every hook, as the terminal's "Trust all and continue" does (tui/src/hooks_rpc.rs)."""
    listing = server.call("hooks/list", {"cwds": [job["cwd"]]}).get("result", {"data": []})
    states = {
        hook["key"]: {"trusted_hash": hook["currentHash"]}
        for folder in listing["data"]
        for hook in folder["hooks"]
        if hook["trustStatus"] in ("untrusted", "modified")
    }
    if states:
        edit = {"keyPath": "hooks.state", "value": states, "mergeStrategy": "upsert"}
        reply = server.call("config/batchWrite", {"edits": [edit], "reloadUserConfig": True})
        if "error" in reply:
            raise RuntimeError(f"the hooks could not be trusted: {reply['error']}")


def _run_turn(server: AppServer, job: Job, report: JobReport) -> None:
    if job.get("trust_hooks"):
        _trust_hooks(server, job)
    started = server.call("thread/start", THREAD)
    if "error" in started:
        report["refusal"] = started["error"]["message"]
        return
    turn = {"threadId": started["result"]["thread"]["id"], **TURN}
    server.send({"id": "turn", "method": "turn/start", "params": turn})
    while not is_over(job, report):
        message = server.receive()
        method = message.get("method", "")
        if method.endswith(("/requestApproval", "/elicitation/request")):
            params = message["params"]
            note_prompt("user", params.get("reason") or params.get("message") or "", report)
            if job["accept"]:
                server.send({"id": message["id"], "result": _approval(message, job, report)})
        elif method == "hook/completed":
            _note_hook(message["params"]["run"], report)
        elif method == "turn/completed":
            if error := message["params"]["turn"].get("error"):
                raise RuntimeError(error["message"])
            return
        elif "error" in message or (method and "id" in message):
            raise RuntimeError(f"unexpected message from Codex: {message}")


def _note_hook(run: Json, report: JobReport) -> None:
    if run["status"] in ("blocked", "stopped"):
        report["stopping_hook"] = run["eventName"]


def _approval(request: Json, job: Job, report: JobReport) -> Json:
    """Return the reply to a request for approval.

    Only a choice that the user would be offered counts.
    """
    params = request["params"]
    lasting = job.get("lasting", "")
    if request["method"] == "item/permissions/requestApproval" and lasting != "always":
        return {"permissions": params["permissions"], "scope": lasting or "turn"}
    if request["method"] == "mcpServer/elicitation/request" and not lasting:
        return {"action": "accept", "content": {}}
    rule = {"execpolicy_amendment": params.get("proposedExecpolicyAmendment")}
    choices = {"session": "acceptForSession", "always": {"acceptWithExecpolicyAmendment": rule}}
    decision = choices.get(lasting, "accept")
    if lasting and decision not in (params.get("availableDecisions") or ["acceptForSession"]):
        report["unsupported"] = f"this prompt does not offer the answer `{lasting}`"
    return {"decision": decision}


def non_interactive(job: Job, report: JobReport) -> None:
    null = subprocess.DEVNULL
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        codex = subprocess.Popen(
            job["argv"], env=job["env"], stdin=null, stdout=null, stderr=errors
        )
        while codex.poll() is None and not is_over(job, report):
            time.sleep(0.01)
        stop(codex, job, report)
        status = codex.wait()
        errors.seek(0)
        if is_over(job, report):
            report["warnings"] += EXEC_NOTICE.findall(errors.read().partition("\nexec\n")[0])
        else:
            note_exit(status, errors.read(), report)
