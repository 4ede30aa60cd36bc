"""Get past one syntax error to the next. The libraries that parse for us stop at the first."""

import re
from collections.abc import Callable
from typing import TypeVar

from codex_guide.model.limits import MAX_FILE_BYTES, MAX_MISTAKES
from codex_guide.model.mistakes import Report
from codex_guide.model.verdict import NoVerdictError

Parsed = TypeVar("Parsed")
# Given the lines and the index of one: the lines that can go without changing how others are read.
Skip = Callable[[list[str], int], range]

_MAX_REPARSED_CHARACTERS = MAX_FILE_BYTES // 2
_RULE_CALL = r"\ufeff?(?:prefix_rule|network_rule|host_executable)\b"


def parse_past_mistakes(
    parse: Callable[[str], Parsed], text: str, skip: Skip, report: Report
) -> Parsed | None:
    """Parse a text past its mistakes.

    Return None if one cannot be skipped, or there are too many.
    """
    lines = text.split("\n")
    affordable_retries = _MAX_REPARSED_CHARACTERS // (len(text) + 1)
    for _ in range(min(MAX_MISTAKES, 1 + affordable_retries)):
        try:
            return parse("\n".join(lines))
        except NoVerdictError as error:
            report(error)
            code, place = error.reason.code, error.reason.location
        # A plain TOML syntax error often shows up lines after its cause.
        if code == "config.syntax" or not (place and 0 < place.line <= len(lines)):
            break
        skipped = skip(lines, place.line - 1)
        if not skipped:
            break
        for index in skipped:
            lines[index] = ""
    return None


def toml_line(lines: list[str], index: int) -> range:
    """Return the line, unless it is a table's header or a part of a longer value."""
    line = lines[index].lstrip("\ufeff \t")
    is_header = line.startswith(("[", "［", "【"))
    is_balanced = line.count("[") == line.count("]") and line.count("{") == line.count("}")
    has_long_string = '"""' in line or "'''" in line
    if line.strip() and is_balanced and not (is_header or has_long_string):
        return range(index, index + 1)
    return range(0)


def rule_call(lines: list[str], index: int) -> range:
    """Return the whole call around a line, if it stands at the top level."""
    starts = [number for number, line in enumerate(lines) if re.match(r"\ufeff?\w", line)]
    start = max((number for number in starts if number <= index), default=None)
    if start is None or not re.match(_RULE_CALL, lines[start]):
        return range(0)
    end = min((number for number in starts if number > index), default=len(lines))
    call = "".join(line.partition("#")[0] for line in lines[start:end]).rstrip()
    return range(start, end) if call.endswith((")", "）")) else range(0)
