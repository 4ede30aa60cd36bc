from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from codex_guide.claims.evidence import (
    EvidenceError,
    Record,
    editing_evidence,
    evidence_path,
    read_evidence,
    recorded_releases,
    scenario_digest,
)
from codex_guide.model.scenario import parse_scenario

RECORD = Record("allow", date(2027, 1, 2), sandboxed=False, message="唯讀\n\u2028two")
BASE = {"action": {"op": "write", "path": "a"}, "files": {"x": "1", "y": "2"}}


def digest(**changes):
    return scenario_digest(parse_scenario(BASE | changes))


def record(folder, key, release="1.2.3"):
    with editing_evidence(folder, release) as records:
        records[key] = RECORD


def test_names_order_and_defaults_do_not_change_the_digest():
    assert digest(id="x", git=True, args=[], files={"y": "2", "x": "1"}) == digest()


@pytest.mark.parametrize(
    "edit",
    [
        {"files": {"x": "1", "y": "2 "}},
        {"git": False},
        {"args": ["exec"]},
        {"answer": "accept"},
        {"action": {"op": "write", "path": "a", "via": "patch"}},
    ],
)
def test_an_edit_voids_the_evidence(edit):
    assert digest(**edit) != digest()


def test_records_come_back_and_the_bytes_do_not_depend_on_order(tmp_path):
    for folder, keys in ((tmp_path / "one", "ab"), (tmp_path / "two", "ba")):
        for key in keys:
            record(folder, key)
        assert read_evidence(folder, "1.2.3") == {"a": RECORD, "b": RECORD}
    assert len({path.read_bytes() for path in tmp_path.glob("*/*")}) == 1


def test_concurrent_writers_lose_nothing(tmp_path):
    keys = [str(number) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: record(tmp_path, key), keys))
    assert read_evidence(tmp_path, "1.2.3").keys() == set(keys)


def test_an_interrupted_edit_leaves_the_file_as_it_was(tmp_path):
    record(tmp_path, "a")
    with pytest.raises(KeyboardInterrupt), editing_evidence(tmp_path, "1.2.3") as records:
        records.clear()
        raise KeyboardInterrupt
    assert read_evidence(tmp_path, "1.2.3") == {"a": RECORD}


def test_releases_are_ordered_by_number(tmp_path):
    for release in ("0.100.0", "0.99.1"):
        record(tmp_path, "a", release)
    assert recorded_releases(tmp_path) == ["0.99.1", "0.100.0"]


def test_a_checkout_with_crlf_reads_the_same(tmp_path):
    record(tmp_path, "a")
    path = evidence_path(tmp_path, "1.2.3")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_evidence(tmp_path, "1.2.3") == {"a": RECORD}


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [('"format":1', '"format":2', 1), ("allow", "maybe", 2), ('{"digest"', "<<<<<<<", 2)],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, old, new, line):
    record(tmp_path, "a")
    path = evidence_path(tmp_path, "1.2.3")
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(EvidenceError, match=f"jsonl:{line}: "):
        read_evidence(tmp_path, "1.2.3")
