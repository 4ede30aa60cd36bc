"""Dating changes, and what the data file says of the evidence."""

from datetime import date
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from codex_guide.claims.evidence import Record, scenario_digest
from codex_guide.claims.loader import load_claims
from codex_guide.model import CODEX_RELEASE, RELEASES
from maintainer_tools.releases import __main__ as releases
from maintainer_tools.releases import facts
from maintainer_tools.releases.dating import bisect, changes

DOCS = Path(__file__).parents[2] / "docs"
NAMES = [f"0.{number}.0" for number in range(64)]
OLD, NEW = Record("allow", date.min), Record("deny", date.min)


@given(st.lists(st.integers(1, 63), min_size=1, max_size=5), st.sets(st.integers(1, 62)))
def test_bisection_finds_the_first_release_that_can_show_each_change(firsts, broken):
    def probe(release, digests):
        number = NAMES.index(release)
        return {
            d: NEW if number >= firsts[int(d)] else OLD for d in digests if number not in broken
        }

    histories = {str(n): {NAMES[0]: OLD, NAMES[-1]: NEW} for n in range(len(firsts))}
    bisect(histories, NAMES, probe)
    usable = [number for number in range(64) if number not in broken]
    for first, history in zip(firsts, histories.values(), strict=True):
        before, after = max(n for n in usable if n < first), min(n for n in usable if n >= first)
        assert list(changes(history)) == [(NAMES[before], NAMES[after])]


def test_one_change_takes_few_downloads():
    tried = []

    def probe(release, digests):
        tried.append(release)
        return dict.fromkeys(digests, NEW if NAMES.index(release) >= 20 else OLD)

    bisect({name: {NAMES[0]: OLD, NAMES[-1]: NEW} for name in "abc"}, NAMES, probe)
    assert len(tried) == 6


def test_the_data_file_says_what_the_evidence_does():
    claims = load_claims(DOCS / "claims").claims
    histories = facts.histories_of(claims, facts.stored_evidence(DOCS / "evidence")[0])
    # A new claim has run on the pinned release alone, and counts once `date` has run again.
    new = {digest for digest, history in histories.items() if history.keys() == {CODEX_RELEASE}}
    settled = [claim for claim in claims if scenario_digest(claim.scenario) not in new]
    texts = (
        facts.facts_text(
            facts.release_facts(c, DOCS / "evidence", CODEX_RELEASE, RELEASES["known"])
        )
        for c in (settled, claims)
    )
    assert facts.DATA_FILE.read_text("utf-8") in texts, (
        "run `python -m maintainer_tools.releases date`"
    )


def test_a_change_waits_for_its_message():
    described = RELEASES["changes"][0]
    text = facts.facts_text({"changes": ["0.1.0", described]})
    assert described in text and "0.1.0" not in text


def test_the_pin_stays_if_the_sweep_or_a_claim_disagrees(monkeypatch, capsys):
    before = facts.DATA_FILE.read_bytes()
    for verified, swept in ((1, 0), (0, 1)):
        monkeypatch.setattr(releases, "codex_guide", lambda _, status=verified: status)
        monkeypatch.setattr(releases.sweep, "main", lambda _, status=swept: status)
        assert not releases.move("99.0.0", [], [])
        assert f"stays at Codex {CODEX_RELEASE}" in capsys.readouterr().out
    assert facts.DATA_FILE.read_bytes() == before
