"""Find what starts Codex in a pasted line: past the shell's prompt, the variables and `npx`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codex_guide.playground.engine.shell_line import Word, split_words

_MAX_PROMPT_LENGTH = 200
# Readers style their prompts freely, so any of these may end one. The last is Oh My Zsh's folder.
_PROMPT_END = re.compile(r"[$%#>❯›»λ➜✗)]|(?<=➜  )\S+")
# A prompt has no flag, variable, quote or operator in it.
_PAST_PROMPT = re.compile(r"""(?<!\S)--?\w|[='"“‘;&|]""")
_BARE_PROMPT = re.compile(r"^[$%>❯]\s+")
_VARIABLE = re.compile(r"(?P<name>\w+)=(?P<value>.*)", re.DOTALL)
_RUNNERS = (
    *(("npx", "-y"), ("npx", "--yes"), ("npx",), ("npx.cmd",), ("pnpx",), ("bunx",)),
    *(("pnpm", "dlx"), ("yarn", "dlx")),
    # PowerShell needs this before a path in quotes.
    ("&",),
)
_PROGRAM = re.compile(
    r"""(?:.*[/\\])?codex                # in any folder or npm scope
    (?:-(?:x86_64|aarch64)-[\w-]+)?      # the target in a downloaded binary's name
    (?:\.(?:exe|cmd|ps1|js))?
    (?:@(?P<tag>\S+))?""",
    re.IGNORECASE | re.VERBOSE,
)


class Launch(NamedTuple):
    env: dict[str, str]
    # The word that names Codex. Empty if there is none.
    program: str
    rest: list[Word]
    # What follows the `@` of a package's name.
    tag: str = ""


def find_launch(text: str, platform: str) -> Launch:
    # Around the whole line, backticks are Markdown's.
    text = re.sub(r"^`([^`]+)`\Z", r"\1", text.strip())
    for start in _prompt_ends(text):
        launch = _launch(split_words(text[start:], platform))
        if launch.program:
            return launch
    return _launch(split_words(_BARE_PROMPT.sub("", text), platform))


def _prompt_ends(text: str) -> Iterator[int]:
    """Yield each offset in the text at which a shell's prompt may end."""
    head = _PAST_PROMPT.split(text[:_MAX_PROMPT_LENGTH], maxsplit=1)[0]
    for sign in _PROMPT_END.finditer(head):
        # Within a word, as in `%APPDATA%\npm\codex`, only cmd's `>` ends a prompt.
        if sign[0] == ">" or text[sign.end() :][:1].isspace():
            yield sign.end()


def _launch(words: list[Word]) -> Launch:
    env: dict[str, str] = {}
    while found := _leading_variable(words):
        variable, length = found
        env[variable["name"]] = variable["value"]
        words = words[length:]
    values = tuple(word.value for word in words)
    at = next((len(runner) for runner in _RUNNERS if values[: len(runner)] == runner), 0)
    # As written, since sh would drop the backslashes of a Windows path.
    name = words[at].written.strip("\"'“”‘’") if at < len(words) else ""
    if program := _PROGRAM.fullmatch(name):
        return Launch(env, name, words[at + 1 :], program["tag"] or "")
    return Launch(env, "", words)


def _leading_variable(words: list[Word]) -> tuple[re.Match[str], int] | None:
    """Match the variable that the first words set, and return how many words that takes."""
    match [word.value for word in words[:4]]:
        case ["export" | "set", assignment, ";" | "&&", *_]:
            length = 3
        case ["env", assignment, *_]:
            length = 2
        case [name, "=", value, ";"] if name.lower().startswith("$env:"):
            assignment, length = f"{name.partition(':')[2]}={value}", 4
        case [word, ";", *_] if word.lower().startswith("$env:"):
            assignment, length = word.partition(":")[2], 2
        case [assignment, *_]:
            length = 1
        case _:
            return None
    variable = _VARIABLE.fullmatch(assignment)
    return (variable, length) if variable else None
