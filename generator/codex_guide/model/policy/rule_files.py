"""Load `*.rules` files and managed rules."""

import re
import shlex
from functools import lru_cache
from typing import Any, NamedTuple

from codex_guide.model.config.layers import Layers
from codex_guide.model.host.machine import Machine, spelling_for
from codex_guide.model.host.paths import child
from codex_guide.model.limits import MAX_PATH_LENGTH
from codex_guide.model.policy.proxy import DomainRule
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rule_migration import after_migration
from codex_guide.model.policy.rules import DECISIONS, Rule
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.syntax.starlark_syntax import StarlarkError, UnsupportedError
from codex_guide.model.verdict import InvalidError, Location, Reason, UnknownError

_PROTOCOLS = ("http", "https", "https_connect", "http-connect", "socks5_tcp", "socks5_udp")
_ABSENT: Any = object()


class RuleSet(NamedTuple):
    prefix_rules: list[Rule]
    network_rules: list[DomainRule]
    # Program name → the only paths that its rules cover.
    executables: dict[str, list[str]]
    # The mistake that made Codex drop every rules file.
    error: Reason | None = None
    # The broad allow rules that Codex deletes at its first start.
    deleted: tuple[Location, ...] = ()


def rule_file_paths(machine: Machine, folders: list[str]) -> list[str]:
    paths = [
        child(folder, f"rules/{name}")
        for folder in folders
        for name in sorted(machine.disk.names(child(folder, "rules")))
        if name.endswith(".rules") and name != ".rules"
    ]
    return [path for path in paths if not machine.disk.is_link(path)]


def load_rules(machine: Machine, folders: list[str], requirements: Layers) -> RuleSet:
    """Follows `load_exec_policy_with_warning` in core/src/exec_policy.rs."""
    managed = _managed_rules(requirements)
    rules = RuleSet([], [], {})
    for folder in (child(folder, "rules") for folder in folders):
        if machine.disk.kind(folder) == "file":
            raise InvalidError("config.not-a-folder", Location(machine.show(folder)))
    for path in rule_file_paths(machine, folders):
        text = machine.read(path)
        if text is None:
            continue
        text, lines = after_migration(machine, path, text)
        if lines:
            rules = rules._replace(deleted=tuple(Location(machine.show(path), n) for n in lines))
        loaded = parse_rules(text, machine.show(path), machine.platform)
        if loaded.error:
            return RuleSet(managed, [], {}, loaded.error)
        rules.prefix_rules.extend(loaded.prefix_rules)
        rules.network_rules.extend(loaded.network_rules)
        rules.executables.update(loaded.executables)
    rules.prefix_rules.extend(managed)
    return rules


def parse_rules(text: str, file: str, platform: str = "linux") -> RuleSet:
    result = _read_once(text, file, platform)
    if isinstance(result, UnsupportedError):
        raise UnknownError(result.code, Location(file, result.line), **result.params)
    return result


@lru_cache(maxsize=16)
def _read_once(text: str, file: str, platform: str) -> RuleSet | UnsupportedError:
    """A refusal is returned, so that it is remembered too: it can be the slowest answer."""
    reader = _Reader(text, file, platform)
    try:
        return reader.read()
    except UnsupportedError as error:
        # A new one, without the traceback that holds the whole syntax tree.
        return UnsupportedError(error.code, error.line, **error.params)
    except StarlarkError as error:
        return RuleSet([], [], {}, Reason(error.code, error.params, Location(file, error.line)))


class _Reader:
    """The three functions that a rules file can call (execpolicy/src/parser.rs)."""

    def __init__(self, text: str, file: str, platform: str) -> None:
        # Most machines have no rules, and the interpreter is slow to import.
        from codex_guide.model.syntax.starlark import Interpreter

        self._interpreter = Interpreter(text)
        self._file = file
        self._spelling = spelling_for(platform)
        self._rules = RuleSet([], [], {})
        self._examples: list[tuple[Rule, list[str], bool]] = []

    def read(self) -> RuleSet:
        functions = (self.prefix_rule, self.network_rule, self.host_executable)
        self._interpreter.run({function.__name__: function for function in functions})
        for rule, words, should_match in self._examples:
            if (
                bool(RuleIndex([rule]).matching(words, self._rules.executables, "/"))
                != should_match
            ):
                raise StarlarkError("rules.example", rule.location.line if rule.location else 0)
        return self._rules

    def prefix_rule(
        self,
        pattern: Any,
        decision: Any = "allow",
        match: Any = (),
        not_match: Any = (),
        justification: Any = _ABSENT,
        canonical_matching: Any = False,
    ) -> None:
        _require(decision in DECISIONS, "decision")
        _require(isinstance(canonical_matching, bool), "canonical_matching")
        _check_justification(justification)
        _require(isinstance(pattern, list) and pattern, "pattern")
        words = [[word] if isinstance(word, str) else word for word in pattern]
        _require(all(map(_is_word_list, words)), "pattern")
        matching, others = _example_words(match, "match"), _example_words(not_match, "not_match")
        texts = (each if isinstance(each, str) else shlex.join(each) for each in match)
        pattern = tuple(map(tuple, words))
        rule = Rule(pattern, decision, self._place(), tuple(texts), canonical_matching)
        self._rules.prefix_rules.append(rule)
        self._examples += [(rule, example, True) for example in matching]
        self._examples += [(rule, example, False) for example in others]

    def network_rule(
        self, host: Any, protocol: Any, decision: Any, justification: Any = _ABSENT
    ) -> None:
        _require(protocol in _PROTOCOLS, "protocol")
        _require(decision in (*DECISIONS, "deny"), "decision")
        _check_justification(justification)
        _require(isinstance(host, str) and normalize_host(host), "host")
        _require(not re.search(r"[/?#*\s]", host.strip()), "host")
        if decision != "prompt":
            effect = "allow" if decision == "allow" else "deny"
            self._rules.network_rules.append(
                DomainRule(normalize_host(host), effect, self._place())
            )

    def host_executable(self, name: Any, paths: Any) -> None:
        _require(isinstance(name, str) and name and "/" not in name, "name")
        _require(paths == [] or _is_word_list(paths), "paths")
        _require(all(map(self._spelling.is_absolute, paths)), "paths")
        parsed = [self._spelling.parse(path) for path in paths]
        _require(all(path.removesuffix(".exe").endswith(f"/{name}") for path in parsed), "paths")
        self._rules.executables[name] = parsed

    def _place(self) -> Location:
        return Location(self._file, self._interpreter.line)


def _example_words(examples: Any, argument: str) -> list[list[str]]:
    _require(isinstance(examples, list) or examples == (), argument)
    split = [_split_example(each) if isinstance(each, str) else each for each in examples]
    _require(all(map(_is_word_list, split)), argument)
    return split


def _split_example(text: str) -> list[str]:
    if len(text) > MAX_PATH_LENGTH:
        raise UnsupportedError("limit.length", limit=str(MAX_PATH_LENGTH))
    # Python's shlex would also take a `#` inside a word for a comment.
    return shlex.split(re.sub(r"""('[^']*'|"(?:[^"\\]|\\.)*+")|(?<!\S)#.*""", r"\1", text))


def _require(condition: object, argument: str) -> None:
    if not condition:
        raise StarlarkError("rules.bad-argument", name=argument)


def _check_justification(text: Any) -> None:
    _require(text is _ABSENT or (isinstance(text, str) and text.strip()), "justification")


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(w, str) for w in value)


def _managed_rules(requirements: Layers) -> list[Rule]:
    rules = []
    for index, table in enumerate(requirements.get("rules", "prefix_rules", default=())):
        place = requirements.locate("rules", "prefix_rules", index)
        pattern = tuple(map(_managed_word, table["pattern"]))
        if not (pattern and all(pattern) and table.get("justification", "-").strip()):
            raise InvalidError("requirements.bad-rule", place)
        is_for_the_user = table["decision"] == "prompt-user"
        decision = "prompt" if is_for_the_user else table["decision"]
        ignores_case = table.get("canonical_matching", False)
        rules.append(Rule(pattern, decision, place, (), ignores_case, is_for_the_user))
    return rules


def _managed_word(item: dict[str, Any]) -> tuple[str, ...]:
    """The alternatives for one word, or none if the item is malformed."""
    if ("token" in item) == ("any_of" in item):
        return ()
    options = (item["token"],) if "token" in item else tuple(item["any_of"])
    return options if all(option.strip() for option in options) else ()
