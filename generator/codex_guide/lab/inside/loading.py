"""Ask one Codex process whether it loads each of many files: 2 ms each, against 100 for a turn.

Reads a list of `[path, text]` from standard input, and writes Codex's reply to each.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .clients import INITIALIZE
from .job import PACKAGE, require_jail


def replies(files: list[tuple[str, str]]) -> list[dict[str, Any]]:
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

    def call(method: str, params: object) -> dict[str, Any]:
        assert codex.stdin and codex.stdout
        codex.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\n"
        )
        codex.stdin.flush()
        messages: Iterator[dict[str, Any]] = map(json.loads, codex.stdout)
        return next(message for message in messages if "id" in message)

    call("initialize", INITIALIZE)
    found = []
    for path, text in files:
        Path(path).write_text(text, "utf-8")
        reply = call("config/read", {})
        found.append(reply.get("error") or reply["result"])
        Path(path).unlink()
    return found


require_jail()
print(json.dumps(replies(json.load(sys.stdin))), flush=True)
os._exit(0)
