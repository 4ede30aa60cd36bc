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

import pyte

from .job import Job, JobReport, is_over, note_exit, note_prompt, stop

ROWS, COLUMNS = 50, 240
# In seconds.
PATIENCE = 45
POLL_INTERVAL = 0.02
# Codex ignores a key that comes too soon, so a dialog that stays this long is answered again.
KEY_INTERVAL = 0.3

# What a terminal must say when asked for its cursor, its kind and its colours.
REPLIES = {
    b"\x1b[6n": b"\x1b[1;1R",
    b"\x1b[c": b"\x1b[?62c",
    b"\x1b]10;?": b"\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    b"\x1b]11;?": b"\x1b]11;rgb:0000/0000/0000\x1b\\",
}
APPROVAL = re.compile(r"(Would you like to (run|make|grant)|Do you want to approve) .*\?")
TRUST = re.compile(r"Trust this folder\?|Do you trust the contents")
# Screens that do not bear on permissions, by the choice that leaves everything as it is.
INTERRUPTION = re.compile(
    r"(?P<number>\d)\. (Use existing model|Open restricted|Continue without trusting)"
)
TRUST_HOOKS = re.compile(r"(?P<number>\d)\. Trust all and continue")


def terminal(job: Job, report: JobReport) -> None:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    pipe = subprocess.PIPE
    codex = subprocess.Popen(job["argv"], env=job["env"], stdin=theirs, stdout=theirs, stderr=pipe)
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.ByteStream(screen)
    deadline, next_key = time.monotonic() + PATIENCE, 0.0
    while not is_over(job, report):
        if time.monotonic() > deadline:
            raise RuntimeError(f"the terminal interface is stuck at:\n{_text(screen)}")
        has_output, _, _ = select.select([ours], [], [], POLL_INTERVAL)
        if has_output:
            output = os.read(ours, 65536)
            stream.feed(output)
            os.write(ours, b"".join(REPLIES[query] for query in REPLIES if query in output))
        elif codex.poll() is not None:
            note_exit(codex.returncode, codex.communicate()[1].decode(errors="replace"), report)
        elif time.monotonic() > next_key and (key := _answer(_text(screen), job, report)):
            os.write(ours, key.encode())
            next_key = time.monotonic() + KEY_INTERVAL
    stop(codex, job, report)


def _text(screen: pyte.Screen) -> str:
    """Return the screen's text.

    `screen.display` raises where a wide character has been half overwritten.
    """
    rows = (screen.buffer[row] for row in range(ROWS))
    lines = ("".join(row[column].data for column in range(COLUMNS)).strip() for row in rows)
    return "\n".join(filter(None, lines))


def _answer(screen: str, job: Job, report: JobReport) -> str:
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
    choice = (job.get("trust_hooks") and TRUST_HOOKS.search(screen)) or INTERRUPTION.search(screen)
    if not choice:
        return ""
    is_selected = f"› {choice[0]}" in screen
    return "\r" if is_selected else choice["number"]
