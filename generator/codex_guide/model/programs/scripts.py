"""What a whole script needs: each command's needs, through `cd`, variables and redirections."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.programs.conditions import conditions
from codex_guide.model.programs.context import CODE, CommandNeed, Context, doubted
from codex_guide.model.programs.facts import FACTS
from codex_guide.model.programs.flow import ScriptStep, steps_of
from codex_guide.model.programs.needs import NestedCommand, needs_of, path_needs
from codex_guide.model.programs.table import MatchedRule, Word, matching_rule, read_command
from codex_guide.model.programs.words import expanded
from codex_guide.model.syntax.shell import read_script
from codex_guide.model.verdict import UnknownError

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.S)
_PROGRAM_FOLDER = re.compile(
    r"^(?:(?:/usr|/usr/local|/opt/homebrew)?/bin/|.*env[^/\\]*[/\\](?:bin|Scripts)[/\\])"
)
_NEW_TEMPORARY = re.compile(r'"?\$\(mktemp( -d)?\)"?')
_LOOP = re.compile(r"\b(?:(?:for|select)\s+(\w+)|while\b|until\b)")
# After one of these, nobody knows where the shell is or what it runs.
_CHANGES_THE_SHELL = (
    *("source", ".", "eval", "pushd", "popd", "alias", "trap", "shopt", "builtin"),
    *("unset", "read", "declare", "typeset", "local", "readonly"),
)
_ON_WHAT_IS_THERE = ("read", "scan", "look", "list", "move", "remove", "discard")
# These keep the work linear in the script's length. Past one, the needs are not known.
_MAX_DEPTH = 5
_MAX_FOLDERS = 4
_MAX_VARIABLES = 100


class FollowedScript(NamedTuple):
    """What a script's commands, and those that they start, have come to so far."""

    needs: list[CommandNeed]
    rules: list[MatchedRule]
    written: set[str]
    links: set[str]
    # Whether the sandbox is sure to hide a file from all of them.
    is_denied: Callable[[str], bool]


def follow_script(
    text: str, machine: Machine, variables: Mapping[str, Word], is_denied: Callable[[str], bool]
) -> FollowedScript:
    found = FollowedScript([], [], set(), set(), is_denied)
    found.needs.extend(_Shell(found, machine, variables, 0).run(text))
    return found


def follow_words(
    words: list[Word], machine: Machine, variables: Mapping[str, Word]
) -> FollowedScript:
    found = FollowedScript([], [], set(), set(), is_denied=lambda _: False)
    found.needs.extend(_started(NestedCommand(words), found, machine, variables, 0))
    return found


def _started(
    nested: NestedCommand,
    found: FollowedScript,
    machine: Machine,
    variables: Mapping[str, Word],
    depth: int,
) -> list[CommandNeed]:
    variables, words = {**variables, **dict(nested.variables)}, iter(nested.words)
    if depth > _MAX_DEPTH:
        return [CODE]
    if nested.script:
        return _Shell(found, machine, variables, depth).run(nested.script)
    for word in words:
        if assigned := _ASSIGNMENT.fullmatch(word or ""):
            variables[assigned[1]] = assigned[2]
            continue
        try:
            return _program([word, *words], found, machine, variables, depth)
        except UnknownError:
            return [CODE]
    return []


def _program(
    words: list[Word],
    found: FollowedScript,
    machine: Machine,
    variables: Mapping[str, Word],
    depth: int,
) -> list[CommandNeed]:
    """Return a program's needs. Raises `UnknownError` if the table does not cover it."""
    program = words[0] or ""
    command = read_command(_PROGRAM_FOLDER.sub("", program), words[1:], machine.platform)
    for folder in command.first_options.get("-C", ()):
        if folder is None:
            raise UnknownError("works.not-known")
        machine = machine._replace(cwd=machine.path(folder, machine.cwd))
    context = Context(
        command, machine, variables, program, found.written, found.is_denied, answers={}
    )
    rule = matching_rule(command, lambda fact: FACTS[fact](context))
    found.rules.append(rule)
    needs: list[CommandNeed] = []
    for each in needs_of(rule.needs, context):
        if isinstance(each, NestedCommand):
            nested = _started(each, found, machine, variables, depth + 1)
            needs += nested if each.is_certain else doubted(nested)
        else:
            needs.append(each)
    connects = any(need.verb in ("connect", "dial") for need in needs)
    needs = [*conditions(context, connects), *needs]
    # A setting that the model has not read may take any need away.
    return doubted(needs) if any(need.verb == "unread" for need in needs) else needs


class _Shell:
    def __init__(
        self, found: FollowedScript, machine: Machine, variables: Mapping[str, Word], depth: int
    ) -> None:
        self._found, self._machine, self._depth = found, machine, depth
        self._variables, self._exported = dict(variables), set(variables)
        # Where the shell may be.
        self._folders = [machine.cwd]
        # Where it may be too, and what may not be set, if its `&&` chain has stopped early.
        self._folders_left: list[str] = []
        self._names_left: list[str] = []
        self._loop_names: set[str] = set()
        self._may_have_ended = False

    def run(self, text: str) -> list[CommandNeed]:
        script = read_script(text)
        if not script.is_complete:
            return [CODE]
        self._loop_names = set(_LOOP.findall(text))
        self._variables |= dict.fromkeys(self._loop_names & self._variables.keys())
        needs: list[CommandNeed] = []
        for step in steps_of(text, script.calls):
            is_certain = step.decides and not self._may_have_ended
            try:
                own = self._step(step)
            except UnknownError:
                return [*needs, CODE]
            needs += own if is_certain else doubted(own)
        return needs

    def _step(self, step: ScriptStep) -> list[CommandNeed]:
        """Return the needs of one step.

        Raises `UnknownError` if the rest of the script cannot be followed.
        """
        if step.call.joiner in ("", "||"):
            self._folders = list(dict.fromkeys(self._folders + self._folders_left))
            self._variables |= dict.fromkeys(self._names_left)
            self._folders_left, self._names_left = [], []
        if len(self._folders) > _MAX_FOLDERS or len(self._variables) > _MAX_VARIABLES:
            raise UnknownError("works.not-known")
        machines = [self._machine._replace(cwd=folder) for folder in self._folders]
        in_each = [[*self._call(step, machine)] for machine in machines]
        in_all = set.intersection(*map(set, in_each))
        needs = [n if n in in_all else n._replace(is_certain=False) for e in in_each for n in e]
        if step.call.words[:1] == ["cd"]:
            self._move(step, [need.target for need in needs if need.verb == "enter"])
        return [self._noted(need) for need in needs]

    def _call(self, step: ScriptStep, machine: Machine) -> Iterator[CommandNeed]:
        for operator, target in step.call.redirects:
            yield from self._redirect(operator.lstrip("0123456789"), target, machine)
        assigned, words = self._read(step.call.words, machine)
        if not words:
            self._assign(step, assigned)
        elif words[0] == "export":
            assigned, names = self._read(step.call.words[1:], machine)
            self._assign(step, assigned, exported=[*assigned, *names])
        elif step.call.words[0] == "cd":
            yield self._entering(words[1:] or ["~"], machine)
        elif words[0] in ("source", ".") and (words[-1] or "").endswith("/bin/activate"):
            folder = machine.path(f"{words[-1]}/../..", machine.cwd)
            self._assign(step, {"VIRTUAL_ENV": folder}, exported=["VIRTUAL_ENV"])
            yield from path_needs("read", words[-1], machine)
        elif words[0] in (*_CHANGES_THE_SHELL, "cd"):
            raise UnknownError("works.not-known")
        else:
            yield from self._start(words, assigned, machine)

    def _start(
        self, words: list[Word], assigned: dict[str, Word], machine: Machine
    ) -> list[CommandNeed]:
        if words[0] in ("exit", "exec") and words[1:] != ["1"]:
            self._may_have_ended = True
        if words[0] == "exit":
            return []
        passed = {name: value for name, value in self._variables.items() if name in self._exported}
        return _started(NestedCommand(words), self._found, machine, passed | assigned, self._depth)

    def _read(self, spelt: list[str], machine: Machine) -> tuple[dict[str, Word], list[Word]]:
        """Return the leading assignments, and the other words."""
        assigned: dict[str, Word] = {}
        words: list[Word] = []
        for each in spelt:
            if not words and (found := _ASSIGNMENT.fullmatch(each)):
                assigned[found[1]] = self._value(found[2], machine)
            else:
                words += expanded(each, machine, self._variables)
        return assigned, words

    def _value(self, spelt: str, machine: Machine) -> Word:
        if _NEW_TEMPORARY.fullmatch(spelt):
            folder = self._variables.get("TMPDIR", "/tmp")
            return folder and f"{folder}/tmp.new"
        words = expanded(spelt, machine, self._variables) or [""]
        return words[0] if len(words) == 1 else None

    def _assign(
        self, step: ScriptStep, assigned: dict[str, Word], exported: list[Word] | None = None
    ) -> None:
        is_sure = step.lasts and len(self._folders) == 1
        for name, value in assigned.items():
            self._variables[name] = value if is_sure and name not in self._loop_names else None
        if step.call.joiner:
            self._names_left += assigned
        for word in exported or ():
            if word is None or not word.isidentifier():
                raise UnknownError("works.not-known")
            self._exported.add(word)

    def _entering(self, words: list[Word], machine: Machine) -> CommandNeed:
        target = words[0]
        if target is None or target.startswith("-") or len(machine.cwd) > MAX_PATH_LENGTH // 16:
            raise UnknownError("works.not-known")
        return CommandNeed("enter", machine.path(target, machine.cwd))

    def _move(self, step: ScriptStep, targets: list[str]) -> None:
        if step.call.is_nested and self._loop_names:
            raise UnknownError("works.not-known")
        if not step.lasts:
            self._folders = list(dict.fromkeys(self._folders + targets))
            return
        is_there = (self._machine.disk.kind(t) or t in self._found.written for t in targets)
        if step.call.joiner or not all(is_there):
            self._folders_left += self._folders
        self._folders = list(dict.fromkeys(targets))

    def _redirect(self, operator: str, target: str, machine: Machine) -> Iterator[CommandNeed]:
        if operator.startswith("<<"):
            # zsh and the bash of macOS keep the text in a temporary file.
            if machine.platform == "macos" or "zsh" in (machine.login_shell or ""):
                yield CommandNeed("write", "/tmp", is_certain=False)
        elif not (operator in (">&", "<&") and re.fullmatch(r"\d+|-", target)):
            for path in expanded(target, machine, self._variables):
                yield from path_needs("read" if operator == "<" else "write", path, machine)

    def _noted(self, need: CommandNeed) -> CommandNeed:
        """Note what a need makes, since the disk does not show what the script itself makes."""
        if self._found.links.intersection(ancestors(need.target)):
            return CODE
        is_new = need.target in self._found.written and not self._machine.disk.kind(need.target)
        if is_new and self._machine.platform == "linux" and need.verb in _ON_WHAT_IS_THERE:
            # A deny pattern on Linux holds only for the files that were there at the start.
            return need._replace(verb="write")
        if need.verb == "link":
            self._found.links.add(need.target)
        if need.verb in ("write", "make", "alter"):
            self._found.written.add(need.target)
        return need
