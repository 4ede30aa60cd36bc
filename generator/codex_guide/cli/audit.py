"""`codex-guide audit`: what can get out of the sandbox unasked. It runs nothing from the files."""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from codex_guide.advice.audit.audit import audit, in_order
from codex_guide.advice.audit.comparison import Opening, compare
from codex_guide.advice.audit.given_files import audit_files, compare_files
from codex_guide.advice.audit.replaced import with_old_files
from codex_guide.advice.audit.ways import WAY_KINDS, Way, unexamined
from codex_guide.advice.given_files import are_of_one_machine
from codex_guide.advice.records import Message, message, place_data
from codex_guide.advice.survey import survey_machine
from codex_guide.cli import named_files
from codex_guide.cli.ci_formats import Result, print_results
from codex_guide.cli.real_disk import PLATFORM, real_machine
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child
from codex_guide.model.release.history import release_doubts
from codex_guide.text import answers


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
    found = (
        _in_files(machine, args, terminal) if args.files else _here(machine, flags, args, terminal)
    )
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


def _here(
    machine: Machine, flags: list[str], args: argparse.Namespace, terminal: Terminal
) -> Answer:
    survey = survey_machine(machine, flags)
    if args.against is None:
        ways, untrusted = audit(survey)
        return Answer(ways, [], [message("audit.if-trusted", folder=name) for name in untrusted])
    # Few runs need `subprocess`, which is slow to import.
    from codex_guide.cli.old_files import old_files

    folders = [child(folder, ".codex") for folder in ancestors(survey.started_on.cwd)]
    files = old_files(machine, args.against, folders, None, terminal)
    before, places = with_old_files(survey, files, is_revision=not Path(args.against).exists())
    openings, ways, _ = compare(survey_machine(before, flags), survey)
    notes = [message("audit.stands-for", old=args.against, path=place) for place in places]
    return Answer(ways, openings, notes)


def _in_files(machine: Machine, args: argparse.Namespace, terminal: Terminal) -> Answer:
    files, failures = named_files.read_files(machine, args.files, args.kind, terminal)
    unread, notes = [unexamined(reason) for reason in failures], [message("audit.files-only")]
    platform, home = args.platform or PLATFORM, machine.show(machine.home)
    if args.against is None:
        return Answer(in_order([*audit_files(files, platform, home), *unread]), [], notes)
    from codex_guide.cli.old_files import old_files

    paths = [machine.path(name, machine.cwd) for name in args.files]
    # A copy such as `old.toml` is of the same kind as the file that it is compared with.
    kind = files[0].kind if len(files) == 1 and machine.disk.kind(paths[0]) == "file" else args.kind
    old = old_files(machine, args.against, paths, kind, terminal)
    if not (are_of_one_machine(old) and are_of_one_machine(files)):
        raise terminal.error("usage.one-machine")
    openings, ways, _ = compare_files(old, files, platform, home)
    return Answer([*ways, *unread], openings, notes)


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
