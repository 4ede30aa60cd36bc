"""Turn a reader's words into an action, for `explain` and the playground alike.

Scenarios and claims do not come this way: their paths and hosts are literal.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.message import Message, message
from codex_guide.model.scenario import PATCH_OPS, REQUIRED_FIELDS, Action
from codex_guide.workspace.typed.hosts import bare_host, read_address
from codex_guide.workspace.typed.paths import looks_like_pattern, read_path
from codex_guide.workspace.workspace import Startup

# These prompts cannot begin a command. `> ` and `# ` can, as a redirect and as a comment.
_SURE_PROMPT = re.compile(
    r"""^[ \t]*(?:\([\w.-]+\)[ ])?  # a virtual environment
    (?: [$%❯][ \t]  # a bare sign
      | PS(?:[ ](?:[A-Z]:\\|/)[^>\n]*)?>  # PowerShell
      | [A-Z]:\\(?:[^>\n]*[^>\s])?>(?=[ ]?\w)(?<!\.exe>)  # cmd
      | \[?[\w.-]+@[\w.-]+[: ][^$%\#\n]*[$%\#][ \t]  # user@host:folder$
    )[ \t]*""",
    re.VERBOSE | re.MULTILINE,
)


class Meaning(NamedTuple):
    action: Action
    # What the words were taken to mean, where that is not what was typed.
    notes: tuple[Message, ...]


def action_as_typed(
    op: str,
    operands: Sequence[str],
    *,
    patch: bool = False,
    escalate: bool = False,
    writes: Sequence[str] = (),
    connects: Sequence[str] = (),
) -> Action | None:
    """Return the action, or None if an operand is blank. What `op` does not take is left out."""
    fields: dict[str, Any] = dict(zip(REQUIRED_FIELDS[op], operands, strict=False))
    if op == "run":
        fields["command"] = without_shell_prompts(fields["command"])
    if not all(text.strip() for text in fields.values()):
        return None
    return Action(
        op,
        **fields,
        via="patch" if patch and op in PATCH_OPS else "shell",
        escalate=escalate,
        writes=tuple(writes) if op == "run" else (),
        connects=tuple(connects) if op == "run" else (),
    )


def meaning_of(typed: Action, startup: Startup) -> Meaning:
    """Read the action's paths and hosts. Raises `WordsError` for one with no single meaning."""
    # Relative paths start where Codex does, after `--cd`.
    machine = startup.started_on._replace(project=startup.started_on.cwd)
    notes: list[Message] = []
    action = _with_hosts(typed, lambda text: _host(text, notes))._replace(
        path=typed.path and _path(typed.path, machine, notes),
        to=typed.to and _path(typed.to, machine, notes),
        writes=tuple(_path(text, machine, notes) for text in typed.writes),
    )
    return Meaning(action, tuple(notes))


def with_bare_hosts(typed: Action) -> Action:
    """The action as it may be repeated: without the logins and queries of pasted addresses."""
    return _with_hosts(typed, bare_host)


def _with_hosts(action: Action, read: Callable[[str], str]) -> Action:
    return action._replace(
        host=action.host and read(action.host), connects=tuple(map(read, action.connects))
    )


def _path(typed: str, machine: Machine, notes: list[Message]) -> str:
    path = read_path(typed, machine)
    if path != typed:
        notes.append(message("words.path", typed=typed, path=path))
    if looks_like_pattern(path):
        notes.append(message("words.literal", path=path))
    return path


def _host(typed: str, notes: list[Message]) -> str:
    host, is_web = read_address(typed)
    if host != typed:
        notes.append(message("words.host", host=host))
    if not is_web:
        notes.append(message("words.not-web"))
    return host


def without_shell_prompts(script: str) -> str:
    """Drop pasted prompts: `$ rm -rf a` asks about `rm`, not about a program named `$`."""
    return _SURE_PROMPT.sub("", script) if _SURE_PROMPT.match(script) else script
