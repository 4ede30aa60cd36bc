"""A finding: a mistake that `check` reports, or a way out that `audit` does.

Codes are stable, since people pass them to `--ignore`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from codex_guide.model.edit import Edit
from codex_guide.model.fields import NOTHING
from codex_guide.model.message import Message, message
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import Location

# An error stops Codex, makes it drop a file, or lets the agent out. With a warning, a setting does
# not do what it says. A note is about something that works as written, and is easy to misjudge.
SEVERITIES = ("error", "warning", "note")

Mover = Callable[[Location | None], Location | None]


class Kind(NamedTuple):
    code: str
    severity: str
    # The page that explains it, relative to a language's folder.
    page: str
    # `finding` for a mistake and `way` for a way out. The catalogs' keys start with it.
    family: str


class Finding(NamedTuple):
    kind: Kind
    # The line to change.
    location: Location | None
    # A mistake has one, its cause. A way out has each step from the setting to the harm.
    steps: tuple[Message, ...]
    fix: Message
    # All the keys, paths, hosts or commands that it is about, of which the steps give an example.
    # A command may hold a token, so a way's subjects are never printed.
    subjects: frozenset[str] = frozenset()
    # The reader seems to mean it, so `check` is silent and only `explain` lists it.
    is_meant: bool = False
    # What sets a way apart from others of its kind. It is printed, and an acceptance names it.
    subject: str = ""
    # The fix as data, by file. It is empty for a fix that no setting expresses.
    edits: Mapping[str, Edit] = NOTHING
    # The everyday actions that the fix takes away. None until the fix has been tried.
    fix_costs: tuple[Action, ...] | None = None

    @property
    def code(self) -> str:
        return self.kind.code

    @property
    def severity(self) -> str:
        return self.kind.severity

    @property
    def cause(self) -> Message:
        return self.steps[0]

    @property
    def title(self) -> Message:
        return message(f"{self.kind.family}.{self.code}.title")

    def placed(self, move: Mover) -> "Finding":
        """Return the same, with the files under other names."""
        steps = tuple(each._replace(location=move(each.location)) for each in self.steps)
        return self._replace(location=move(self.location), steps=steps)


def each_once(findings: Iterable[Finding]) -> list[Finding]:
    unique = {(f.code, f.location, repr([step[:2] for step in f.steps])): f for f in findings}
    return list(unique.values())


def file_of(location: Location | None) -> str:
    return location.file if location else ""
