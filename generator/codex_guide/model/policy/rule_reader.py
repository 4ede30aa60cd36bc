"""Run one rules file."""

import ast
import re
import shlex
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from codex_guide.model.host.machine import spelling_for
from codex_guide.model.limits import MAX_MISTAKES, MAX_PATH_LENGTH
from codex_guide.model.policy.rule_index import RuleIndex
from codex_guide.model.policy.rules import DECISIONS, DomainRule, Rule, RuleSet
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.syntax.recovery import parse_past_mistakes, rule_call
from codex_guide.model.syntax.starlark import Interpreter
from codex_guide.model.syntax.starlark_syntax import parse_starlark
from codex_guide.model.verdict import InvalidError, NoVerdictError, UnknownError

_PROTOCOLS = ("http", "https", "https_connect", "http-connect", "socks5_tcp", "socks5_udp")
_ABSENT: Any = object()


class RuleReader:
    """The three functions that a rules file can call (execpolicy/src/parser.rs)."""

    def __init__(self, text: str, file: str, platform: str) -> None:
        self._text, self._file = text, file
        self._interpreter = Interpreter(file, len(text))
        self._spelling = spelling_for(platform)
        self._rules = RuleSet([], [], {})
        self._examples: list[tuple[Rule, list[str], bool]] = []

    def read(self) -> tuple[RuleSet, list[NoVerdictError]]:
        """Return the readable rules, and the mistakes in the order that Codex meets them."""
        errors: list[NoVerdictError] = []
        parse = partial(parse_starlark, file=self._file)
        if module := parse_past_mistakes(parse, self._text, rule_call, errors.append):
            errors += islice(self._run(module), MAX_MISTAKES)
        faulty = {error.reason.location for error in errors}
        sound = [rule for rule in self._rules.prefix_rules if rule.location not in faulty]
        return self._rules._replace(prefix_rules=sound), errors

    def _run(self, module: ast.Module) -> Iterator[NoVerdictError]:
        functions = (self.prefix_rule, self.network_rule, self.host_executable)
        yield from self._interpreter.run(module, {each.__name__: each for each in functions})
        for rule, words, should_match in self._examples:
            match = RuleIndex([rule]).matching(words, self._rules.executables, "/", self._spelling)
            if (match is not None) != should_match:
                yield InvalidError("rules.example", rule.location)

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
        rule = Rule(pattern, decision, self._interpreter.place, tuple(texts), canonical_matching)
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
            rule = DomainRule(normalize_host(host), effect, self._interpreter.place)
            self._rules.network_rules.append(rule)

    def host_executable(self, name: Any, paths: Any) -> None:
        _require(isinstance(name, str) and name and "/" not in name, "name")
        _require(paths == [] or _is_word_list(paths), "paths")
        _require(all(map(self._spelling.is_absolute, paths)), "paths")
        parsed = [self._spelling.parse(path) for path in paths]
        name = self._spelling.program_name(name)
        _require(all(self._spelling.program_name(path) == name for path in parsed), "paths")
        self._rules.executables[name] = parsed


def _example_words(examples: Any, argument: str) -> list[list[str]]:
    _require(isinstance(examples, list) or examples == (), argument)
    split = [_split_example(each) if isinstance(each, str) else each for each in examples]
    _require(all(map(_is_word_list, split)), argument)
    return split


def _split_example(text: str) -> list[str]:
    if len(text) > MAX_PATH_LENGTH:
        raise UnknownError("limit.length", limit=str(MAX_PATH_LENGTH))
    # Python's shlex would also take a `#` inside a word for a comment.
    return shlex.split(re.sub(r"""('[^']*'|"(?:[^"\\]|\\.)*+")|(?<!\S)#.*""", r"\1", text))


def _require(condition: object, argument: str) -> None:
    if not condition:
        raise InvalidError("rules.bad-argument", name=argument)


def _check_justification(text: Any) -> None:
    _require(text is _ABSENT or (isinstance(text, str) and text.strip()), "justification")


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(w, str) for w in value)
