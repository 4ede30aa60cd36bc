"""Read Codex's command line. `-c` follows utils/cli/src/config_override.rs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.release.features import FEATURES
from codex_guide.model.release.options import (
    ALIASES,
    APPROVE_FOR_ME,
    BYPASS,
    CONFLICTS,
    KEY_ALIASES,
    OPTIONS,
)
from codex_guide.model.syntax.toml_file import Table, parse_toml
from codex_guide.model.verdict import InvalidError, Location, UnknownError


class Flags(NamedTuple):
    client: str
    # Long name → each value given; a switch has the empty string.
    given: dict[str, list[str]]

    def has(self, name: str) -> bool:
        return name in self.given

    def value(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else None

    def without_sandbox_choice(self) -> "Flags | None":
        """Return the flags without any choice of sandbox or approvals; None if they make none."""
        choosers = ("--sandbox", "--ask-for-approval", BYPASS)
        given = {name: values for name, values in self.given.items() if name not in choosers}
        return None if given == self.given else self._replace(given=given)

    def overrides(self) -> Iterator[tuple[str, Table]]:
        """Yield the settings that flags add as a config layer, lowest first, each with its flag."""
        assignments = self.given.get("--config", [])
        tables = list(map(_assignment_table, assignments))
        keys = [assignment.partition("=")[0].strip() for assignment in assignments]
        last = {key: index for index, key in enumerate(keys) if key != "features.network_proxy"}
        for index, table in enumerate(tables):
            # A later `-c` for the table around this key replaces that table whole.
            around = accumulate(keys[index].split("."), lambda outer, name: f"{outer}.{name}")
            if all(last.get(key, 0) <= index for key in around):
                yield "-c", table
        if self.has(APPROVE_FOR_ME):
            preset = {"sandbox_mode": "workspace-write", "approval_policy": "on-request"}
            yield APPROVE_FOR_ME, preset | {"approvals_reviewer": "auto_review"}
        if self.has("--search"):
            yield "--search", {"web_search": "live"}
        for flag in ("--enable", "--disable"):
            for feature in self.given.get(flag, ()):
                if feature not in FEATURES:
                    raise InvalidError("flag.unknown-feature", Location(flag), name=feature)
                yield flag, {"features": {feature: flag == "--enable"}}


def parse_flags(args: Sequence[str], client: str = "interactive") -> Flags:
    given: dict[str, list[str]] = {}
    words = iter(args)
    for word in words:
        if not word.startswith("-") or word in ("-", "--"):
            raise UnknownError("unmodelled.argument")
        spelt, attached = _split(word)
        name = ALIASES.get(spelt, spelt)
        option = OPTIONS.get(name)
        place = Location(spelt)
        if option is None or option.only_for not in ("", client):
            raise InvalidError("flag.unexpected", place, flag=spelt)
        if not option.modelled:
            raise UnknownError("unmodelled.setting", place, key=spelt)
        if name in given and not option.repeats:
            raise InvalidError("flag.repeated", place, flag=spelt)
        value = next(words, "--") if option.takes_value and attached is None else attached
        if (value is not None) != option.takes_value or (attached is None and _is_flag(value)):
            raise InvalidError("flag.malformed", place, flag=spelt)
        if option.choices and value not in option.choices:
            raise InvalidError("flag.wrong-value", place, expected=" | ".join(option.choices))
        given.setdefault(name, []).append(value or "")
    for first, second in CONFLICTS:
        if first in given and second in given:
            raise InvalidError("flag.conflict", Location(second), flag=second, other=first)
    return Flags(client, given)


def _is_flag(word: str | None) -> bool:
    return word is not None and word.startswith("-") and word != "-"


def _split(word: str) -> tuple[str, str | None]:
    """Part `--name=value` and `-xvalue`."""
    if word.startswith("--"):
        name, equals, value = word.partition("=")
        return name, value if equals else None
    return word[:2], word[2:].removeprefix("=") or None


def _assignment_table(assignment: str) -> Table:
    """Return `a.b=1` as a table.

    Quotes protect no dot in the key; a value that is not TOML is text.
    """
    key, equals, text = assignment.partition("=")
    if not equals or not key.strip():
        raise InvalidError("flag.malformed", Location("-c"), flag="-c")
    if key.count(".") >= MAX_NESTING:
        raise UnknownError("limit.nesting", Location("-c"), limit=str(MAX_NESTING))
    try:
        value = parse_toml(f"value = {text.strip()}", "-c")["value"]
    except InvalidError:
        value = text.strip().strip("\"'")
    *tables, last = KEY_ALIASES.get(key.strip(), key.strip()).split(".")
    table = {last: value}
    for name in reversed(tables):
        table = {name: table}
    return table
