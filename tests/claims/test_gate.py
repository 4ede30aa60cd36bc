"""The writer, the model and the evidence must all agree."""

from datetime import date
from itertools import product

import pytest

from codex_guide.claims.evidence import Record, scenario_digest
from codex_guide.claims.gate import check_claim, disagreements
from codex_guide.claims.records import EXPECTATIONS, Claim
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import Action, Scenario
from codex_guide.model.verdict import SUMMARIES, Location, Verdict, because

SCENARIO = Scenario(Action("run", command="ls"))
CLAIM = Claim("t/1/1", SCENARIO, "auto", "allow", None, "", "", Location("t.toml", 7))
ALLOWED = Verdict("runs-sandboxed", (because("some.reason"),), True)
DAY = date(2027, 1, 2)


def faults(claim=CLAIM, verdict=ALLOWED, record=None, release=CODEX_RELEASE):
    evidence = {release: {scenario_digest(SCENARIO): record}} if record else {}
    checked = check_claim(claim, evidence, verdict)
    return [str(problem) for problem in disagreements(checked, lambda reason: reason.code)]


def test_a_claim_passes_exactly_when_all_who_answered_agree():
    for expect, summary, seen in product(EXPECTATIONS, SUMMARIES, (None, *EXPECTATIONS)):
        found = faults(
            CLAIM._replace(expect=expect), Verdict(summary, ()), seen and Record(seen, DAY)
        )
        assert (found == []) == (expect == SUMMARIES[summary] and seen in (None, expect))


def test_a_failure_gives_the_place_both_outcomes_and_the_reasons():
    assert faults(CLAIM._replace(expect="ask")) == [
        "t.toml:7: claim `t/1/1` (setup `auto`): expected ask, got allow from the model\n"
        "    some.reason"
    ]


@pytest.mark.parametrize(
    ("claim", "verdict", "record", "message"),
    [
        ({"sandboxed": False}, ALLOWED, None, "expected sandboxed = false, got true"),
        ({}, ALLOWED, Record("allow", DAY, sandboxed=False), "= false, got true from the model"),
        ({"works": True}, ALLOWED._replace(works=False), None, "expected works = true, got false"),
        (
            {},
            ALLOWED._replace(works=True),
            Record("allow", DAY, works=False),
            "works = false, got true",
        ),
        ({"works": False}, ALLOWED, Record("allow", DAY), "fails without Codex too"),
        ({"prints": "hello"}, ALLOWED, Record("allow", DAY, message="bye"), "to print 'hello'"),
        (
            {"expect": "ask"},
            Verdict("asks-user", ()),
            Record("ask", DAY, reviewer="auto_review"),
            f"Codex {CODEX_RELEASE}, expected reviewer = auto_review, got user from the model",
        ),
    ],
)
def test_the_finer_points_must_agree_too(claim, verdict, record, message):
    (fault,) = faults(CLAIM._replace(**claim), verdict, record)
    assert message in fault


def test_other_releases_may_differ_from_the_pinned_one():
    assert faults(record=Record("deny", DAY), release="0.1.0") == []


def test_a_claim_about_an_older_release_rests_on_its_evidence_alone():
    old = CLAIM._replace(release="0.1.0", expect="deny")
    assert faults(old, record=Record("deny", DAY), release="0.1.0") == []
    assert "disagrees" in faults(old, record=Record("allow", DAY), release="0.1.0")[0]
    assert "needs evidence" in faults(old, record=Record("deny", DAY))[0]
