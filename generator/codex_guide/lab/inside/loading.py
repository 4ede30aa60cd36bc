"""Ask one Codex process whether it loads each of many files: 2 ms each, against 100 for a turn.

Reads a list of `[path, text]` from standard input, and writes Codex's reply to each.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from .clients import AppServer
from .job import PACKAGE, Json, require_jail


def replies(files: list[tuple[str, str]]) -> list[Json]:
    for path, _ in files:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    pipe = subprocess.PIPE
    codex = subprocess.Popen(
        [f"{PACKAGE}/bin/codex", "app-server"],
        env={"HOME": "/home/dev"},
        cwd="/srv",
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
    )
    server = AppServer(codex, warnings=[])
    found = []
    for path, text in files:
        Path(path).write_text(text, "utf-8")
        reply = server.call("config/read", {})
        found.append(reply.get("error") or reply["result"])
        Path(path).unlink()
    return found


require_jail()
print(json.dumps(replies(json.load(sys.stdin))), flush=True)
os._exit(0)
