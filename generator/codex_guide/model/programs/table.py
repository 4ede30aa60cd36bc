"""Find the rule of `programs.toml` that a command meets."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product, takewhile
from typing import Any, NamedTuple

from codex_guide.model import read_data
from codex_guide.model.verdict import UnknownError

SETTINGS = ("takes", "only", "always", "tool", "style", "version")
_COUNTS = {"NONE": 0, "ONE": 1, "TWO": 2}

# None stands for a word whose value only the shell knows.
Word = str | None
Options = dict[str, list[Word]]


class Command(NamedTuple):
    # Its table's name, such as `git push`.
    name: str
    # The words after that name.
    arguments: list[Word]
    options: Options
    operands: list[Word]
    # Those of the program itself, before the subcommand.
    first_options: Options
    table: dict[str, Any]

    @property
    def is_tool(self) -> bool:
        return bool(self.table.get("tool"))

    def values(self, *options: str) -> list[Word]:
        return [value for name in options for value in self.options.get(name, ())]


class MatchedRule(NamedTuple):
    """A rule that a command has met."""

    # Its table's, as written.
    title: str
    key: str
    # The command's, which is one of those in the title.
    name: str
    needs: str


@cache
def tables() -> dict[str, dict[str, Any]]:
    """Return the programs' tables by name, each with the settings that it inherits."""
    found: dict[str, dict[str, Any]] = {}
    for title, table in read_data("model/programs/programs.toml").items():
        for words in product(*(part.split("|") for part in title.split())):
            above = found.get(" ".join(words[:-1]), {})
            kept = ("always", "tool") if above.get("style") in ("own", "wrapper") else SETTINGS
            inherited = {key: above[key] for key in kept if key in above}
            found[" ".join(words)] = inherited | table | {"title": title}
    return found


def read_command(program: str, arguments: list[Word], platform: str) -> Command:
    """Split a command as its table says.

    Raises `UnknownError` for a program or an option that the table lacks.
    """
    name = program.removesuffix(".exe") if platform == "windows" else program
    own = tables().get(name)
    if own is None or " " in name or (platform == "windows" and not own.get("tool")):
        raise UnknownError("works.not-known")
    if platform == "macos" and name == "sed":
        # There, `-i ''` is how to keep no copy.
        arguments = [word for word in arguments if word != ""]
    first: Options = {}
    while subcommand := _subcommand(name, arguments):
        name, leading, arguments = subcommand
        first |= leading
    table = tables()[name]
    options, operands = _split(arguments, table, until_operand=table.get("style") == "wrapper")
    if own.get("style") != "own":
        options = first | options
    command = Command(name, arguments, options, operands, first, table)
    if not _is_about_itself(command):
        _require_understood(table, options)
    return command


def matching_rule(command: Command, holds: Callable[[str], bool]) -> MatchedRule:
    """Return the first rule that the command meets.

    `holds` says whether a fact is true of the command. Raises `UnknownError` if none matches.
    """

    def is_met(term: str) -> bool:
        if term.startswith("-"):
            return term in command.options
        return len(command.operands) == _COUNTS[term] if term in _COUNTS else holds(term)

    title = command.table["title"]
    if _is_about_itself(command):
        return MatchedRule(title, "--version", command.name, "")
    for key, needs in rules_of(command.table):
        if all(any(map(is_met, terms.split("|"))) for terms in key.split()):
            every_need = ", ".join(filter(None, (needs, command.table.get("always"))))
            return MatchedRule(title, key, command.name, every_need)
    raise UnknownError("works.not-known")


def rules_of(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    return (rule for rule in table.items() if rule[0] not in (*SETTINGS, "title"))


def _is_about_itself(command: Command) -> bool:
    flags = ("--version", "--help", command.table.get("version", ""))
    return any(command.arguments == [flag] for flag in flags if flag)


def _subcommand(name: str, words: list[Word]) -> tuple[str, Options, list[Word]] | None:
    """Return the subcommand's name, the options before it, and the words after it."""
    # As in `python -m`, a subcommand may look like an option.
    if words and f"{name} {words[0]}" in tables():
        return f"{name} {words[0]}", {}, words[1:]
    leading, operands = _split(words, tables()[name], until_operand=True)
    if not operands or f"{name} {operands[0]}" not in tables():
        return None
    _require_understood(tables()[name], leading)
    return f"{name} {operands[0]}", leading, operands[1:]


def _require_understood(table: dict[str, Any], options: Options) -> None:
    understood = f"{table.get('only', '')} {table.get('takes', '')}".split()
    if "only" in table and options.keys() - understood:
        raise UnknownError("works.not-known")


def _with_dashes(words: Sequence[Word], takes: list[str]) -> list[Word]:
    """In `tar cfz NAME`, each letter that takes a value takes the next word."""
    if not (words and words[0] and words[0].isalpha()):
        return list(words)
    rest = iter(words[1:])
    spelt: list[Word] = []
    for letter in words[0]:
        spelt.append(f"-{letter}")
        if f"-{letter}" in takes:
            spelt.append(next(rest, None))
    return [*spelt, *rest]


def _split(
    words: Sequence[Word], table: dict[str, Any], until_operand: bool
) -> tuple[Options, list[Word]]:
    """Return options with their values, and operands."""
    options: Options = {}
    operands: list[Word] = []
    takes, style = table.get("takes", "").split(), table.get("style")
    stream = iter(_with_dashes(words, takes) if style == "tar" else words)
    for word in stream:
        if word == "--":
            operands += stream
        elif word == "-exec" and style == "words":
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
