"""`codex-guide audit`: what can get out of the sandbox unasked. It runs nothing from the files."""

import argparse
from typing import Any, NamedTuple

from codex_guide.advice.audit.audit import audit, in_order
from codex_guide.advice.audit.comparison import Opening
from codex_guide.advice.audit.ways import WAY_KINDS, Way, unexamined
from codex_guide.advice.named_files import audit_files
from codex_guide.advice.records import Message, message, place_data
from codex_guide.cli import named_files
from codex_guide.cli.ci_formats import Result, print_results
from codex_guide.cli.real_disk import PLATFORM, real_machine
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.host.machine import Machine
from codex_guide.model.release.history import release_doubts
from codex_guide.text import answers
from codex_guide.workspace.workspace import Workspace


class Answer(NamedTuple):
    ways: list[Way]
    openings: list[Opening]
    # What was assumed.
    notes: list[Message]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_files.add_arguments(parser)
    about = "say what is newly allowed since this file, folder or Git revision"
    parser.add_argument("--against", metavar="OLD", help=about)


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    flags = named_files.codex_flags(args, WAY_KINDS, terminal)
    found = _answer(machine, flags, args, terminal)
    doubts = [unexamined(doubt) for doubt in release_doubts(args.release)[:1]]
    every = [*found.ways, *doubts]
    ways = [each for each in every if each.code not in args.ignore]
    if args.format:
        results = [_way_result(terminal, each) for each in ways]
        results += (_opening_result(terminal, each) for each in found.openings)
        print_results(terminal, args.format, results)
    elif args.json:
        terminal.json(_data(terminal, found._replace(ways=ways)))
    else:
        _print(terminal, found._replace(ways=ways), len(every) - len(ways), bool(args.against))
    return 1 if ways or found.openings else 0


def _answer(
    machine: Machine, flags: list[str], args: argparse.Namespace, terminal: Terminal
) -> Answer:
    if args.against is not None:
        # Imported late: `subprocess` and the needs are slow to load, and few runs compare.
        from codex_guide.cli.against import compare_with_old

        (openings, ways, _), notes = compare_with_old(machine, flags, args, terminal)
        return Answer(ways, openings, notes)
    if not args.files:
        ways, untrusted = audit(Workspace(machine, tuple(flags)).start())
        return Answer(ways, [], [message("audit.if-trusted", folder=name) for name in untrusted])
    files, failures = named_files.read_files(machine, args.files, args.kind, terminal)
    ways = audit_files(files, args.platform or PLATFORM, machine.show(machine.home))
    return Answer(in_order([*ways, *map(unexamined, failures)]), [], [message("audit.files-only")])


def _print(terminal: Terminal, found: Answer, ignored: int, is_comparison: bool) -> None:
    t = terminal.t
    for note in found.notes:
        terminal.line(note)
    for each in found.ways:
        print_way(terminal, each)
    if found.openings:
        terminal.show(answers.newly_allowed(t, found.openings))
    if found.notes or found.ways or found.openings:
        terminal.line()
    terminal.line(answers.audit_summary(t, found.ways, len(found.openings), ignored, is_comparison))
    terminal.line(t("audit.limits", release=CODEX_RELEASE))


def print_way(terminal: Terminal, found: Way) -> None:
    place = f"{found.location}: " if found.location else ""
    terminal.heading(f"{terminal.short(place)}[{found.code}] {terminal.text(found.title)}")
    terminal.numbered(answers.chain(terminal.t, found))
    terminal.line(terminal.t("check.fix", fix=terminal.text(found.fix)), indent=2)


def _way_result(terminal: Terminal, found: Way) -> Result:
    lines = [terminal.text(each.text) for each in found.chain]
    lines.append(terminal.t.text("check.fix", fix=terminal.text(found.fix)))
    severity = "warning" if found.code == "not-checked" else "error"
    return Result(found.code, severity, found.location, terminal.text(found.title), lines)


def _opening_result(terminal: Terminal, opening: Opening) -> Result:
    action, before, after = map(terminal.text, answers.opening_cells(terminal.t, opening))
    title = terminal.t.text("audit.newly-allowed")
    return Result(
        "newly-allowed", "error", opening.location, title, [f"{action}: {before} {after}"]
    )


def _data(terminal: Terminal, found: Answer) -> dict[str, Any]:
    return {
        "release": CODEX_RELEASE,
        "assumptions": [terminal.text(note) for note in found.notes],
        "findings": [way_data(terminal, each) for each in found.ways],
        "newly_allowed": [opening_data(each) for each in found.openings],
    }


def opening_data(opening: Opening) -> dict[str, Any]:
    return {
        "action": {name: value for name, value in opening.action._asdict().items() if value},
        "before": opening.before.summary,
        "after": opening.after.summary,
        "platform": opening.platform or None,
        **place_data(opening.location),
    }


def way_data(terminal: Terminal, found: Way) -> dict[str, Any]:
    return {
        "code": found.code,
        **place_data(found.location),
        "title": terminal.text(found.title),
        "chain": [{"text": terminal.text(text), **place_data(at)} for text, at in found.chain],
        "fix": terminal.text(found.fix),
        "page": found.page,
    }
