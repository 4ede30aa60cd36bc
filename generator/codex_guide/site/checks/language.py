"""Catalogs agree with each other, and each Chinese keeps to its own script and vocabulary."""

import re
from collections.abc import Iterator
from string import Formatter

from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.report.catalogs import CatalogEntry
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.glossary import Glossary, Term
from codex_guide.site.guide import Guide
from codex_guide.site.han_scripts import HAN, SCRIPTS, character_in

# Inline code quotes what it quotes, in any script.
_INLINE_CODE = re.compile(r"`[^`\n]*`")


def check_catalogs(guide: Guide) -> list[Problem]:
    """A catalog that could not be read is one fault, not one for each of its messages."""
    read = {each.location.file for found in guide.messages.values() for each in found.values()}
    unread = {problem.location.file for problem in guide.problems} - read
    problems = guide.memo.call("", _catalog_problems, guide.messages)
    return [problem for problem in problems if problem.location.file not in unread]


def _catalog_problems(catalogs: dict[str, dict[str, CatalogEntry]]) -> list[Problem]:
    problems = []
    examples = {key: message for found in catalogs.values() for key, message in found.items()}
    for key, example in examples.items():
        for language, messages in catalogs.items():
            if key not in messages:
                file = example.location.file.rpartition("/")[2]
                place = Location(f"locales/{language.replace('-', '_')}/LC_MESSAGES/{file}")
                text = f"message `{key}` is missing, empty or fuzzy; {example.location} has it"
                problems.append(Problem(place, text))
            elif (own := _parameters(messages[key].text)) is None:
                text = f"message `{key}` has a stray brace or backtick"
                problems.append(Problem(messages[key].location, text))
            elif _parameters(example.text) not in (own, None):
                text = f"message `{key}` has other parameters than at {example.location}"
                problems.append(Problem(messages[key].location, text))
    return problems


def _parameters(text: str) -> set[str] | None:
    try:
        names = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return None
    return None if text.count("`") % 2 else names


def check_labels(guide: Guide) -> Iterator[Problem]:
    """A label that only some languages lack is found with the catalogs."""
    for label, location in dict(_labels(guide)).items():
        if label and not any(f"label.{label}" in found for found in guide.messages.values()):
            yield Problem(location, f"message `label.{label}` is missing from locales/")


def _labels(guide: Guide) -> Iterator[tuple[str, Location]]:
    for table in guide.claims.tables.values():
        yield from ((column.label, table.location) for column in table.columns)
        yield from ((row.heading.label, row.claims[0].location) for row in table.rows)
    for flow in guide.claims.flows.values():
        for step in (*flow.steps, flow.otherwise):
            yield from ((step.ask, flow.location), (step.then, flow.location))
    yield from ((setup.heading.label, setup.location) for setup in guide.claims.setups.values())


def check_wording(guide: Guide) -> Iterator[Problem]:
    for document in guide.documents.values():
        if document.is_translated:
            file = f"docs/{document.path}"
            passages = [(Location(file, line), text) for line, text in document.passages]
            yield from guide.memo.call(file, _faults, document.language, passages, guide.glossary)
    for language in LANGUAGES:
        passages = [(m.location, m.text) for m in guide.messages[language].values()]
        yield from guide.memo.call(language, _faults, language, passages, guide.glossary)


def _faults(
    language: str, passages: list[tuple[Location, str]], glossary: Glossary
) -> list[Problem]:
    better = _better_words(language, glossary)
    if language in SCRIPTS:
        used = set(re.findall(HAN, "".join(text for _, text in passages)))
        better |= {c: character_in(language, c) for c in used if character_in(language, c) != c}
    if not better:
        return []
    # Longest first, so that an allowed word shields the avoided word inside it.
    own = [term.words[language] for term in glossary.terms]
    allowed = glossary.allowed.get(language, []) + [
        word for word in own if any(len(part) > 1 and part in word for part in better)
    ]
    words = sorted({*better, *allowed}, key=lambda word: (-len(word), word))
    pattern = re.compile("|".join([_INLINE_CODE.pattern, *map(re.escape, words)]))
    problems = []
    for location, text in passages:
        for match in pattern.finditer(text):
            word = match[0]
            if word in better and word not in allowed:
                line = location.line + text.count("\n", 0, match.start())
                message = f"{_what_is_wrong(language, word)}; write {better[word]}"
                problems.append(Problem(location._replace(line=line), message))
    return problems


def _better_words(language: str, glossary: Glossary) -> dict[str, str]:
    """Map each avoided word to what to write instead.

    A word with several meanings gets a choice.
    """
    meanings: dict[str, list[Term]] = {}
    for term in glossary.terms:
        for word in term.avoid[language]:
            meanings.setdefault(word, []).append(term)
    return {
        word: " or ".join(f"{term.words[language]} ({term.words['en']})" for term in terms)
        for word, terms in meanings.items()
    }


def _what_is_wrong(language: str, word: str) -> str:
    if len(word) > 1 or language not in SCRIPTS:
        return f"{word} is not the {language} word (see docs/glossary.toml)"
    other = next(script for name, script in SCRIPTS.items() if name != language)
    return f"{word} is a {other} character, but {language} is written in {SCRIPTS[language]}"
