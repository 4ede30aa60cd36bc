"""What `&&`, `||`, `|`, `;`, `&` and structures mean for each command of a script."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from codex_guide.model.syntax.shell import Call

# The shell reader does not mark these. A match in quoted text only makes the answer less sure.
_NEGATION = re.compile(r"(?:^|[;&|\n])[ \t]*!\s")
_BACKGROUND = re.compile(r"(?<![&<>|])&(?![&>])")


class ScriptStep(NamedTuple):
    call: Call
    # The script fails if this does.
    decides: bool
    # Its `cd` or assignment holds for the rest of its `&&` chain.
    lasts: bool


def steps_of(text: str, calls: Sequence[Call]) -> list[ScriptStep]:
    outer = [number for number, call in enumerate(calls) if not call.is_nested]
    deciding = set() if _NEGATION.search(text) else _deciding(calls, outer)
    passing = _in_pipelines(calls, outer)
    if _BACKGROUND.search(text):
        passing |= _in_background(calls, outer)
    return [
        ScriptStep(call, n in deciding, not (call.is_nested or call.joiner == "||" or n in passing))
        for n, call in enumerate(calls)
    ]


def _deciding(calls: Sequence[Call], outer: list[int]) -> set[int]:
    """Return the commands that end a pipeline in the last `&&` chain, after any `||`."""
    deciding = []
    ends_pipeline = True
    for number in reversed(outer):
        joiner = calls[number].joiner
        if ends_pipeline:
            deciding.append(number)
        ends_pipeline = joiner == "&&"
        if joiner == "||":
            # That pipeline may not run at all.
            deciding.pop()
        if joiner in ("", "||"):
            break
    return set(deciding)


def _in_pipelines(calls: Sequence[Call], outer: list[int]) -> set[int]:
    return {number for pair in pairwise(outer) if calls[pair[1]].joiner == "|" for number in pair}


def _in_background(calls: Sequence[Call], outer: list[int]) -> set[int]:
    found: set[int] = set()
    chain: list[int] = []
    for number in outer:
        call = calls[number]
        if not call.joiner:
            if not (call.words or call.redirects):
                found.update(chain)
            chain = []
        chain.append(number)
    return found
