"""Drive the terminal interface in a pseudo-terminal, for the flags that only it takes."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from codecs import getincrementaldecoder
from collections import defaultdict

from .job import Job, Report, is_over, note_exit, note_prompt

ROWS, COLUMNS = 50, 240
PATIENCE = 45

# What a terminal must say when asked for its cursor, its kind and its colours.
REPLIES = {
    "\x1b[6n": "\x1b[1;1R",
    "\x1b[c": "\x1b[?62c",
    "\x1b]10;?": "\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    "\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\x1b\\",
}
APPROVAL = re.compile(r"(Would you like to (run|make|grant)|Do you want to approve) .*\?")
TRUST = re.compile(r"Trust this folder\?|Do you trust the contents")
# Screens that do not bear on permissions, by the choice that leaves everything as it is.
INTERRUPTION = re.compile(r"(\d)\. (Use existing model|Open restricted|Continue without trusting)")
ESCAPE = r"\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[0-Z\\]"


class Screen:
    """Enough of a terminal to read a dialog. Codex redraws only the cells that changed."""

    def __init__(self) -> None:
        self.cells: dict[int, dict[int, str]] = defaultdict(dict)
        self.row = self.column = 1
        self.unfinished = ""

    def feed(self, text: str) -> None:
        text, self.unfinished = self.unfinished + text, ""
        for token in re.finditer(rf"{ESCAPE}|\x1b\[?[0-?]*\Z|.", text, re.DOTALL):
            if token[2]:
                self._control(token[1], token[2])
            elif token[0] == "\r":
                self.column = 1
            elif token[0] == "\n":
                self.row += 1
            elif token[0][0] != "\x1b":
                self.cells[self.row][self.column] = token[0]
                self.column += 1
            elif not re.fullmatch(ESCAPE, token[0]):
                self.unfinished = token[0]

    def _control(self, arguments: str, command: str) -> None:
        if command == "H":
            row, _, column = arguments.partition(";")
            self.row, self.column = int(row or 1), int(column or 1)
        elif command in "JK":
            line = self.cells[self.row]
            self.cells[self.row] = {at: line[at] for at in line if at < self.column}
            if command == "J":
                self.cells.update({below: {} for below in self.cells if below > self.row})

    def text(self) -> str:
        lines = (line for _, line in sorted(self.cells.items()) if line)
        return "\n".join(
            "".join(line.get(at, " ") for at in range(1, max(line) + 1)).strip() for line in lines
        )


def terminal(job: Job, report: Report) -> None:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    pipe = subprocess.PIPE
    codex = subprocess.Popen(job["argv"], env=job["env"], stdin=theirs, stdout=theirs, stderr=pipe)
    screen, decoder = Screen(), getincrementaldecoder("utf-8")("replace")
    deadline, next_key = time.monotonic() + PATIENCE, 0.0
    while not is_over(job, report):
        if time.monotonic() > deadline:
            raise RuntimeError(f"the terminal interface is stuck at:\n{screen.text()}")
        if select.select([ours], [], [], 0.02)[0]:
            text = decoder.decode(os.read(ours, 1 << 16))
            screen.feed(text)
            os.write(ours, "".join(REPLIES[query] for query in REPLIES if query in text).encode())
        elif codex.poll() is not None:
            errors = codex.communicate()[1].decode(errors="replace")
            note_exit(codex.returncode, re.sub(ESCAPE, "", errors), report)
        # Codex ignores a key that comes too soon, so a dialog that stays is answered again.
        elif time.monotonic() > next_key and (key := _answer(screen.text(), job, report)):
            os.write(ours, key.encode())
            next_key = time.monotonic() + 0.3
    codex.kill()


def _answer(screen: str, job: Job, report: Report) -> str:
    if question := APPROVAL.search(screen):
        note_prompt("user", question[0], report)
        return "y" if job["accept"] else ""
    if TRUST.search(screen):
        if job["may_trust"]:
            return "\r"
        report["unsupported"] = (
            "these flags need the terminal interface, which does not start in this folder "
            "without saving trust; give the project a `trust_level`"
        )
    choice = INTERRUPTION.search(screen)
    if not choice:
        return ""
    return "\r" if f"› {choice[0]}" in screen else choice[1]
