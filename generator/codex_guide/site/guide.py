"""Read everything that a build needs, and run the model over every claim."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from codex_guide.claims.coverage import missing_pin
from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.claims.evidence import PROBES, Evidence, load_evidence
from codex_guide.claims.gate import Checked, check_claim
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import ClaimSet, Problem, Table
from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import Scenario
from codex_guide.model.verdict import Verdict
from codex_guide.report.catalogs import CatalogEntry, CatalogError, catalog_files, parse_catalog
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.glossary import Glossary, load_glossary
from codex_guide.site.markdown.documents import Document
from codex_guide.site.memo import Memo
from codex_guide.site.phrases import Phrases


class Sources(NamedTuple):
    docs: Path
    locales: Path
    # By path, relative to `docs/`: the pages, and the other files that are published.
    documents: dict[str, Document]
    files: set[str]
    problems: list[Problem]


@dataclass
class Guide:
    # By path, relative to `docs/`.
    documents: dict[str, Document]
    claims: ClaimSet
    # By claim id.
    checked: dict[str, Checked]
    evidence: Evidence
    is_evidence_whole: bool
    glossary: Glossary
    messages: dict[str, dict[str, CatalogEntry]]
    phrases: dict[str, Phrases]
    memo: Memo
    # What could not be read.
    problems: list[Problem]

    def cells(self, table: Table) -> dict[str, Checked]:
        """Return a table's cells on every platform, by id."""
        return {claim.id: self.checked[claim.id] for claim in table.every_claim}

    def home_of_tables(self, language: str) -> dict[str, Document]:
        """Return the first page that shows each table."""
        return {
            embed.name: document
            for document in reversed(self.documents.values())
            if document.is_translated and document.language == language
            for embed in document.embeds
            if embed.kind == "table"
        }


def read_guide(sources: Sources, memo: Memo) -> Guide:
    docs, locales = sources.docs, sources.locales
    claims = memo.call(docs, _read_claims, docs / "claims", _contents(docs / "claims"))
    evidence, probes, evidence_problems = memo.call(
        docs, _read_evidence, docs / "evidence", _contents(docs / "evidence")
    )
    problems = [*sources.problems, *claims.problems, *evidence_problems]
    checked = _checked(claims, evidence, probes, memo)
    messages = {name: _read_messages(name, locales, memo, problems) for name in LANGUAGES}
    return Guide(
        sources.documents,
        claims,
        checked,
        evidence,
        not evidence_problems,
        load_glossary(docs, problems),
        messages,
        {name: memo.call(name, _phrases, name, messages[name]) for name in LANGUAGES},
        memo,
        problems,
    )


def _contents(folder: Path) -> dict[Path, bytes | None]:
    """Return each file's bytes, by which the memo tells that a folder must be loaded again."""
    contents: dict[Path, bytes | None] = dict.fromkeys(folder.rglob("*"))
    for path in contents:
        # The loader reports what it cannot read.
        with suppress(OSError):
            contents[path] = path.read_bytes()
    return contents


def _read_claims(folder: Path, _contents: object) -> ClaimSet:
    return load_claims(folder)


def _read_evidence(folder: Path, _contents: object) -> tuple[Evidence, Evidence, list[Problem]]:
    """Return the evidence, the probes that date changes, and the problems of both."""
    problems: list[Problem] = []
    evidence = load_evidence(folder, problems)
    if not problems:
        problems += missing_pin(evidence)
    return evidence, load_evidence(folder / PROBES, problems), problems


def _checked(
    claims: ClaimSet, evidence: Evidence, probes: Evidence, memo: Memo
) -> dict[str, Checked]:
    calls = {
        name: ([claim.scenario for claim in table.every_claim],)
        for name, table in claims.tables.items()
    }
    verdicts = memo.start_calls(evaluate_all, calls, sending_every=2)()
    checked: dict[str, Checked] = {}
    for name, table in claims.tables.items():
        checked |= memo.call(name, _check_table, table, verdicts[name], evidence, probes)
    return checked


def evaluate_all(scenarios: list[Scenario]) -> list[Verdict]:
    return [evaluate(scenario) for scenario in scenarios]


def _check_table(
    table: Table, verdicts: list[Verdict], evidence: Evidence, probes: Evidence
) -> dict[str, Checked]:
    return {
        claim.id: check_claim(claim, evidence, verdict, probes)
        for claim, verdict in zip(table.every_claim, verdicts, strict=True)
    }


def _read_messages(
    language: str, locales: Path, memo: Memo, problems: list[Problem]
) -> dict[str, CatalogEntry]:
    """Merge a language's catalogs, keeping where each message stands."""
    messages: dict[str, CatalogEntry] = {}
    for path in catalog_files(language, locales):
        file = path.relative_to(locales.parent).as_posix()
        with collecting(problems):
            for message in memo.call(file, _translated, read_text(path, file), file):
                first = messages.setdefault(message.key, message)
                if first.text != message.text:
                    clash = f"message `{message.key}` is worded differently at {first.location}"
                    problems.append(Problem(message.location, clash))
    return messages


def _translated(text: str, file: str) -> list[CatalogEntry]:
    """Return a catalog's translated messages.

    As in gettext, an empty or fuzzy message counts as untranslated.
    """
    try:
        return [each for each in parse_catalog(text, file) if each.text and not each.is_fuzzy]
    except CatalogError as error:
        raise ProblemError(error.location, error.problem) from None


def _phrases(language: str, messages: dict[str, CatalogEntry]) -> Phrases:
    return Phrases(language, {key: message.text for key, message in messages.items()})
