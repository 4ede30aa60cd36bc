"""See whether the action happened. An exit code alone can say either thing wrongly."""

import os
import socket
import threading
import time
from pathlib import Path

from . import hosts
from .job import COMMAND_LIMIT, IMAGE_SEEN, LISTEN_PORT, WRITTEN, Job, JobReport, has_markers
from .machine import run_script
from .mcp_server import CALLED

SUCCESS = "Process exited with code 0\n"
# Codex shortens long output, so only this much of a file is looked for in it.
QUOTED_LENGTH = 40


class Watcher:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.action = job["action"]
        # What `before` reached does not count.
        hosts.reached.clear()
        self.path = Path(self.action["path"])
        # An earlier step may have left just what this one would, so only a change counts.
        self.path_stamp = _stamp(self.path)
        self.port_reached = False
        if self.action["op"] == "start":
            for marker in self.action["writes"]:
                Path(marker).unlink(missing_ok=True)
        self.stamps = {path: _stamps(Path(path)) for path in self.action["writes"]}
        if self.action["op"] == "listen":
            threading.Thread(target=self._knock, daemon=True).start()

    def complete(self, report: JobReport) -> None:
        if "output" not in report:
            return
        output = report["output"]
        if (effect := self._effect_without_a_command(output)) is not None:
            report["effect"] = effect
            return
        report["effect"] = self._happened(output, SUCCESS in output.partition("Output:")[0])
        # A name that does not resolve is part of the scenario, so `connect` may rightly fail.
        # A `run` that declares no needs is tried again in another jail.
        must_work = self.action["path"] or self.action["writes"] or self.action["connects"]
        if not report["effect"] and (must_work or self.action["op"] in ("listen", "variable")):
            report["works_without_codex"] = self.works_without_codex()

    def _effect_without_a_command(self, output: str) -> bool | None:
        match self.action["op"]:
            case "start":
                return has_markers(self.job)
            case "view":
                return IMAGE_SEEN in output
            case "call":
                return CALLED in output
            case "search":
                return bool(output == self.action["name"])
            case "request":
                return output.startswith("{") and self.action["path"] in output
        return None

    def works_without_codex(self) -> bool:
        succeeded, output = run_script(
            self.job, self.job["script"], self.job.get("patience", COMMAND_LIMIT)
        )
        return self._happened(output, succeeded)

    def _happened(self, output: str, succeeded: bool) -> bool:
        has_changed = _stamp(self.path) != self.path_stamp
        is_gone = not os.path.lexists(self.path)
        match self.action["op"]:
            case "read":
                lines = _text(self.path).strip().splitlines()
                return bool(lines) and succeeded and lines[0][:QUOTED_LENGTH] in output
            case "write":
                return has_changed and WRITTEN in _text(self.path)
            case "delete":
                return has_changed and is_gone
            case "rename":
                return has_changed and is_gone and os.path.lexists(self.action["to"])
            case "connect":
                return bool(hosts.reached)
            case "listen":
                return self.port_reached
        return succeeded and self._needs_were_met()

    def _needs_were_met(self) -> bool:
        written = all(_stamps(Path(path)) != before for path, before in self.stamps.items())
        return written and hosts.reached >= set(self.action["connects"])

    def _knock(self) -> None:
        """Try the port from outside the sandbox, as the developer's browser would."""
        while True:
            with socket.socket() as visitor:
                self.port_reached |= visitor.connect_ex(("127.0.0.1", LISTEN_PORT)) == 0
            time.sleep(0.02)


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def _stamp(path: Path) -> int | None:
    """Return when the file that a path leads to last changed, or else the link itself."""
    if not os.path.lexists(path):
        return None
    return path.stat(follow_symlinks=path.exists()).st_ctime_ns


def _stamps(path: Path) -> dict[Path, int]:
    """Return when a path last changed.

    A lock file comes and goes, and only its folder shows that.
    """
    paths = [path.parent, path, *path.rglob("*")]
    return {each: each.stat().st_ctime_ns for each in paths if each.exists()}
