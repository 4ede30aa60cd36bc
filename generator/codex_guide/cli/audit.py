"""`codex-guide audit`: what can get out of the sandbox unasked. It runs nothing from the files."""

import argparse

from codex_guide.advice.audit.accepting import sort_out
from codex_guide.advice.audit.audit import in_order
from codex_guide.advice.audit.ways import WAY_KINDS, unexamined
from codex_guide.advice.fixes.advised_audit import advised_audit
from codex_guide.advice.named_files import audit_files
from codex_guide.cli.acceptances import Acceptances
from codex_guide.cli.machine.real_disk import PLATFORM, real_machine
from codex_guide.cli.options import named_files
from codex_guide.cli.terminal import Terminal
from codex_guide.model.host.machine import Machine
from codex_guide.model.message import message
from codex_guide.model.release.history import release_doubts
from codex_guide.report.audit import AuditAnswer, audit_data, audit_report
from codex_guide.report.findings import entry, opening_entry
from codex_guide.workspace.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_files.add_arguments(parser)
    about = "say what is newly allowed since this file, folder or Git revision"
    parser.add_argument("--against", metavar="OLD", help=about)
    parser.add_argument("--verbose", action="store_true", help="show each finding in full")


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    flags = named_files.codex_flags(args, WAY_KINDS, terminal)
    found = _answer(machine, flags, args, terminal)
    every = [*found.ways, *map(unexamined, release_doubts(args.release)[:1])]
    ways = [each for each in every if each.code not in args.ignore]
    found = found._replace(ways=ways, ignored=len(every) - len(ways))
    t = terminal.t
    if args.format:
        openings = (opening_entry(t, each) for each in found.openings or ())
        terminal.for_ci(args.format, [*(entry(t, each) for each in ways), *openings])
    elif args.json:
        terminal.json(audit_data(t, found))
    else:
        terminal.show(audit_report(t, found, args.verbose))
    return 1 if ways or found.openings else 0


def _answer(
    machine: Machine, flags: list[str], args: argparse.Namespace, terminal: Terminal
) -> AuditAnswer:
    if args.against is not None:
        # Imported late: `subprocess` and the needs are slow to load, and few runs compare.
        from codex_guide.cli.against import compare_with_old

        compared, notes = compare_with_old(machine, flags, args, terminal)
        return AuditAnswer(compared.ways, notes, compared.accepted, openings=compared.openings)
    acceptances = Acceptances(machine)
    if args.files:
        files, failures = named_files.read_files(machine, args.files, args.kind, terminal)
        home = machine.show(machine.home)
        found = audit_files(files, args.platform or PLATFORM, home, advised_audit)
        every = in_order([*found.ways, *map(unexamined, failures)])
        ways, accepted = sort_out(every, acceptances.beside)
        notes = [message("audit.files-only")]
    else:
        startup = Workspace(machine, tuple(flags)).start()
        found = advised_audit(startup)
        ways, accepted = sort_out(found.ways, acceptances.in_force(startup))
        notes = [message("audit.if-trusted", folder=name) for name in found.assumed_trust]
    return AuditAnswer(ways, [*notes, *acceptances.notes], accepted, found.rules)
