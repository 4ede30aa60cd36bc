"""Write a setup anew from its permission settings. The reader's text passes through `Consent`."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import Any

from codex_guide.model.config.flags import Flags, parse_flags
from codex_guide.model.config.layers import dotted
from codex_guide.model.config.trust import repository_root
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import is_within
from codex_guide.model.policy.rule_files import parse_rules
from codex_guide.model.policy.rules import RuleSet
from codex_guide.model.release.options import APPROVE_FOR_ME, BYPASS
from codex_guide.model.syntax.toml_file import Table, parse_toml
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import NoVerdictError
from codex_guide.playground.engine.command_line import CommandLine, parse_command_line
from codex_guide.playground.engine.share.consent import Admits, Consent
from codex_guide.playground.engine.share.known_words import is_known_name, is_known_pattern
from codex_guide.playground.engine.share.shared_settings import (
    REQUIREMENTS,
    SETTINGS,
    admitted,
    fitting,
)
from codex_guide.playground.engine.sheet import SetupForm

_VARIABLES = ("CODEX_HOME", "TMPDIR", "TEMP", "TMP")
# `parse_flags` takes only Codex's own words for these.
_CHOICE_FLAGS = ("--sandbox", "--ask-for-approval")
_TEXT_FLAGS = ("--profile", "--cd", "--add-dir")
_SWITCHES = (
    *(BYPASS, APPROVE_FOR_ME, "--search", "--strict-config", "--skip-git-repo-check"),
    *("--trust", "--ignore-user-config", "--ignore-rules"),
)


class Rewriter:
    """Rewrites one setup. A line goes in whole or not at all, so none changes its meaning."""

    def __init__(self, machine: Machine, consent: Consent) -> None:
        self._machine = machine
        self._consent = consent

    def setup(self, setup: SetupForm) -> SetupForm:
        """Return the setup as a link may hold it. Its name is never shared."""
        files = {}
        for name, text in setup.files.items():
            if self._admits_names("path", name, name):
                files[name] = self._file(name, text)
        return SetupForm(
            files=files,
            command=self._command(setup),
            platform=setup.platform,
            home=self._folder("home", setup.home),
            project=self._folder("project", setup.project),
            cwd=self._folder("cwd", setup.cwd),
            git=setup.git,
            links={
                link: target
                for link, target in setup.links.items()
                if self._admits_names("link", f"{link} → {target}", link, target)
            },
        )

    def _admits_names(self, field: str, line: str, *names: str) -> bool:
        return self._consent.admits(line, all(map(is_known_name, names)), field=field)

    def _folder(self, field: str, path: str) -> str:
        return path if self._admits_names(field, path, path) else ""

    def _file(self, name: str, text: str) -> str:
        base = posixpath.basename(name.replace("\\", "/"))
        admits = partial(self._consent.admits, file=name)
        try:
            if base.endswith(".rules"):
                return self._rules(name, text, admits)
            if base == "requirements.toml":
                table = fitting(parse_toml(text, name), REQUIREMENTS, self._consent.never_shared)
                return _toml(admitted(table, admits))
            if base.endswith("config.toml"):
                return _toml(self._settings(parse_toml(text, name), admits))
        except NoVerdictError:
            self._consent.unreadable.append(name)
        if base == ".git" and text.startswith("gitdir:"):
            line = text.splitlines()[0]
            if admits(line, is_known_name(line.removeprefix("gitdir:").strip())):
                return line
        # Of any other file, only its being there matters.
        return ""

    def _settings(self, table: Table, admits: Admits) -> Table:
        never_shared = self._consent.never_shared
        projects = table.get("projects")
        if isinstance(projects, dict):
            own = {path: entry for path, entry in projects.items() if self._is_this_project(path)}
            never_shared += [dotted(("projects", path)) for path in projects if path not in own]
            table = table | {"projects": own}
            if not own:
                del table["projects"]
        return admitted(fitting(table, SETTINGS, never_shared), admits)

    def _is_this_project(self, text: str) -> bool:
        """Return whether a trust entry is about this project. Others' names are never shared."""
        machine = self._machine
        path = machine.path(text, machine.cwd)
        is_near = is_within(machine.cwd, path) or path == repository_root(machine)
        return is_near and machine.spelling.is_absolute(text)

    def _rules(self, name: str, text: str, admits: Admits) -> str:
        rules = parse_rules(text, name, self._machine.platform)
        calls = rule_calls(rules, self._machine)
        return "".join(f"{call}\n" for call, is_known in calls if admits(call, is_known))

    def _command(self, setup: SetupForm) -> str:
        line = parse_command_line(setup.command, setup.platform)
        env = {}
        for name, value in line.env.items():
            if name not in _VARIABLES:
                self._consent.never_shared.append(name)
            elif self._admits_names("command", f"{name}={value}", value):
                env[name] = value
        try:
            flags = parse_flags(line.args, line.client)
            args = [*self._flags(flags), *self._overrides(flags)]
        except NoVerdictError:
            self._consent.unreadable.append("codex …")
            args = []
        return str(CommandLine(env, line.client, tuple(args)))

    def _flags(self, flags: Flags) -> Iterator[str]:
        for name, values in flags.given.items():
            if name in _SWITCHES:
                yield name
            elif name in _CHOICE_FLAGS:
                yield from (name, values[-1])
            elif name in _TEXT_FLAGS:
                for value in values:
                    if self._admits_names("command", f"{name} {value}", value):
                        yield from (name, value)
            elif name not in ("--config", "--enable", "--disable"):
                self._consent.never_shared.append(name)

    def _overrides(self, flags: Flags) -> Iterator[str]:
        admits = partial(self._consent.admits, field="command")
        for flag, table in flags.overrides():
            if flag not in _SWITCHES:
                for key, value in self._settings(table, admits).items():
                    yield from ("-c", _assignment(key, value))


def rule_calls(rules: RuleSet, machine: Machine) -> list[tuple[str, bool]]:
    """Each rule's pattern and decision as a call, and whether all its words are known."""
    calls: list[tuple[str, bool]] = []
    for rule in rules.prefix_rules:
        pattern = [words[0] if len(words) == 1 else list(words) for words in rule.pattern]
        call = _call("prefix_rule", pattern=pattern, decision=rule.decision)
        if rule.ignores_case:
            call = call.removesuffix(")") + ", canonical_matching = True)"
        calls.append((call, is_known_pattern(rule.pattern)))
    for host, decision, _ in rules.network_rules:
        # The model does not tell protocols apart.
        call = _call("network_rule", host=host, protocol="https", decision=decision)
        calls.append((call, is_known_name(host)))
    for program, paths in rules.executables.items():
        shown = list(map(machine.show, paths))
        call = _call("host_executable", name=program, paths=shown)
        calls.append((call, all(map(is_known_name, (program, *shown)))))
    return calls


def _toml(table: Table) -> str:
    # Few visits share a link, so the others need not wait for this import.
    import tomli_w

    return tomli_w.dumps(table)


def _assignment(key: str, value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1:
        [(name, inner)] = value.items()
        if name.isidentifier():
            return _assignment(f"{key}.{name}", inner)
    return f"{key}={inline(value)}"


def _call(function: str, /, **arguments: Any) -> str:
    written = ", ".join(f"{name} = {inline(value)}" for name, value in arguments.items())
    return f"{function}({written})"
