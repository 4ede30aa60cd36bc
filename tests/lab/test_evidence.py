import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_guide.claims.entries import ProblemError
from codex_guide.claims.evidence import (
    Record,
    editing_evidence,
    evidence_path,
    read_evidence,
    recorded_releases,
    scenario_digest,
)
from codex_guide.model.scenario import parse_scenario

RECORD = Record("allow", date(2027, 1, 2), sandboxed=False, message="唯讀\n\u2028two")
A, B = "a".zfill(16), "b".zfill(16)
BASE = {"action": {"op": "write", "path": "a"}, "files": {"x": "1", "y": "2"}}


def digest(**changes):
    return scenario_digest(parse_scenario(BASE | changes))


def record(folder, key, release="1.2.3"):
    with editing_evidence(folder, release) as records:
        records[key.zfill(16)] = RECORD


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
        assert read_evidence(folder, "1.2.3") == {A: RECORD, B: RECORD}
    assert len({path.read_bytes() for path in tmp_path.glob("*/*")}) == 1


def test_concurrent_writers_lose_nothing(tmp_path):
    keys = [f"{number:016}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: record(tmp_path, key), keys))
    assert read_evidence(tmp_path, "1.2.3").keys() == set(keys)


def test_an_interrupted_edit_leaves_the_file_as_it_was(tmp_path):
    record(tmp_path, "a")
    with pytest.raises(KeyboardInterrupt), editing_evidence(tmp_path, "1.2.3") as records:
        records.clear()
        raise KeyboardInterrupt
    assert read_evidence(tmp_path, "1.2.3") == {A: RECORD}


def test_releases_are_ordered_by_number(tmp_path):
    for release in ("0.100.0", "0.99.1"):
        record(tmp_path, "a", release)
    assert recorded_releases(tmp_path) == ["0.99.1", "0.100.0"]


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: data + data.splitlines()[1],
    ],
    ids=["saved on Windows", "blank lines", "no final newline", "one record twice"],
)
def test_a_harmless_difference_reads_the_same(tmp_path, save):
    record(tmp_path, "a")
    path = evidence_path(tmp_path, "1.2.3")
    path.write_bytes(save(path.read_bytes()))
    assert read_evidence(tmp_path, "1.2.3") == {A: RECORD}


HEADER = '{"format":1,"codex":"1.2.3","platform":"linux"}'
FIELDS = {"digest": A, "outcome": "allow", "date": "2027-01-02"}


def line(**changes):
    return json.dumps(FIELDS | changes)


def read(folder, *lines):
    evidence_path(folder, "1.2.3").write_text("\n".join(lines), "utf-8", "surrogateescape")
    return read_evidence(folder, "1.2.3")


@pytest.mark.parametrize(
    "header", ["", "null", line(), HEADER.replace("1,", "2,"), HEADER.replace("1.2.3", "1.2.4")]
)
def test_the_header_must_fit_the_name(tmp_path, header):
    with pytest.raises(ProblemError, match=r"^docs/evidence/1.2.3-linux.jsonl:1: not evidence"):
        read(tmp_path, header)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        *[(text, "one JSON object") for text in ("null", "[]", "7", "<<<<<<<", "[" * 9999)],
        ("\udcff", "not UTF-8"),
        (line(date="2972-01-02"), "in the future"),
        (line(date="1999-01-02"), "before Codex"),
        (line(date="2026-02-30"), "not in the calendar"),
        *[(line(date=day), "`date` must be") for day in ("20270102", 2027, None)],
        *[(line(digest=digest), "`digest` must be") for digest in ("a", 7, None, [])],
        *[(line(outcome=outcome), "`outcome` must be") for outcome in ("maybe", None, [])],
        (line(sandboxed="false"), "`sandboxed` must be"),
        (line(outcome="deny", sandboxed=True), "`sandboxed` must be"),
        (line(reviewer="user"), "`reviewer` must be"),
        (line(outcome="ask"), "`reviewer` must be"),
        (line(message=None), "`message` must be"),
        (line(sandboxd=True), "unknown record key `sandboxd`"),
        (line().replace("{", '{"outcome":"deny",'), "given twice"),
        (line(digest=B, outcome="deny"), "line 2 has another record"),
    ],
    ids=lambda text: ascii(text[-40:]),
)
def test_a_damaged_record_is_refused_with_its_line(tmp_path, bad, message):
    with pytest.raises(ProblemError, match=f"jsonl:4: .*{message}"):
        read(tmp_path, HEADER, line(digest=B), "", bad)


VALUES = st.sampled_from([None, True, 0, "", "ask", "user", "2027-01-02", B, [], {}, [[]]])


@given(st.dictionaries(st.sampled_from(["digest", *Record._fields]), VALUES, max_size=2))
def test_any_value_in_any_field_is_refused_or_gives_a_sound_record(tmp_path_factory, changes):
    try:
        (found,) = read(tmp_path_factory.mktemp("any"), HEADER, line(**changes)).values()
    except ProblemError as error:
        assert changes and error.problem.location.line == 2
    else:
        assert found.outcome in ("allow", "ask") and found.date == date(2027, 1, 2)
        assert isinstance(found.message, str) and isinstance(found.sandboxed, bool | None)
        assert (found.reviewer is None) == (found.outcome == "allow")
