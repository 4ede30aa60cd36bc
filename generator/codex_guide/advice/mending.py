"""Get past one mistake to find the next. The model, like Codex, stops at the first.

The line at fault is blanked in a copy of its file, and loading starts again.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from codex_guide.model.host.disk import Kind
from codex_guide.model.host.machine import Machine
from codex_guide.model.limits import MAX_FILE_BYTES
from codex_guide.model.verdict import NoVerdictError, Reason

Loaded = TypeVar("Loaded")

# Each mend costs a reload. Past either limit, the rest of a faulty file is left out.
MAX_MENDS = 30
_MAX_RELOADED_CHARACTERS = MAX_FILE_BYTES // 2
# Without a line that holds one of these, the policy is no longer the one that was meant.
_DECIDES = (
    r"sandbox|permissions|network|enabled|extends|trust_level|domains|(allow|deny|read|write)\W"
    r"|approval_policy(?!\W+untrusted)"
)
_RULE_CALL = r"\ufeff?(?:prefix_rule|network_rule|host_executable)\b"


class Mender:
    """A disk that shows the machine's files without the mistakes met so far."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine._replace(disk=self)
        self.errors: list[NoVerdictError] = []
        # False once something that shapes the policy has been left out.
        self.is_faithful = True
        self._disk = machine.disk
        self._paths: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._hidden: set[str] = set()
        self._mends = self._reloaded = 0

    def attempt(self, load: Callable[[], Loaded]) -> Loaded | None:
        """Load, mending as needed. None if a mistake is not in a file."""
        while True:
            try:
                return load()
            except NoVerdictError as error:
                if self.is_faithful or not _may_follow_from_mending(error.reason):
                    self.errors.append(error)
                if not self._mend(error.reason):
                    return None

    def _mend(self, reason: Reason) -> bool:
        path = self._paths.get(reason.location.file) if reason.location else None
        # A legacy table is a mistake only together with `--profile`.
        if path is None or path in self._hidden or reason.code == "config.legacy-table":
            self.is_faithful = False
            return False
        text = self._texts.get(path, "")
        self._mends += 1
        self._reloaded += len(text)
        lines = text.split("\n")
        span = _span_at_fault(lines, reason, is_rules=path.endswith(".rules"))
        if span and self._mends <= MAX_MENDS and self._reloaded <= _MAX_RELOADED_CHARACTERS:
            changes_policy = re.search(_DECIDES, lines[span.start]) is not None
            lines[span.start : span.stop] = [""] * len(span)
            self._texts[path] = "\n".join(lines)
        else:
            changes_policy = True
            self._hidden.add(path)
        self.is_faithful &= not changes_policy or path.endswith(".rules")
        return True

    def kind(self, path: str) -> Kind | None:
        self._paths[self.machine.show(path)] = path
        return None if path in self._hidden else self._disk.kind(path)

    def read(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self._disk.read(path)
        return self._texts[path]

    def is_link(self, path: str) -> bool:
        return self._disk.is_link(path)

    def real(self, path: str) -> str:
        return self._disk.real(path)

    def files_below(self, folder: str, depth: int | None) -> tuple[str, ...]:
        return self._disk.files_below(folder, depth)

    def names(self, folder: str) -> list[str]:
        return [] if folder in self._hidden else self._disk.names(folder)


def _may_follow_from_mending(reason: Reason) -> bool:
    about_absence = ("profile.not-selected", "profile.undefined", "requirements.", "flag.")
    return reason.code.startswith((*about_absence, "sandbox."))


def _span_at_fault(lines: list[str], reason: Reason, is_rules: bool) -> range | None:
    """The lines that can go without changing how the others are read."""
    index = reason.location.line - 1 if reason.location else -1
    if not 0 <= index < len(lines) or not lines[index].strip():
        return None
    if is_rules:
        return _rule_span(lines, index)
    line = lines[index].lstrip("\ufeff \t")
    stands_alone = (
        not line.startswith(("[", "［", "【"))
        and all(line.count(opener) == line.count(closer) for opener, closer in ("[]", "{}"))
        and not re.search("\"\"\"|'''", line)
    )
    # A plain syntax error often shows up lines after its cause.
    return range(index, index + 1) if stands_alone and reason.code != "config.syntax" else None


def _rule_span(lines: list[str], index: int) -> range | None:
    """The whole call around a line, if it stands at the top level."""
    starts = [number for number, line in enumerate(lines) if re.match(r"\ufeff?\w", line)]
    start = max((number for number in starts if number <= index), default=None)
    if start is None or not re.match(_RULE_CALL, lines[start]):
        return None
    stop = min((number for number in starts if number > index), default=len(lines))
    call = "".join(line.partition("#")[0] for line in lines[start:stop]).rstrip()
    return range(start, stop) if call.endswith((")", "）")) else None
