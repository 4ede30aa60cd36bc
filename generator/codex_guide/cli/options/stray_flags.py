"""Tell a flag that was meant for `explain` from one that was meant for Codex.

`explain` hands every flag that it lacks to the model. "Codex will not start" is the answer to
`--full-auto`, but not to `--windows` or `--wirte`.
"""

import re
from collections.abc import Sequence

from codex_guide.model.config.flags import parse_flags
from codex_guide.model.message import Message, message
from codex_guide.model.scenario import CLIENTS
from codex_guide.model.verdict import NoVerdictError

_PLATFORM_FLAGS = ("--os", "--windows", "--macos", "--linux")
_CHECK_FLAGS = ("--ignore", "--strict", "--kind")
# Flags that Codex once had, and present ones that `_CODEX_TOPIC` would miss when misspelt.
_CODEX_FLAGS = (
    *("--full-auto", "--suggest", "--writable-root", "--provider", "--quiet", "-q", "-w"),
    *("--include-plan-tool", "--sandbox", "--profile", "--config", "--add-dir", "--cd"),
    *("--model", "--search", "--enable", "--disable", "--yolo", "--strict-config"),
    *("--skip-git-repo-check", "--ignore-rules", "--ignore-user-config"),
)
_CODEX_TOPIC = re.compile(
    "sandbox|approval|permission|danger|auto|network|trust|read-?only|workspace|access"
)
# By difflib's measure, two swapped letters in `--run` leave 0.8.
_LEAST_LIKENESS = 0.8


def misdirected_flag(words: Sequence[str], own_flags: Sequence[str]) -> Message | None:
    """What to tell the reader about the first flag that was not meant for Codex."""
    ours = (*own_flags, *_PLATFORM_FLAGS, *_CHECK_FLAGS)
    for word in words:
        name = word.partition("=")[0]
        # Codex would read `-connect` as `-c onnect`.
        if f"-{name}" in ours:
            return _advice(name, f"-{name}")
        flag = _unknown_to_codex(word)
        if flag is None or _CODEX_TOPIC.search(flag):
            continue
        likely = _likely_flag(flag, (*ours, *_CODEX_FLAGS))
        if likely not in _CODEX_FLAGS:
            return _advice(flag, likely)
    return None


def _unknown_to_codex(word: str) -> str | None:
    """The flag without its value, if neither `codex` nor `codex exec` has it."""
    flags = []
    for client in CLIENTS:
        try:
            parse_flags([word], client)
        except NoVerdictError as error:
            if error.reason.code == "flag.unexpected":
                flags.append(error.reason.params["flag"])
    return flags[0] if len(flags) == len(CLIENTS) else None


def _likely_flag(flag: str, known: Sequence[str]) -> str | None:
    # Only a run with a wrong flag pays for this import.
    from difflib import get_close_matches

    close = get_close_matches(flag.lower(), known, n=1, cutoff=_LEAST_LIKENESS)
    cut_or_extended = [name for name in known if name.startswith(flag) or flag.startswith(name)]
    return next(iter(close + cut_or_extended), None)


def _advice(flag: str, likely: str | None) -> Message:
    if likely in _PLATFORM_FLAGS:
        return message("usage.platform", flag=flag)
    if likely in _CHECK_FLAGS:
        return message("usage.flag-of-check", flag=likely)
    if likely == flag:
        return message("usage.flag-after-dashes", flag=flag)
    if likely:
        return message("usage.misspelt-flag", flag=flag, likely=likely)
    return message("usage.unknown-flag", flag=flag)
