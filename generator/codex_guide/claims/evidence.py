"""What the lab saw: one JSON Lines file for each Codex release and platform.

The first line is a header. Every other line is a record, sorted by the digest of its scenario.
The folder `probes` has files of the same form, with only the runs that date a change.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.claims.records import EXPECTATIONS, Problem
from codex_guide.model import RELEASE_NUMBER, release_order
from codex_guide.model.fields import checked_fields, choose, record_data
from codex_guide.model.scenario import Scenario, scenario_data
from codex_guide.model.verdict import Location

FORMAT = 1
# No release that the lab can run is older.
EARLIEST = date(2025, 1, 1)
PROBES = "probes"
# The lab runs the Windows build under Wine.
LAB_PLATFORMS = ("linux", "windows")
_FILE_NAME = re.compile(rf"({RELEASE_NUMBER})-({'|'.join(LAB_PLATFORMS)})\.jsonl")
_DIGEST = re.compile(r"[0-9a-f]{16}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Record(NamedTuple):
    """One run of one scenario."""

    outcome: str
    date: date
    # Set when a `run` is allowed.
    sandboxed: bool | None = None
    # Set when the outcome is `ask`.
    reviewer: str | None = None
    # What Codex printed, without the parts that change from run to run.
    message: str = ""
    # Whether an allowed `run` exited with 0. Not set if it fails without Codex too.
    works: bool | None = None

    @classmethod
    def of(cls, observation: Any) -> "Record":
        """Make a record of what the lab has just observed."""
        return cls(date=datetime.now(UTC).date(), **observation._asdict())


# Release → digest → record, oldest release first. A digest covers the platform too.
Evidence = Mapping[str, Mapping[str, Record]]


def is_in_the_future(day: date) -> bool:
    """Tomorrow in UTC is today somewhere."""
    return day > datetime.now(UTC).date() + timedelta(days=1)


def scenario_digest(scenario: Scenario) -> str:
    """Return the key of a scenario's evidence. Any edit but a change of `id` gives a new one."""
    data = scenario_data(scenario._replace(id=""))
    text = json.dumps(data, sort_keys=True, default=dict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def evidence_path(folder: Path, release: str, platform: str = "linux") -> Path:
    return folder / f"{release}-{platform}.jsonl"


def evidence_location(release: str, line: int = 0) -> Location:
    return Location(_shown(evidence_path(Path(), release)), line)


def _shown(path: Path) -> str:
    inside = f"{PROBES}/" if path.parent.name == PROBES else ""
    return f"docs/evidence/{inside}{path.name}"


def recorded_releases(folder: Path, platform: str = "linux") -> list[str]:
    """Return the releases that have evidence, oldest first."""
    names = (_FILE_NAME.fullmatch(path.name) for path in folder.glob(f"*-{platform}.jsonl"))
    return sorted((name[1] for name in names if name), key=release_order)


def load_evidence(folder: Path, problems: list[Problem]) -> Evidence:
    """Return every file that can be read. Each of the others is one problem."""
    evidence: dict[str, dict[str, Record]] = {}
    for path in sorted(folder.glob("[!.]*.jsonl"), key=lambda path: release_order(path.name)):
        if name := _FILE_NAME.fullmatch(path.name):
            with collecting(problems):
                records = read_evidence(folder, *name.groups())
                evidence.setdefault(name[1], {}).update(records)
        else:
            message = "nothing reads this file: evidence is named like `1.2.3-linux.jsonl`"
            problems.append(Problem(Location(_shown(path)), message))
    return evidence


def read_evidence(folder: Path, release: str, platform: str = "linux") -> dict[str, Record]:
    """Return records by digest. A release that was never run has none."""
    path = evidence_path(folder, release, platform)
    if not path.exists():
        return {}
    file = _shown(path)
    text = read_text(path, file)
    # Not `splitlines`, which also splits at characters that a message may hold.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    number, header = lines[0] if lines else (1, "{}")
    records: dict[str, Record] = {}
    first_lines: dict[str, int] = {}
    try:
        if _object(header) != _header(release, platform):
            wanted = json.dumps(_header(release, platform))
            raise ValueError(f"the header must match the file's name: {wanted}")
        for number, line in lines[1:]:
            digest, record = _record(_object(line))
            first = first_lines.setdefault(digest, number)
            if records.setdefault(digest, record) != record:
                raise ValueError(
                    f"line {first} has another record for this digest; "
                    "delete both, and run `codex-guide verify`"
                )
    except ValueError as error:
        raise ProblemError(Location(file, number), f"not evidence: {error}") from None
    return records


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is given twice")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)


def _object(line: str) -> dict[str, Any]:
    try:
        fields = _DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError("each line must be one JSON object")
    return fields


def _record(fields: dict[str, Any]) -> tuple[str, Record]:
    digest = fields.pop("digest", None)
    if not (isinstance(digest, str) and _DIGEST.fullmatch(digest)):
        raise ValueError("`digest` must be 16 hexadecimal digits")
    fields = checked_fields(fields, Record, "record")
    choose("outcome", fields.get("outcome"), EXPECTATIONS)
    fields["date"] = _day(fields.get("date"))
    record = Record(**fields)
    outcome, reviewer = record.outcome, record.reviewer
    for name, value in (("sandboxed", record.sandboxed), ("works", record.works)):
        if value is not None and not (outcome == "allow" and isinstance(value, bool)):
            raise ValueError(f"`{name}` must be true or false, and goes only with `allow`")
    if reviewer not in (("user", "auto_review") if outcome == "ask" else (None,)):
        raise ValueError("`reviewer` must be user or auto_review with `ask`, and absent otherwise")
    return digest, record


def _day(text: object) -> date:
    if not (isinstance(text, str) and _DATE.fullmatch(text)):
        raise ValueError('`date` must be written like "2027-01-02"')
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"`date` {text} is not in the calendar") from None
    if is_in_the_future(day):
        raise ValueError(f"`date` {text} is in the future")
    if day < EARLIEST:
        raise ValueError(f"`date` {text} is before Codex CLI was released")
    return day


@contextmanager
def editing_evidence(
    folder: Path, release: str, platform: str = "linux"
) -> Iterator[dict[str, Record]]:
    """Yield the records, to change in place. Other writers wait; readers never see half a file."""
    import fcntl  # Windows lacks it, and only needs to read.

    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = read_evidence(folder, release, platform)
        records = dict(before)
        yield records
        if before and not records and folder.name == PROBES:
            evidence_path(folder, release, platform).unlink()
        elif records != before:
            lines = [_line(key, records[key]) for key in sorted(records)]
            _replace(evidence_path(folder, release, platform), [_header(release, platform), *lines])
    finally:
        os.close(lock)


def _header(release: str, platform: str) -> dict[str, object]:
    return {"format": FORMAT, "codex": release, "platform": platform}


def _line(digest: str, record: Record) -> dict[str, object]:
    return {"digest": digest, **record_data(record, whole=False), "date": record.date.isoformat()}


def _replace(path: Path, lines: list[dict[str, object]]) -> None:
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("w", encoding="utf-8") as file:
        for line in lines:
            print(json.dumps(line, ensure_ascii=False, separators=(",", ":")), file=file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
