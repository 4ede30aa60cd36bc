"""Audit files by name, away from the machine that they are for."""

import re
from collections.abc import Iterable, Iterator, Sequence

from codex_guide.advice.assumptions import survey_with_named_files
from codex_guide.advice.audit.audit import audit, in_order
from codex_guide.advice.audit.comparison import Comparison, compare
from codex_guide.advice.audit.ways import Way
from codex_guide.advice.given_files import GivenFile, Placement, place_together, placements
from codex_guide.advice.survey import Survey

_HOME = re.compile(r"""["'](/(?:home|Users)/[\w.-]+|/root)["'/]""")
_WINDOWS_HOME = re.compile(r"""(?i)["'](\w:[\\/]+Users[\\/]+[^\\/"']+)""")


def audit_files(files: Sequence[GivenFile], platform: str, own_home: str) -> list[Way]:
    files = _that_load(files)
    every = placements(files, platform, home_in(_settings_text(files), platform, own_home))
    return in_order(
        found for each in every for found in _renamed(audit(_survey(each), False).ways, each)
    )


def compare_files(
    old: Sequence[GivenFile], new: Sequence[GivenFile], platform: str, own_home: str
) -> Comparison:
    """Each side must be what one machine could hold."""
    home = home_in(_settings_text([*old, *new]), platform, own_home)
    before, after = (place_together(_that_load(files), platform, home) for files in (old, new))
    surveys = _survey(before), _survey(after)
    openings, ways, closings = compare(*surveys, sees_disk=False)
    openings = [each._replace(location=after.located(each.location)) for each in openings]
    return Comparison(openings, [*_renamed(ways, after if surveys[0].policy else before)], closings)


def _that_load(files: Sequence[GivenFile]) -> list[GivenFile]:
    """Codex ignores requirements in a `.codex` folder, so they must not seem to close anything."""
    return [f for f in files if not f.path.endswith("/.codex/requirements.toml")]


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
