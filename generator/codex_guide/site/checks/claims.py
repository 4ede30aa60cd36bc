"""Every claim holds, is shown under a true heading, and has the evidence that it should."""

from collections.abc import Iterator

from codex_guide.claims.coverage import copied_files, lost_evidence
from codex_guide.claims.gate import difference, disagreements
from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Reason
from codex_guide.site.guide import Guide


def check_claims(guide: Guide) -> Iterator[Problem]:
    yield from guide.claims.misleading
    for checked in guide.checked.values():
        # A file that could not be read is one fault, not one for each claim that rests on it.
        if checked.verdict or guide.is_evidence_whole:
            yield from disagreements(checked, lambda reason: explain(guide, reason))
    shown = {name for language in guide.phrases for name in guide.home_of_tables(language)}
    for name, table in guide.claims.tables.items():
        if name not in shown:
            yield Problem(table.location, f"no page uses this table; add `::: table {name}` to one")


def evidence_warnings(guide: Guide) -> Iterator[Problem]:
    """Yield the gaps in the evidence.

    They stop publishing, but let a writer without the lab see a draft.
    """
    for cell in guide.checked.values():
        if cell.lacks_expectation and cell.verdict:
            claim, platform = cell.claim, cell.claim.scenario.setup.platform
            yield Problem(
                claim.location,
                f"claim `{claim.id}`: {difference(claim, cell.verdict)} from the model. "
                f"If that platform differs, give this row a `{platform}.expect`\n    "
                + explain(guide, cell.verdict.reasons[-1]),
            )
    yield from copied_files(guide.evidence)
    # The records of a claim that does not load would look left behind.
    if guide.is_evidence_whole and not guide.claims.problems:
        yield from lost_evidence(guide.checked.values(), guide.evidence)


def explain(guide: Guide, reason: Reason) -> str:
    place = f" ({reason.location})" if reason.location else ""
    return f"[{reason.code}] {guide.phrases['en'].reason(reason)}{place}"
