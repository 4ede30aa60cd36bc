"""Arrange paths as a tree, in which a folder with one child shares that child's line."""

import ntpath
import posixpath
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from codex_guide.model import scenario as machine
from codex_guide.model.scenario import Scenario


class Branch(NamedTuple):
    # The lines drawn before the name, one character for each level: │, ├, └ or a space.
    stem: str
    name: str
    # Which of the paths this is. None for a folder that only groups others.
    row: int | None


_Entry = tuple[list[str], int]


def tree(scenarios: Sequence[Scenario]) -> list[Branch]:
    entries = [(_parts(scenario), row) for row, scenario in enumerate(scenarios)]
    return list(_branches(entries, None))


def _parts(scenario: Scenario) -> list[str]:
    """Return the action's path in parts, each folder with its separator."""
    is_windows = scenario.setup.platform == "windows"
    paths = ntpath if is_windows else posixpath
    home = machine.WINDOWS_HOME if is_windows else machine.HOME
    project = machine.WINDOWS_PROJECT if is_windows else machine.PROJECT
    written = scenario.action.path
    path = paths.normpath(paths.join(project, home + written[1:] if written[0] == "~" else written))
    if path.startswith(home + paths.sep) and not is_windows:
        path = "~" + path.removeprefix(home)
    *folders, name = path.split(paths.sep)
    parts = [*(folder + paths.sep for folder in folders), name]
    # The root of a POSIX path is no folder worth a line.
    return ["".join(parts[:2]), *parts[2:]] if parts[0] == "/" else parts


def _shared_start(paths: list[list[str]]) -> list[str]:
    levels = zip(*paths, strict=False)
    return [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]


def _branches(entries: list[_Entry], indent: str | None) -> Iterator[Branch]:
    groups: dict[str | int, list[_Entry]] = {}
    for parts, row in entries:
        groups.setdefault(parts[0] if len(parts) > 1 else row, []).append((parts, row))
    for number, group in enumerate(groups.values(), 1):
        is_last = number == len(groups)
        stem = "" if indent is None else indent + ("└" if is_last else "├")
        parts, row = group[0]
        if len(group) == 1:
            yield Branch(stem, "".join(parts), row)
            continue
        shared = _shared_start([parts[:-1] for parts, _ in group])
        yield Branch(stem, "".join(shared), None)
        below = "" if indent is None else indent + (" " if is_last else "│")
        yield from _branches([(parts[len(shared) :], row) for parts, row in group], below)
