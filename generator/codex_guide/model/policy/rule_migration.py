"""The broad allow rules that Codex deletes from `default.rules`, once.

It does so at its first start, and then leaves a marker file (execpolicy/src/sandbox_migration.rs).
"""

import json
import re

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child

MARKER = ".sandbox_migration"

# Programs, each too broad alone and with any one of these words (core/src/exec_policy.rs).
_TOO_BROAD = {
    "bash sh zsh /bin/bash /bin/sh /bin/zsh": "-c -lc",
    "dash fish ksh": "-c",
    "cmd cmd.exe": "/c /k",
    "powershell powershell.exe": "-c -command -encodedcommand -file",
    "pwsh": "-c -command -e -ec -encodedcommand -f -file",
    "python python3": "- -c",
    "py": "-3",
    "julia lua node nodejs perl ruby": "-e",
    "bun": "-e run",
    "deno": "eval",
    "php": "-r",
    "env git osascript pypy pypy3 pythonw pyw rm rscript sudo": "",
}
_PATTERNS = [
    *([program, "run"] for program in ("npm", "pnpm", "yarn")),
    *([program] for programs in _TOO_BROAD for program in programs.split()),
    *(
        [program, word]
        for programs, words in _TOO_BROAD.items()
        for program in programs.split()
        for word in words.split()
    ),
]
# Only a line that is spelt exactly as Codex saves one.
_SAVED_RULE = re.compile(r'prefix_rule\(pattern=(.{1,200}), decision="allow"\)\r?')


def after_migration(machine: Machine, path: str, text: str) -> tuple[str, list[int]]:
    """Return the text that Codex loads, with its lines in place, and the lines that it deletes."""
    home = machine.codex_home
    if path != child(home, "rules/default.rules") or machine.disk.kind(child(home, MARKER)):
        return text, []
    lines = text.split("\n")
    deleted = [number for number, line in enumerate(lines, 1) if _is_too_broad(line)]
    for number in deleted:
        lines[number - 1] = ""
    return "\n".join(lines), deleted


def _is_too_broad(line: str) -> bool:
    saved = _SAVED_RULE.fullmatch(line)
    try:
        return bool(saved and saved[1].isascii() and json.loads(saved[1].lower()) in _PATTERNS)
    except ValueError:
        return False
