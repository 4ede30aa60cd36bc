"""Let a long run show how far it is, and go on from there after an interruption."""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from codex_guide.lab.releases import cache_folder

SECONDS_BETWEEN_LINES = 15
INTERRUPTED = 130
Item = TypeVar("Item")


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    """Yield the items, and print their count now and then. Plain lines also suit a job's log."""
    start = last_line = time.monotonic()
    for done, item in enumerate(items, 1):
        now = time.monotonic()
        if done < total and now - last_line >= SECONDS_BETWEEN_LINES:
            print(f"{title}: {done} of {total}, after {now - start:.0f} s", file=sys.stderr)
            last_line = now
        yield item


class Journal:
    """What Codex has answered so far in one command. Without a path, it keeps nothing.

    An answer counts only on the day of its run and with the same lab, so that no evidence gets a
    later date than it had, or a judgement that the lab would no longer make.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._answers: dict[str, Any] = {}
        self._writing = Lock()
        sources = sorted(Path(__file__).parent.rglob("*.py")) if path else []
        self._lab = _digest([source.read_bytes() for source in sources])
        if path and path.exists():
            print("Resuming an interrupted run. Today's answers are kept.", file=sys.stderr)
            for line in path.read_bytes().splitlines():
                # A killed run may have left half a line.
                with suppress(ValueError):
                    self._answers |= json.loads(line)

    def recall(self, question: object) -> Any:
        return self._answers.get(self._key(question)) if self._answers else None

    def keep(self, question: object, answer: object) -> None:
        if self._path:
            with self._writing, self._path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps({self._key(question): answer}))

    def _key(self, question: object) -> str:
        return _digest((question, self._lab, datetime.now(UTC).date()))


@contextmanager
def open_journal(command: object) -> Iterator[Journal]:
    """Yield the journal of a command in this folder. Only an unfinished run leaves it behind."""
    path = cache_folder() / "unfinished" / f"{_digest((Path.cwd(), command))}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    yield Journal(path)
    path.unlink(missing_ok=True)


def interruptible(command: Callable[[], int]) -> int:
    """Return a command's exit code. Ctrl-C ends it with advice, and without a traceback."""
    try:
        return command()
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to resume.", file=sys.stderr)
        return INTERRUPTED


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]
