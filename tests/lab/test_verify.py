from contextlib import nullcontext
from datetime import date
from types import SimpleNamespace

import pytest

from codex_guide.claims.evidence import Record, load_evidence, read_evidence, scenario_digest
from codex_guide.claims.gate import check_claim, disagreements
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import Source
from codex_guide.cli import verify
from codex_guide.cli.main import main
from codex_guide.cli.verify_report import Tally, stale_sources
from codex_guide.lab import progress
from codex_guide.lab.results import HarnessFailure, LabError
from codex_guide.lab.runner import Lab, open_lab
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.evaluate import evaluate
from codex_guide.model.verdict import Location

CLAIMS = """
[setups.auto]
config = 'sandbox_mode = "workspace-write"'

[tables.writing]
columns = ["auto"]
rows = [
  { action = { op = "write", path = "a" }, expect = "allow" },
  { action = { op = "write", path = "~/a" }, expect = "deny" },
]
"""


@pytest.fixture
def docs(tmp_path, lab, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The session's lab has passed its controls already.
    monkeypatch.setattr(verify, "open_lab", lambda *_: nullcontext(lab))
    monkeypatch.setattr(progress, "cache_folder", lambda: tmp_path)
    (tmp_path / "docs/claims").mkdir(parents=True)
    (tmp_path / "docs/claims/a.toml").write_text(CLAIMS)
    return tmp_path / "docs"


def outcomes(docs, release=CODEX_RELEASE):
    return sorted(each.outcome for each in read_evidence(docs / "evidence", release).values())


def test_only_what_lacks_evidence_is_run_and_pruning_drops_the_rest(docs, capsys):
    assert main(["verify"]) == 0
    assert outcomes(docs) == ["allow", "deny"]
    (docs / "claims/a.toml").write_text(CLAIMS.replace("~/a", "~/b"))
    capsys.readouterr()
    assert main(["verify", "writing"]) == 0
    assert "Scenarios run: 1." in capsys.readouterr().out
    assert outcomes(docs) == ["allow", "deny", "deny"]
    assert main(["verify", "--prune"]) == 0
    assert f"| {CODEX_RELEASE} | 1 of 3 | dropped |" in capsys.readouterr().out
    assert outcomes(docs) == ["allow", "deny"]


@pytest.fixture
def edited(docs, lab, monkeypatch):
    """Two releases have run the claims, and then the setup has got a comment."""
    labs = {
        CODEX_RELEASE: lab,
        "0.1.0": SimpleNamespace(release="0.1.0", run_all=lab.run_all, backend=lab.backend),
    }
    monkeypatch.setattr(verify, "release_binary", lambda release, _: release)
    monkeypatch.setattr(verify, "open_lab", lambda release, *_: nullcontext(labs[release]))
    assert main(["verify"]) == main(["verify", "--release", "0.1.0"]) == 0
    (docs / "claims/a.toml").write_text(CLAIMS.replace('-write"', '-write" # why'))
    return docs


def test_pruning_first_runs_an_edited_claim_again_on_the_releases_that_ran_it(edited, capsys):
    assert main(["verify"]) == 0
    assert "| 0.1.0 | 2 of 2 | kept; " in capsys.readouterr().out
    assert main(["verify", "--prune"]) == 0
    assert outcomes(edited) == outcomes(edited, "0.1.0") == ["allow", "deny"]


def test_a_new_claim_runs_on_the_pinned_release_alone_unless_all_are_asked_for(edited):
    new = '{ action = { op = "write", path = "b" }, expect = "allow" },\n]'
    (edited / "claims/a.toml").write_text(CLAIMS.replace("\n]", new))
    assert main(["verify"]) == main(["verify", "--prune"]) == 0
    assert (len(outcomes(edited)), len(outcomes(edited, "0.1.0"))) == (3, 2)
    assert main(["verify", "--every-release"]) == 0
    assert len(outcomes(edited, "0.1.0")) == 3


def test_pruning_spares_a_release_that_could_not_run_again(edited, monkeypatch, capsys):
    def only_the_pinned(release, _):
        if release != CODEX_RELEASE:
            raise LabError("needs npm")
        return release

    monkeypatch.setattr(verify, "release_binary", only_the_pinned)
    before = read_evidence(edited / "evidence", "0.1.0")
    assert main(["verify", "--prune"]) == 2
    out, err = capsys.readouterr()
    assert "| 0.1.0 | 2 of 2 | kept; " in out and f"| {CODEX_RELEASE} | 2 of 4 | dropped |" in out
    assert "Not run on Codex 0.1.0: needs npm" in err and "did not prune Codex 0.1.0" in err
    assert read_evidence(edited / "evidence", "0.1.0") == before


def test_a_check_refuses_damaged_evidence_of_any_release(docs, capsys):
    (docs / "evidence").mkdir()
    (docs / "evidence/0.1.0-linux.jsonl").write_text("null\n")
    assert main(["verify", "--check"]) == 2
    assert "docs/evidence/0.1.0-linux.jsonl:1: not evidence" in capsys.readouterr().err


def test_a_check_writes_nothing_and_tells_what_differs(docs, capsys):
    (docs / "claims/a.toml").write_text(CLAIMS.replace('"deny"', '"ask"'))
    assert main(["verify", "--check"]) == 1
    assert "| write ~/a | expected ask, got deny |" in capsys.readouterr().out
    assert not (docs / "evidence").exists()


def test_a_file_that_does_not_load_is_skipped_and_stops_pruning(docs, capsys):
    assert main(["verify"]) == 0
    (docs / "claims/b.toml").write_text("[tables")
    (docs / "claims/a.toml").write_text(CLAIMS.replace("~/a", "~/b"))
    assert main(["verify", "--prune"]) == 2
    assert "Skipped: docs/claims/b.toml:1" in capsys.readouterr().err
    assert len(outcomes(docs)) == 3


def test_an_interrupted_run_keeps_what_it_finished(docs, lab, monkeypatch):
    def interrupted(scenarios):
        yield lab.run(next(iter(scenarios)))
        raise KeyboardInterrupt

    monkeypatch.setattr(lab, "run_all", interrupted)
    assert main(["verify"]) == 130
    assert outcomes(docs) == ["allow"]


def test_a_harness_failure_is_not_recorded(docs, lab, monkeypatch):
    monkeypatch.setattr(lab, "run", lambda _: HarnessFailure("broken"))
    assert main(["verify"]) == 1
    assert outcomes(docs) == []


def test_contradicting_evidence_fails_the_gate_and_the_check(docs):
    def problems():
        evidence = load_evidence(docs / "evidence", [])
        checked = [check_claim(c, evidence, evaluate) for c in load_claims(docs / "claims").claims]
        return [str(problem) for each in checked for problem in disagreements(each, str)]

    assert main(["verify"]) == 0
    assert problems() == []
    (file,) = (docs / "evidence").iterdir()
    file.write_text(file.read_text().replace('"deny"', '"allow"'))
    (problem,) = problems()
    assert "expected deny, got allow" in problem
    assert main(["verify", "--check"]) == 1
    # The record that disagrees gets another try.
    assert main(["verify"]) == 0
    assert problems() == []


def test_an_interrupted_check_resumes_and_a_finished_one_starts_anew(docs, monkeypatch):
    real_run, tried = Lab.run, []

    def run(lab, scenario):
        # The controls have a test host, and the claims have none.
        if not scenario.setup.hosts:
            tried.append(scenario.action.path)
            if len(tried) == 2:
                raise KeyboardInterrupt
        return real_run(lab, scenario)

    monkeypatch.setattr(verify, "open_lab", open_lab)
    monkeypatch.setattr(Lab, "run", run)
    assert [main(["verify", "--check", "--jobs", "1"]) for _ in range(3)] == [130, 0, 0]
    assert tried == ["a", "~/a", "~/a", "a", "~/a"]


@pytest.mark.parametrize(("release", "passes"), [("0.1.0", True), ("99.0.0", False)])
def test_a_difference_is_history_in_an_older_release_and_news_in_a_newer(tmp_path, release, passes):
    (tmp_path / "a.toml").write_text(CLAIMS)
    claim = load_claims(tmp_path).claims[0]
    seen = Record("deny", date.min, message="a|b\n<c>")
    tally = Tally(release, {scenario_digest(claim.scenario): seen}, is_check=False).count([claim])
    assert tally.passed is passes
    assert r"| expected allow, got deny | a\|b \<c> |" in tally.markdown()


def test_a_newer_release_is_also_held_to_what_a_page_shows_and_no_claim_asserts(tmp_path):
    (tmp_path / "a.toml").write_text(CLAIMS.replace('"write", path = "a"', '"run", command = "ls"'))
    claim = load_claims(tmp_path).claims[0]
    for sandboxed in (True, False):
        seen = {scenario_digest(claim.scenario): Record("allow", date.min, sandboxed)}
        assert Tally("99.0.0", seen, is_check=False).count([claim]).passed is sandboxed


def test_sources_are_stale_after_90_days():
    source = Source("rules", "", "https://a.test", date(2027, 1, 1), False, None, Location("a", 1))
    assert stale_sources([source], date(2027, 4, 1)) == ""
    assert "| rules | a:1 | 2027-01-01 |" in stale_sources([source], date(2027, 4, 2))


def test_one_claim_is_run_by_its_id_and_shows_what_happened(docs, capsys):
    assert main(["verify", "--check", "writing/2/1"]) == 0
    out, errors = capsys.readouterr()
    assert "Scenarios run: 1." in out and "outcome: deny" in out and "Read-only file system" in out
    assert errors == "" and outcomes(docs) == []
    assert main(["verify", "--check", "writing/2/1/macos"]) == 2
    assert "cannot run writing/2/1/macos" in capsys.readouterr().err
