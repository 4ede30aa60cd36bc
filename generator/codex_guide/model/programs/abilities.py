"""What a command can be made to do by whoever chooses the rest of its words."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codex_guide.model import read_data
from codex_guide.model.disclosure import shown_command, shown_name
from codex_guide.model.syntax.shell import read_script

SHELLS = ("sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd")
_SCRIPT_FLAG = r"(?i)-[a-z]?c|-command|/c"
_MAX_DEPTH = 5


class Ability(NamedTuple):
    # `reads`: it only reads. `writes`: it can change any path. `runs`: it can run any command.
    # `builds`: it runs code that the agent can edit. `git`: it runs what the repository's settings
    # name. `unknown`: nothing is known. `ability_of` resolves the other two kinds of
    # abilities.toml, `starts` and `interprets`, to one of these.
    kind: str
    # The command's name, which is safe to print. Its other words may hold a token.
    name: str


def ability_of(words: Sequence[str], is_editable: Callable[[str], bool], depth: int = 0) -> Ability:
    """Return the most that a command which starts with these words can be made to do.

    `is_editable` says whether the agent can write the file that a word names.
    """
    program, arguments = program_name(words[0]), list(words[1:])
    # A program that the agent can rewrite runs the agent's code, just as a build does.
    if re.search(r"[/\\]", words[0]) and is_editable(words[0]):
        return Ability("builds", shown_name(program))
    if program not in _kinds() or depth > _MAX_DEPTH:
        return Ability("unknown", shown_name(program))
    name, rest = _longest_name(program, arguments)
    kind = _kinds()[name]
    # With these options a program only prints, except Bash's `test`, which takes them as operands.
    if arguments[:1] in (["--version"], ["--help"]) and program not in ("test", "["):
        kind = "reads"
    elif kind == "starts":
        started = _started_by(arguments)
        return ability_of(started, is_editable, depth + 1) if started else Ability("runs", name)
    elif kind == "interprets":
        kind = _interpreted(program, arguments, is_editable, depth)
    elif name == "git" and _operands(rest):
        # Any other subcommand runs what the repository's own settings name.
        return Ability("git", shown_command([name, *_operands(rest)[:1]]))
    return Ability(kind, name)


def runs_what_it_is_given(program: str) -> bool:
    """Return whether a program is an interpreter, or starts the command after it."""
    return _kinds().get(program) in ("interprets", "starts")


@cache
def _kinds() -> dict[str, str]:
    listed = read_data("model/programs/abilities.toml")
    return {name: kind for kind, names in listed.items() for name in names}


def _longest_name(program: str, arguments: list[str]) -> tuple[str, list[str]]:
    """Return the longest listed name that starts the command, and the arguments after it."""
    if program == "git":
        while arguments[:1] in (["-C"], ["-c"]):
            arguments = arguments[2:]
    for length in (2, 1):
        if (name := " ".join([program, *arguments[:length]])) in _kinds():
            return name, arguments[length:]
    return program, arguments


def _interpreted(
    program: str, arguments: list[str], is_editable: Callable[[str], bool], depth: int
) -> str:
    """Return the kind of ability that an interpreter has with these arguments."""
    if (script := _shell_script(program, arguments)) is not None:
        # The script is fixed, so only the project's own code can change what it does.
        kinds = {ability_of(words, is_editable, depth + 1).kind for words in _commands(script)}
        return "builds" if "builds" in kinds else "unknown"
    operands = _operands(arguments)
    if not operands:
        return "runs"
    return "builds" if is_editable(operands[0]) else "unknown"


def files_run_by(words: Sequence[str], depth: int = 0) -> Iterator[str]:
    """Yield each file whose code a command runs, as written. `.` stands for the project."""
    program, arguments = program_name(words[0]), list(words[1:])
    kind = _kinds().get(program)
    script = _shell_script(program, arguments)
    if re.search(r"[/\\]", words[0]):
        yield words[0]
    if depth > _MAX_DEPTH:
        return
    if script is not None:
        for command in _commands(script):
            yield from files_run_by(command, depth + 1)
    elif kind == "starts" and (started := _started_by(arguments)):
        yield from files_run_by(started, depth + 1)
    elif kind == "interprets":
        # `python -m` looks in the working folder first.
        yield from ["."] if "-m" in arguments else filter(_is_a_file, _operands(arguments)[:1])
    elif kind == "builds":
        # These find the project's packages and settings before any other.
        yield "."
        yield from filter(_is_a_file, _operands(arguments))


def program_name(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1].lower()
    return re.sub(r"\.(exe|cmd|bat)$|(?<=python3)\.\d+$", "", name)


def _operands(words: list[str]) -> list[str]:
    return [word for word in words if word and not word.startswith("-")]


def _is_a_file(word: str) -> bool:
    """Guess whether a word names a file: it has an extension or a slash, and no `@`, `(` or `;`."""
    extension, last_name = r"\.[a-z]\w{0,3}", r"/[^/@(;]*"
    return re.fullmatch(rf"[^@(;]*({extension}|{last_name})", word) is not None


def _started_by(arguments: list[str]) -> list[str]:
    """Return the command that a wrapper starts, past its options, numbers and assignments."""
    for number, word in enumerate(arguments):
        if not re.match(r"-|\d|\w+=", word):
            return arguments[number:]
    return []


def _shell_script(program: str, arguments: list[str]) -> str | None:
    """Return the script that follows a shell's `-c` or the like, if there is one."""
    flags = (n for n, word in enumerate(arguments[:-1]) if re.fullmatch(_SCRIPT_FLAG, word))
    at = next(flags, None) if program in SHELLS else None
    return None if at is None else " ".join(arguments[at + 1 :])


def _commands(script: str) -> Iterator[list[str]]:
    for call in read_script(script).calls:
        words = [re.sub(r"[\"']", "", word) for word in call.words]
        if command := _started_by(words):
            yield command
