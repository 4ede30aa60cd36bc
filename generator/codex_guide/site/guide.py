"""Read everything that a build needs, and run the model over every claim."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codex_guide.claims.coverage import missing_pin
from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.claims.evidence import PROBES, Evidence, load_evidence
from codex_guide.claims.gate import Checked, check_claim
from codex_guide.claims.loader import load_claims
from codex_guide.claims.records import ClaimSet, Problem, Table
from codex_guide.model.evaluate import evaluate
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
    claims = load_claims(docs / "claims")
    problems = [*sources.problems, *claims.problems]
    evidence_problems: list[Problem] = []
    evidence = load_evidence(docs / "evidence", evidence_problems)
    if not evidence_problems:
        evidence_problems += missing_pin(evidence)
    probes = load_evidence(docs / "evidence" / PROBES, evidence_problems)
    problems += evidence_problems
    checked = {
        claim.id: check_claim(claim, evidence, partial(memo.call, claim.id, evaluate), probes)
        for claim in claims.claims
    }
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
