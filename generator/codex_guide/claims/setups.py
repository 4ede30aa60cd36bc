"""Setups: scenarios without an action, which may extend one another."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from codex_guide.claims.entries import Entry, collecting, suggestion
from codex_guide.claims.headings import left_out_of, with_release
from codex_guide.claims.records import Heading, Problem, Setup
from codex_guide.model.scenario import Scenario, parse_scenario

FILE_SHORTHANDS = {
    "config": "~/.codex/config.toml",
    "rules": "~/.codex/rules/default.rules",
    "project_config": ".codex/config.toml",
    "requirements": "/etc/codex/requirements.toml",
}
_SCENARIO_KEYS = tuple(key for key in Scenario._fields if key not in ("id", "action"))
# What a setup, a table, a row or a column may say about the machine.
MACHINE_KEYS = (*_SCENARIO_KEYS, *FILE_SHORTHANDS, "release", "not_run_on")


def idle_scenario(data: Mapping[str, Any]) -> Scenario:
    """A machine with a harmless action, for asking whether its settings load."""
    return parse_scenario({**data, "action": {"op": "run", "command": "true"}})


def machine_data(entry: Entry) -> dict[str, Any]:
    """The scenario keys that an entry gives, checked."""
    data = {key: entry.value[key] for key in _SCENARIO_KEYS if key in entry.value}
    for key, value in data.items():
        entry.at(key).check(idle_scenario, {key: value})
    files = {
        path: entry.at(key).need(str) for key, path in FILE_SHORTHANDS.items() if key in entry.value
    }
    return merge(data, {"files": files}) if files else data


def releases_not_run(entry: Entry) -> tuple[str, ...]:
    if "not_run_on" not in entry.value:
        return ()
    return tuple(release.need(str) for release in entry.at("not_run_on").elements())


def merge(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """Maps merge by key; other values are replaced."""
    return {**base} | {
        key: base.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in top.items()
    }


def load_setups(
    entries: dict[str, Entry], declared: list[str], problems: list[Problem]
) -> dict[str, Setup]:
    parents: dict[str, list[str]] = {}
    for name, entry in entries.items():
        with collecting(problems):
            parent = entry.at("extends").otherwise("")
            if parent and parent not in declared:
                raise entry.at("extends").error(no_setup(parent, declared))
            parents[name] = [parent] if parent else []
    setups: dict[str, Setup] = {}
    for name in _parents_first(parents, entries, problems):
        # A setup whose parent has a fault is left out; that fault is already listed.
        if name in parents and all(parent in setups for parent in parents[name]):
            with collecting(problems):
                base = setups[parents[name][0]] if parents[name] else None
                setups[name] = _setup(name, entries[name], base)
    return setups


def no_setup(name: str, declared: list[str]) -> str:
    return f"there is no setup `{name}`{suggestion(name, declared)}"


def _parents_first(
    parents: dict[str, list[str]], entries: dict[str, Entry], problems: list[Problem]
) -> list[str]:
    while True:
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1]
            place = entries[cycle[0]].at("extends").location
            problems.append(Problem(place, f"setups extend each other: {' → '.join(cycle)}"))
            del parents[cycle[0]]


def _setup(name: str, entry: Entry, base: Setup | None) -> Setup:
    entry.only(*MACHINE_KEYS, "extends", "label", "code", "clean")
    data = merge(base.data if base else {}, machine_data(entry))
    release = entry.at("release").otherwise(base.release if base else "")
    # A heading describes one setup, so it is not inherited.
    heading = Heading(entry.at("label").otherwise(""), entry.at("code").otherwise(""), setup=name)
    if heading.code and not heading.label:
        heading = heading._replace(additions=left_out_of(heading.code, with_release(data, release)))
    return Setup(
        name,
        heading,
        data,
        release,
        releases_not_run(entry) or (base.not_run_on if base else ()),
        entry.at("clean").otherwise(base.clean if base else False),
        entry.location,
    )
