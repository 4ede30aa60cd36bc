"""A heading must say what ran: check `code`, and that nothing replaces a part of a setup."""

import re
import shlex
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from codex_guide.claims.entries import TomlEntry
from codex_guide.claims.records import Heading, Problem
from codex_guide.model.host.machine import machine_for
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.scenario import Action, Setup, join_client, split_client

Data = Mapping[str, Any]

_SHELL_SYNTAX = re.compile(r"[;&|<>`$\n]")
# Keeps quoted text, which may hold a `#`. TOML and Starlark write comments alike.
_QUOTED_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|#.*""")
_BARE_WORD = re.compile(r"[\w:.-]+")


def is_settings_file(path: str) -> bool:
    """Return whether Codex itself may read the file.

    The others are there for an action to work on.
    """
    *folders, name = re.split(r"[/\\]", path)
    in_codex_folder = ".codex" in folders or "codex" in folders
    return name.endswith((".toml", ".rules")) or (bool(name) and in_codex_folder)


def client_and_flags(data: Data) -> tuple[str, tuple[str, ...]]:
    return split_client(data.get("args", ()), data.get("client", "interactive"))


def untrue_code(entry: TomlEntry, heading: Heading, data: Data) -> Iterator[Problem]:
    """Yield a problem if a heading's `code` is not what ran.

    `data` is the machine that the heading speaks for.
    """
    code, action = heading.code, heading.action
    if not code or heading.label:
        return
    if (action and _names_action(code, action)) or _names_machine(code, data):
        return
    if action:
        ran = f"the action is {action.op} `{action.target}`"
    elif _is_command_line(code):
        words = join_client(*client_and_flags(data))
        ran = f"the command line is `{shlex.join(['codex', *words])}`"
    else:
        ran = "its settings files do not have that text"
    message = f"the heading `{code}` is not what ran: {ran}. Quote what ran, or give a `label`"
    yield Problem(entry.at("code").location, message)


def _names_action(code: str, action: Action) -> bool:
    """Return whether `code` is the action's host, path or command, or how one command starts."""
    if code in (action.host, action.path, action.command, action.name):
        return True
    return action.command.startswith(f"{code} ") and not _SHELL_SYNTAX.search(action.command)


def _names_machine(code: str, data: Data) -> bool:
    """Return whether `code` gives the machine's flags, platform, settings or a file's name."""
    if _is_command_line(code):
        client, flags = client_and_flags(data)
        whole = ["codex", *join_client(client, flags)]
        # Either spelling: as a shell needs it, or as plain words.
        return any(code in (join(whole), join(flags)) for join in (shlex.join, " ".join))
    files = data.get("files", {})
    variables = [f"{name}={value}" for name, value in data.get("env", {}).items()]
    if code in files or code in variables or code.lower() == data.get("platform", "linux"):
        return True
    settings = "\n".join(text for path, text in files.items() if is_settings_file(path))
    settings = _QUOTED_OR_COMMENT.sub(lambda match: match[1] or "", settings)
    return all(_is_quoted_from(part, settings) for part in code.split(" + "))


def with_release(data: Data, release: str) -> dict[str, Any]:
    return {**data, "release": release} if release else dict(data)


def _is_command_line(code: str) -> bool:
    return code.startswith("-") or code.partition(" ")[0] == "codex"


def _is_quoted_from(part: str, settings: str) -> bool:
    if _BARE_WORD.fullmatch(part):
        # A word alone stands for the value of a key, not for one of the choices in a list.
        return bool(re.search(rf"""=\s*["']{re.escape(part)}["']""", settings))
    words = r"\s+".join(map(re.escape, part.split()))
    return bool(re.search(rf"(?<![\w-]){words}(?![\w-])", settings))


def left_out_of(code: str, data: Data) -> dict[str, Any]:
    """Return how Codex was started, as far as a setup's `code` does not tell."""
    keys = {"args", "client", "env", "platform", "answer", "cwd", "git", "release"}
    keys |= {"before", "first"}
    if _is_command_line(code):
        keys -= {"args", "client"}
    if code.lower() == data.get("platform"):
        keys.remove("platform")
    return {key: value for key, value in data.items() if key in keys}


def replaced_parts(setup: Data, added: Data) -> Iterator[tuple[str, str]]:
    """Yield each key of `added` that undoes what the setup gives, with any name inside it."""
    for key, value in added.items():
        if key not in setup or key == "args":
            continue
        if key == "files":
            platform = setup.get("platform", "linux")
            given = {_whole_path(path, platform): text for path, text in setup[key].items()}
            for path, text in value.items():
                # An empty file says nothing that could be undone.
                if given.get(_whole_path(path, platform), "") not in ("", text):
                    yield key, path
        elif isinstance(value, dict):
            yield from ((key, name) for name, v in value.items() if setup[key].get(name, v) != v)
        elif setup[key] != value:
            yield key, ""


@cache
def _whole_path(path: str, platform: str) -> str:
    """Return one spelling of a path, since a file has many."""
    machine = machine_for(Setup(platform=platform))
    return machine.path(path[:MAX_PATH_LENGTH], machine.project)
