"""What the lab saw: one JSON Lines file for each Codex release and platform.

The first line is a header. Every other line is a record, sorted by the digest of its scenario.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from codex_guide.claims.records import EXPECTATIONS
from codex_guide.model.scenario import Scenario, scenario_data

FORMAT = 1


class EvidenceError(ValueError):
    """An evidence file cannot be read. The message names the file and line."""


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


def scenario_digest(scenario: Scenario) -> str:
    """The key of a scenario's evidence. Any edit but a change of `id` gives a new one."""
    data = scenario_data(scenario._replace(id=""))
    text = json.dumps(data, sort_keys=True, default=dict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def evidence_path(folder: Path, release: str, platform: str = "linux") -> Path:
    return folder / f"{release}-{platform}.jsonl"


def recorded_releases(folder: Path, platform: str = "linux") -> list[str]:
    """The releases that have evidence, oldest first."""
    suffix = f"-{platform}.jsonl"
    releases = (path.name.removesuffix(suffix) for path in folder.glob(f"[0-9]*{suffix}"))
    return sorted(releases, key=release_order)


def release_order(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]


def read_evidence(folder: Path, release: str, platform: str = "linux") -> dict[str, Record]:
    """Records by digest. A release that was never run has none."""
    path = evidence_path(folder, release, platform)
    if not path.exists():
        return {}
    header, *lines = path.read_bytes().splitlines() or [b""]
    number = 1
    records = {}
    try:
        if json.loads(header) != _header(release, platform):
            raise ValueError(f"the header must be {json.dumps(_header(release, platform))}")
        for line in lines:
            number += 1
            fields = dict(json.loads(line))
            digest = fields.pop("digest")
            records[digest] = Record(date=date.fromisoformat(fields.pop("date")), **fields)
            if records[digest].outcome not in EXPECTATIONS:
                raise ValueError(f"`outcome` must be one of {', '.join(EXPECTATIONS)}")
    except (KeyError, TypeError, ValueError) as error:
        raise EvidenceError(f"{path}:{number}: not evidence: {error}") from error
    return records


@contextmanager
def editing_evidence(
    folder: Path, release: str, platform: str = "linux"
) -> Iterator[dict[str, Record]]:
    """The records, to change in place. Other writers wait; readers never see half a file."""
    import fcntl  # Windows lacks it, and only needs to read.

    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = read_evidence(folder, release, platform)
        records = dict(before)
        yield records
        if records != before:
            lines = [_header(release, platform), *map(_line, sorted(records.items()))]
            _replace(evidence_path(folder, release, platform), lines)
    finally:
        os.close(lock)


def _header(release: str, platform: str) -> dict[str, object]:
    return {"format": FORMAT, "codex": release, "platform": platform}


def _line(entry: tuple[str, Record]) -> dict[str, object]:
    digest, record = entry
    fields = record._asdict() | {"date": record.date.isoformat()}
    return {"digest": digest} | {k: v for k, v in fields.items() if v not in (None, "")}


def _replace(path: Path, lines: list[dict[str, object]]) -> None:
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("w", encoding="utf-8") as file:
        for line in lines:
            print(json.dumps(line, ensure_ascii=False, separators=(",", ":")), file=file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
