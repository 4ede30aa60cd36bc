"""The glossary: each term in three languages, the words to avoid, and synonyms for search."""

from pathlib import Path
from typing import NamedTuple

from codex_guide.claims.entries import TomlEntry, collecting, read_toml
from codex_guide.claims.records import Problem
from codex_guide.report.wording import LANGUAGES


class Term(NamedTuple):
    name: str
    words: dict[str, str]
    # Language → words that belong to the other region, or could mean something else too.
    avoid: dict[str, list[str]]
    synonyms: list[str]
    # The page that explains it. Such a term is defined by the message `glossary.<name>`.
    page: str


class Glossary(NamedTuple):
    terms: list[Term]
    # Language → words that are right although they hold an avoided word or character.
    allowed: dict[str, list[str]]
    # Words that are not linked to the glossary, although they are or hold a term.
    unlinked: list[str]


def load_glossary(docs: Path, problems: list[Problem]) -> Glossary:
    glossary = Glossary([], {}, [])
    with collecting(problems):
        document = read_toml(docs / "glossary.toml", "docs/glossary.toml")
        document.only("allowed", "unlinked", "terms")
        glossary.unlinked.extend(_words(document.at("unlinked")))
        document.at("allowed").only(*LANGUAGES)
        for language in LANGUAGES:
            glossary.allowed[language] = _words(document.at("allowed").at(language))
        for name in document.at("terms").need(dict):
            with collecting(problems):
                glossary.terms.append(_term(name, document.at("terms").at(name)))
    return glossary


def _term(name: str, entry: TomlEntry) -> Term:
    entry.only(*LANGUAGES, *(f"not-{language}" for language in LANGUAGES), "synonyms", "page")
    return Term(
        name,
        {language: entry.at(language).need(str) for language in LANGUAGES},
        {language: _words(entry.at(f"not-{language}")) for language in LANGUAGES},
        _words(entry.at("synonyms")),
        entry.at("page").otherwise(""),
    )


def _words(entry: TomlEntry) -> list[str]:
    return [] if entry.value is None else [word.need(str) for word in entry.elements()]
