"""`codex-guide audit`: what can get out of the sandbox unasked. It runs nothing from the files."""

import argparse
from typing import TYPE_CHECKING

from codex_guide.advice.audit.audit import audit, in_order
from codex_guide.advice.audit.ways import WAY_KINDS, unexamined
from codex_guide.advice.finding import Finding
from codex_guide.advice.named_files import audit_files
from codex_guide.cli.machine.real_disk import PLATFORM, real_machine
from codex_guide.cli.options import named_files
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.host.machine import Machine
from codex_guide.model.message import Message, message
from codex_guide.model.release.history import release_doubts
from codex_guide.report.data import finding_data, opening_data, texts
from codex_guide.report.findings import audit_report, entry, opening_entry
from codex_guide.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codex_guide.advice.compare.comparison import Opening


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_files.add_arguments(parser)
    about = "say what is newly allowed since this file, folder or Git revision"
    parser.add_argument("--against", metavar="OLD", help=about)


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    flags = named_files.codex_flags(args, WAY_KINDS, terminal)
    found, openings, assumptions = _findings(machine, flags, args, terminal)
    every = [*found, *map(unexamined, release_doubts(args.release)[:1])]
    ways = [each for each in every if each.code not in args.ignore]
    t = terminal.t
    if args.format:
        entries = [*(entry(t, each) for each in ways), *(opening_entry(t, o) for o in openings)]
        terminal.for_ci(args.format, entries)
    elif args.json:
        data = {
            "release": CODEX_RELEASE,
            "assumptions": texts(t, assumptions),
            "findings": [finding_data(t, each) for each in ways],
            "newly_allowed": [opening_data(each) for each in openings],
        }
        terminal.json(data)
    else:
        compared = openings if args.against else None
        terminal.show(audit_report(t, assumptions, ways, compared, len(every) - len(ways)))
    return 1 if ways or openings else 0


def _findings(
    machine: Machine, flags: list[str], args: argparse.Namespace, terminal: Terminal
) -> tuple[list[Finding], list["Opening"], list[Message]]:
    """Return the ways out, what is newly allowed, and what was assumed."""
    if args.against is not None:
        # Imported late: `subprocess` and the needs are slow to load, and few runs compare.
        from codex_guide.cli.against import compare_with_old

        (openings, ways, _), assumptions = compare_with_old(machine, flags, args, terminal)
        return ways, openings, assumptions
    if not args.files:
        ways, untrusted = audit(Workspace(machine, tuple(flags)).start())
        return ways, [], [message("audit.if-trusted", folder=name) for name in untrusted]
    files, failures = named_files.read_files(machine, args.files, args.kind, terminal)
    ways = audit_files(files, args.platform or PLATFORM, machine.show(machine.home))
    return in_order([*ways, *map(unexamined, failures)]), [], [message("audit.files-only")]
