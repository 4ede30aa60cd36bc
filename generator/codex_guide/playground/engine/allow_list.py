"""Write a setup anew from its permission settings. None of the reader's text is copied over."""

import json
import posixpath
from typing import Any

from codex_guide.model.flags import APPROVE_FOR_ME, BYPASS, parse_flags
from codex_guide.model.layers import dotted
from codex_guide.model.machine import Machine
from codex_guide.model.paths import is_within
from codex_guide.model.rule_files import parse_rules
from codex_guide.model.rules import Rule
from codex_guide.model.schema import PERMISSION_REQUIREMENTS, PERMISSION_SETTINGS
from codex_guide.model.shapes import Choice, Either, ListOf, Shape, TableOf
from codex_guide.model.toml_file import Table, parse_toml
from codex_guide.model.toml_lines import KeyPath
from codex_guide.model.trust import repository_root
from codex_guide.model.verdict import NoVerdictError
from codex_guide.playground.engine.command_line import CommandLine, parse_command_line
from codex_guide.playground.engine.masking import MASK, mask
from codex_guide.playground.engine.sheet import Setup

# Free text, and addresses that can carry a password. No verdict depends on them.
_PRIVATE_KEYS = ("description", "justification", "proxy_url", "socks_url")
# Under the wrong table these are the very mistake that a reader wants to show, and no secret.
_MISPLACED: dict[str, Shape] = {
    "network_access": bool,
    **{key: PERMISSION_SETTINGS[key] for key in ("sandbox_mode", "approval_policy")},
}
_VARIABLES = ("CODEX_HOME", "TMPDIR", "TEMP", "TMP")
_VALUE_FLAGS = ("--sandbox", "--ask-for-approval", "--profile", "--cd", "--add-dir")
_SWITCHES = (
    *(BYPASS, APPROVE_FOR_ME, "--search", "--strict-config", "--skip-git-repo-check"),
    *("--trust", "--ignore-user-config", "--ignore-rules"),
)


class Rewriter:
    """Rewrites one setup, and notes what it had to leave out."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.left_out: list[str] = []
        self.unreadable: list[str] = []
        self.has_masked = False

    def setup(self, setup: Setup) -> Setup:
        return Setup(
            files={self.text(name): self._file(name, text) for name, text in setup.files.items()},
            command=self._command(setup),
            platform=setup.platform,
            home=self.text(setup.home),
            project=self.text(setup.project),
            cwd=self.text(setup.cwd),
            git=setup.git,
            links={self.text(link): self.text(target) for link, target in setup.links.items()},
        )

    def text(self, text: str) -> str:
        masked = mask(text)
        self.has_masked |= masked != text
        return masked

    def _file(self, name: str, text: str) -> str:
        base = posixpath.basename(name.replace("\\", "/"))
        try:
            if base.endswith(".rules"):
                return self._rules(name, text)
            if base == "requirements.toml":
                return _toml(self._table(parse_toml(text, name), PERMISSION_REQUIREMENTS))
            if base.endswith("config.toml"):
                return _toml(self._settings(parse_toml(text, name)))
        except NoVerdictError:
            self.unreadable.append(name)
        if base == ".git" and text.startswith("gitdir:"):
            return self.text(text.splitlines()[0])
        # Of any other file, only its being there matters.
        return ""

    def _settings(self, table: Table) -> Table:
        projects = table.get("projects")
        if isinstance(projects, dict):
            own = {path: entry for path, entry in projects.items() if self._is_this_project(path)}
            self.left_out += [dotted(("projects", path)) for path in projects if path not in own]
            table = table | {"projects": own}
        return self._table(table, PERMISSION_SETTINGS)

    def _is_this_project(self, text: str) -> bool:
        """The names of a reader's other projects are nobody's business."""
        machine = self._machine
        path = machine.path(text, machine.cwd)
        is_near = is_within(machine.cwd, path) or path == repository_root(machine)
        return is_near and machine.spelling.is_absolute(text)

    def _table(self, table: Table, allowed: dict[str, Shape]) -> Table:
        kept = self._keep(table, TableOf(allowed), ())
        return {key: value for key, value in kept.items() if value != {}}

    def _keep(self, value: Any, shape: Shape | None, path: KeyPath) -> Any:
        """What of a value has the shape; None if nothing has."""
        for option in shape.options if isinstance(shape, Either) else (shape,):
            if isinstance(option, Choice) and value in (*option.values, *option.aliases):
                return value
            if isinstance(option, ListOf) and isinstance(value, list):
                items = (self._keep(item, option.item, path) for item in value)
                return [item for item in items if item is not None]
            if isinstance(option, TableOf) and isinstance(value, dict):
                return self._keep_entries(value, option, path)
            if option in (bool, int, str) and type(value) is option:
                return self.text(value) if isinstance(value, str) else value
        self.left_out.append(dotted(path))
        return None

    def _keep_entries(self, table: Table, shape: TableOf, path: KeyPath) -> Table:
        kept = {}
        for key, value in table.items():
            inner = shape.fields.get(key) or shape.others or _MISPLACED.get(key)
            is_private = key in _PRIVATE_KEYS and key in shape.fields
            if (item := self._keep(value, None if is_private else inner, (*path, key))) is not None:
                kept[key if key in shape.fields else self.text(key)] = item
        return kept

    def _rules(self, name: str, text: str) -> str:
        rules = parse_rules(text, name, self._machine.platform)
        if rules.error:
            self.unreadable.append(name)
        calls = [
            _call("prefix_rule", pattern=self._pattern(rule), decision=rule.decision)
            for rule in rules.prefix_rules
        ]
        calls += [
            # The model does not tell protocols apart.
            _call("network_rule", host=self.text(host), protocol="https", decision=decision)
            for host, decision, _ in rules.network_rules
        ]
        for program, paths in rules.executables.items():
            shown = [self.text(self._machine.show(path)) for path in paths]
            calls.append(_call("host_executable", name=self.text(program), paths=shown))
        return "".join(calls)

    def _pattern(self, rule: Rule) -> list[str | list[str]]:
        """Up to the first word that may be a secret. The rule then matches no real command."""
        pattern: list[str | list[str]] = []
        before: tuple[str, ...] = ("",)
        for options in rule.pattern:
            # A secret is often known only by the flag before it.
            flag = next((word for word in before if mask(f"{word} x") != f"{word} x"), "")
            if any(self.text(f"{flag} {word}") != f"{flag} {word}" for word in options):
                return [*pattern, MASK]
            pattern.append(options[0] if len(options) == 1 else list(options))
            before = options
        return pattern

    def _command(self, setup: Setup) -> str:
        line = parse_command_line(setup.command, setup.platform)
        env = {name: self.text(line.env[name]) for name in _VARIABLES if name in line.env}
        self.left_out += [name for name in line.env if name not in env]
        try:
            args = self._arguments(line)
        except NoVerdictError:
            self.unreadable.append("codex …")
            args = []
        return str(CommandLine(env, line.client, tuple(args)))

    def _arguments(self, line: CommandLine) -> list[str]:
        flags = parse_flags(line.args, line.client)
        args = []
        for name, values in flags.given.items():
            if name in _SWITCHES:
                args.append(name)
            elif name in _VALUE_FLAGS:
                args += [word for value in values for word in (name, self.text(value))]
            elif name not in ("--config", "--enable", "--disable"):
                self.left_out.append(name)
        for flag, table in flags.overrides():
            if flag not in _SWITCHES:
                for key, value in self._settings(table).items():
                    args += ["-c", _assignment(key, value)]
        return args


def _toml(table: Table) -> str:
    # Few visits share a link, so the others need not wait for this import.
    import tomli_w

    return tomli_w.dumps(table)


def _assignment(key: str, value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1:
        [(name, inner)] = value.items()
        if name.isidentifier():
            return _assignment(f"{key}.{name}", inner)
    return f"{key}={_inline(value)}"


def _inline(value: Any) -> str:
    """On one line. JSON spells strings, numbers and switches as TOML and Starlark do."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(k)}={_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _call(function: str, /, **arguments: Any) -> str:
    written = ", ".join(f"{name} = {_inline(value)}" for name, value in arguments.items())
    return f"{function}({written})\n"
