"""Audit files by name, away from the machine that they are for."""

import re
from collections.abc import Iterable, Iterator, Sequence

from codex_guide.advice.assumptions import survey_with_named_files
from codex_guide.advice.audit.audit import audit, in_order
from codex_guide.advice.audit.comparison import Comparison, compare, joined
from codex_guide.advice.audit.samples import VARIABLES
from codex_guide.advice.audit.ways import Way
from codex_guide.advice.given_files import GivenFile, Placement, place_together, placements
from codex_guide.advice.survey import Survey
from codex_guide.model.host.paths import parent

_HOME = re.compile(r"""["'](/(?:home|Users)/[\w.-]+|/root)["'/]""")
_WINDOWS_HOME = re.compile(r"""(?i)["'](\w:[\\/]+Users[\\/]+[^\\/"']+)""")


def audit_files(files: Sequence[GivenFile], platform: str, own_home: str) -> list[Way]:
    files = _that_load(files)
    home = home_in(_settings_text(files), platform, own_home)
    # A file that only lies near a project's `.codex` must not seem to limit it.
    found = [file for file in files if "/.codex/" in file.path and not file.is_named]
    others = [file for file in files if "/.codex/" not in file.path or file.is_named]
    groups = [group for group in (found, others) if group]
    every = [each for group in groups for each in placements(group, platform, home)]
    every += (each for group in _as_configs(files) for each in placements(group, platform, home))
    return in_order(
        way for each in every for way in _renamed(audit(_survey(each), False).ways, each)
    )


def compare_files(
    old: Sequence[GivenFile], new: Sequence[GivenFile], platform: str, own_home: str
) -> Comparison:
    """Each side must be what one machine could hold."""
    home = home_in(_settings_text([*old, *new]), platform, own_home)
    old_configs = [file._replace(kind="config") for file in old if file.is_guess]
    pairs = [(old, new), *((old_configs[:1], group) for group in _as_configs(new))]
    found = []
    for pair in pairs:
        before, after = (place_together(_that_load(f), platform, home, VARIABLES) for f in pair)
        surveys = _survey(before), _survey(after)
        openings, ways, closings = compare(*surveys, sees_disk=False)
        openings = [each._replace(location=after.located(each.location)) for each in openings]
        blamed = before if surveys[1].policy and not surveys[0].policy else after
        found.append(Comparison(openings, [*_renamed(ways, blamed)], closings))
    return joined(found)


def _as_configs(files: Sequence[GivenFile]) -> Iterator[list[GivenFile]]:
    """A file that looks like another kind is also taken for a config, if Codex could load it so."""
    for file in files:
        if file.is_guess:
            alone = [file._replace(kind="config")]
            stop = _survey(place_together(alone, "linux")).stop
            if stop is None or stop.outcome != "invalid":
                yield alone


def _that_load(files: Sequence[GivenFile]) -> list[GivenFile]:
    """What Codex passes over in a `.codex` folder must not seem to close anything."""

    def is_ignored(file: GivenFile) -> bool:
        if file.kind == "rules":
            return file.is_link and "/.codex/" in file.path
        return file.kind in ("requirements", "managed") and parent(file.path).endswith("/.codex")

    return [file for file in files if not is_ignored(file)]


def _settings_text(files: Sequence[GivenFile]) -> str:
    return "\n".join(file.text for file in files if file.kind != "rules")


def home_in(text: str, platform: str, own_home: str) -> str:
    """A file that spells out a home folder is taken to be that user's."""
    if re.search(rf"""["']{re.escape(own_home)}["'/]""", text) and platform != "windows":
        return own_home
    named = (_WINDOWS_HOME if platform == "windows" else _HOME).search(text)
    return named[1] if named else ""


def _survey(placement: Placement) -> Survey:
    return survey_with_named_files(placement.machine, placement.args)


def _renamed(ways: Iterable[Way], placement: Placement) -> Iterator[Way]:
    return (found.placed(placement.located) for found in ways)
