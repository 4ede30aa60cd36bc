"""What a whole script needs: each command's needs, through `cd`, variables and redirections."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from codex_guide.model.host.machine import Machine
from codex_guide.model.programs import places
from codex_guide.model.programs.needs import CODE, Need, Nested, needs_of, path_needs
from codex_guide.model.programs.table import Word, matching_rule, read_command
from codex_guide.model.programs.words import expanded
from codex_guide.model.syntax.shell import Call, read_script

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.S)
_SYSTEM_PROGRAM = re.compile(
    r"(?:/usr|/usr/local|/opt/homebrew)?/bin/|.*env[^/\\]*[/\\](?:bin|Scripts)[/\\]"
)
_NEW_TEMPORARY = re.compile(r'"?\$\(mktemp( -d)?\)"?')
# After one of these, nobody knows where the shell is or what it runs.
_CHANGES_THE_SHELL = ("source", ".", "eval", "pushd", "popd", "alias", "trap", "exit", "unset")
_MAX_DEPTH = 5


class Shell:
    """Follows a script, and collects its needs in order."""

    def __init__(self, machine: Machine, variables: Mapping[str, Word], depth: int = 0) -> None:
        self.needs: list[Need] = []
        # Each rule that was met, as its table's title and its key.
        self.rules: list[tuple[str, str]] = []
        self._machine, self._variables, self._depth = machine, dict(variables), depth

    def run_script(self, text: str) -> "Shell":
        script = read_script(text)
        if not script.is_complete or self._depth > _MAX_DEPTH:
            self.needs.append(CODE)
            return self
        for call, decides in zip(script.calls, _deciding(script.calls), strict=True):
            start = len(self.needs)
            is_followed = self._call(call)
            if not decides:
                self.needs[start:] = [
                    need._replace(is_certain=False) for need in self.needs[start:]
                ]
            if not is_followed:
                self.needs.append(CODE)
                break
        return self

    def run_words(self, words: list[Word]) -> "Shell":
        while words and (assigned := _ASSIGNMENT.fullmatch(words[0] or "")):
            self._variables[assigned[1]] = assigned[2]
            words = words[1:]
        if words:
            self._program(words[0] or "", words[1:])
        return self

    def _call(self, call: Call) -> bool:
        """False if the rest of the script cannot be followed."""
        for operator, target in call.redirects:
            self._redirect(operator.lstrip("0123456789"), target)
        spelt = call.words[1:] if call.words[:1] == ["export"] else call.words
        assigned: dict[str, Word] = {}
        while spelt and (found := _ASSIGNMENT.fullmatch(spelt[0])):
            assigned[found[1]] = self._value(found[2])
            spelt = spelt[1:]
        words = [word for each in spelt for word in self._expand(each)]
        if not words or call.words[0] == "export":
            self._variables |= dict.fromkeys(assigned) if call.is_nested else assigned
        elif words[0] == "cd" or words[0] in _CHANGES_THE_SHELL:
            return not call.is_nested and self._change_shell(words)
        else:
            self._take(self._inner(assigned).run_words(words))
        return True

    def _change_shell(self, words: list[Word]) -> bool:
        target = words[1] if words[1:] else "~"
        if target is None or target.startswith("-"):
            return False
        path = self._machine.path(target, self._machine.cwd)
        if words[0] == "cd":
            self.needs.append(Need("look", path))
            self._machine = self._machine._replace(cwd=path)
        elif words[0] in ("source", ".") and path.endswith("/bin/activate"):
            self._variables["VIRTUAL_ENV"] = path.removesuffix("/bin/activate")
        else:
            return False
        return True

    def _redirect(self, operator: str, target: str) -> None:
        if operator.startswith("<<"):
            # zsh and the bash of macOS keep the text in a temporary file.
            if self._machine.platform == "macos" or "zsh" in (self._machine.login_shell or ""):
                self.needs.append(Need("write", "/tmp", is_certain=False))
        elif not (operator in (">&", "<&") and re.fullmatch(r"\d+|-", target)):
            verb = "read" if operator == "<" else "write"
            self.needs += path_needs(verb, self._expand(target)[0], self._machine)

    def _program(self, program: str, arguments: list[Word]) -> None:
        name = _SYSTEM_PROGRAM.sub("", program, count=1)
        command = read_command([name, *arguments])
        is_tool = command and command.table.get("tool")
        if command is None or (self._machine.platform == "windows" and not is_tool):
            self.needs.append(CODE)
            return
        machine = self._machine
        for folder in command.first_options.get("-C", ()):
            machine = machine._replace(cwd=machine.path(folder or "/dev/unknown", machine.cwd))
        context = places.Context(command, machine, self._variables, program)
        rule = matching_rule(command, lambda fact: places.FACTS[fact](context))
        if rule is None or (is_tool and places.has_other_variables(self._variables)):
            self.needs.append(CODE)
            return
        self.rules.append((command.table["title"], rule[0]))
        if is_tool:
            self.needs.append(Need("install"))
        for found in needs_of(rule[1], context):
            if isinstance(found, Nested):
                inner = self._inner({})
                self._take(
                    inner.run_words(found.words) if found.words else inner.run_script(found.script)
                )
            else:
                self.needs.append(found)

    def _value(self, spelt: str) -> Word:
        if _NEW_TEMPORARY.fullmatch(spelt):
            folder = self._variables.get("TMPDIR", "/tmp")
            return folder and f"{folder}/tmp.new"
        return self._expand(spelt)[0] if spelt else ""

    def _expand(self, spelt: str) -> list[Word]:
        return expanded(spelt, self._machine, self._variables)

    def _inner(self, assigned: Mapping[str, Word]) -> "Shell":
        return Shell(self._machine, {**self._variables, **assigned}, self._depth + 1)

    def _take(self, inner: "Shell") -> None:
        self.needs += inner.needs
        self.rules += inner.rules


def _deciding(calls: Sequence[Call]) -> list[bool]:
    """Whether the script fails if each call does: that ends a pipeline in the last `&&` chain."""
    outer = [number for number, call in enumerate(calls) if not call.is_nested]
    deciding = set(outer[-1:])
    for later, earlier in pairwise(reversed(outer)):
        if calls[later].joiner == "&&":
            deciding.add(earlier)
        elif calls[later].joiner != "|":
            if calls[later].joiner == "||":
                deciding.clear()
            break
    return [number in deciding for number in range(len(calls))]
