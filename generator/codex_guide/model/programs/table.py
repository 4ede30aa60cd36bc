"""Find the rule of `programs.toml` that a command meets."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product, takewhile
from typing import Any, NamedTuple

from codex_guide.model import read_data

SETTINGS = ("takes", "only", "always", "tool", "style")
_COUNTS = {"NONE": 0, "ONE": 1, "TWO": 2}
# Every program answers these by itself.
_ABOUT_ITSELF = ("--version", "--help")

# None stands for a word whose value only the shell knows.
Word = str | None


class Command(NamedTuple):
    # Its table's name, such as `git push`.
    name: str
    options: dict[str, list[Word]]
    operands: list[Word]
    # Those of the program itself, before the subcommand.
    first_options: dict[str, list[Word]]
    table: dict[str, Any]

    def values(self, *options: str) -> list[Word]:
        return [value for name in options for value in self.options.get(name, ())]


@cache
def tables() -> dict[str, dict[str, Any]]:
    """By name, each with the settings that it inherits. A later table replaces an earlier one."""
    found: dict[str, dict[str, Any]] = {}
    for title, table in read_data("programs/programs.toml").items():
        for words in product(*(part.split("|") for part in title.split())):
            above = found[" ".join(words[:-1])] if words[1:] else {}
            kept = ("always", "tool") if above.get("style") in ("own", "wrapper") else SETTINGS
            inherited = {key: above[key] for key in kept if key in above}
            found[" ".join(words)] = inherited | table | {"title": title}
    return found


def read_command(words: Sequence[Word]) -> Command | None:
    """None for a program, a subcommand or an option that the table lacks."""
    name, rest = words[0] or "", list(words[1:])
    if name not in tables():
        return None
    first: dict[str, list[Word]] = {}
    while True:
        leading, operands = _split(rest, tables()[name], until_operand=True)
        # As in `python -m`, a subcommand may look like an option.
        if rest and f"{name} {rest[0]}" in tables():
            leading, operands = {}, rest
        if not (operands and f"{name} {operands[0]}" in tables()):
            break
        if not _understands(tables()[name], leading):
            return None
        first |= leading
        name, rest = f"{name} {operands[0]}", operands[1:]
    table = tables()[name]
    options, operands = _split(rest, table, until_operand=table.get("style") == "wrapper")
    if not _understands(table, options):
        return None
    return Command(
        name,
        options if tables()[words[0] or ""].get("style") == "own" else first | options,
        operands,
        first,
        table,
    )


def matching_rule(command: Command, holds: Callable[[str], bool]) -> tuple[str, str] | None:
    """Its key and its needs. `holds` says whether a fact is true of the command."""

    def is_met(term: str) -> bool:
        if term.startswith("-"):
            return term in command.options
        return len(command.operands) == _COUNTS[term] if term in _COUNTS else holds(term)

    if command.options.keys() & _ABOUT_ITSELF:
        return "--version", ""
    for key, needs in rules_of(command.table):
        if all(any(map(is_met, terms.split("|"))) for terms in key.split()):
            return key, ", ".join(filter(None, (needs, command.table.get("always"))))
    return None


def rules_of(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    return (rule for rule in table.items() if rule[0] not in (*SETTINGS, "title"))


def _understands(table: dict[str, Any], options: dict[str, list[Word]]) -> bool:
    if "only" not in table:
        return True
    return options.keys() <= {
        *table["only"].split(),
        *table.get("takes", "").split(),
        *_ABOUT_ITSELF,
    }


def _split(
    words: Sequence[Word], table: dict[str, Any], until_operand: bool
) -> tuple[dict[str, list[Word]], list[Word]]:
    """Options with their values, and operands."""
    options: dict[str, list[Word]] = {}
    operands: list[Word] = []
    takes, style = table.get("takes", "").split(), table.get("style")
    if style == "tar" and words and words[0] and words[0].isalpha():
        words = [f"-{words[0]}", *words[1:]]
    stream = iter(words)
    for word in stream:
        if word == "--":
            operands += stream
        elif word == "-exec":
            started = takewhile(lambda each: each not in (";", "+"), stream)
            options[word] = [None] if word in options else list(started)
        elif word is None or not re.match(r"-.", word):
            operands += [word, *stream] if until_operand else [word]
        else:
            for name, value in _options_in(word, takes, is_whole=style == "words"):
                values = options.setdefault(name, [])
                if value or name in takes:
                    values.append(value or next(stream, None))
    return options, operands


def _options_in(word: str, takes: list[str], is_whole: bool) -> Iterator[tuple[str, str]]:
    if is_whole or word.startswith("--"):
        name, _, value = word.partition("=")
        yield name, value
        return
    for at, letter in enumerate(word[1:], 2):
        # `sed -i.bak` is the one common option whose value may be left out.
        has_value = f"-{letter}" in takes or word.startswith("-i.")
        yield f"-{letter}", word[at:] if has_value else ""
        if has_value:
            return
