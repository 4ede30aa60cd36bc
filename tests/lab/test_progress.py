"""A long run says how far it is, and resumes only with answers that still count."""

from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

from codex_guide.lab import progress
from codex_guide.lab.progress import Journal, with_progress


def test_progress_is_printed_now_and_then_also_into_a_log(monkeypatch, capsys):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count(0, 10).__next__))
    assert list(with_progress("abcde", 5, "Letters")) == list("abcde")
    assert capsys.readouterr().err == "Letters: 2 of 5, after 20 s\nLetters: 4 of 5, after 40 s\n"


def test_half_a_line_of_a_killed_run_spoils_no_other_answer(tmp_path):
    path = tmp_path / "journal"
    Journal(path).keep("first", 1)
    path.write_text(path.read_text() + '\n{"ab')
    Journal(path).keep("second", 2)
    assert [Journal(path).recall(key) for key in ("first", "second", "third")] == [1, 2, None]


def test_an_answer_does_not_outlast_its_day(tmp_path, monkeypatch):
    Journal(tmp_path / "journal").keep("question", 1)
    later = SimpleNamespace(now=lambda _: datetime(2099, 1, 1, tzinfo=UTC))
    monkeypatch.setattr(progress, "datetime", later)
    assert Journal(tmp_path / "journal").recall("question") is None


def test_an_answer_does_not_outlast_an_edit_to_the_lab(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "__file__", str(tmp_path / "progress.py"))
    Journal(tmp_path / "journal").keep("question", 1)
    (tmp_path / "judge.py").write_text("FIXED = True")
    assert Journal(tmp_path / "journal").recall("question") is None
