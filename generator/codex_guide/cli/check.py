"""`codex-guide check`: find mistakes in config, requirements and rules files."""

import argparse

from codex_guide.advice.audit.accepting import sort_out
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.check.causes import KINDS
from codex_guide.advice.check.check import in_order
from codex_guide.advice.check.rejections import unknown_finding
from codex_guide.advice.fixes.advised_check import advised_check
from codex_guide.advice.named_files import audit_files, check_files
from codex_guide.cli.acceptances import Acceptances
from codex_guide.cli.machine.real_disk import PLATFORM, real_machine
from codex_guide.cli.options import named_files
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.message import message, reason_message
from codex_guide.model.release.history import release_doubts
from codex_guide.report.data import finding_data, reasons_data
from codex_guide.report.findings import check_report, entry, pointer_to_audit
from codex_guide.workspace.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_files.add_arguments(parser)
    parser.add_argument("--strict", action="store_true", help="exit with 1 for notes too")


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    flags = named_files.codex_flags(args, KINDS, terminal)
    if args.files:
        files, failures = named_files.read_files(machine, args.files, args.kind, terminal)
        unread = (unknown_finding(reason, is_about_settings=True) for reason in failures)
        platform = args.platform or PLATFORM
        every = in_order([*unread, *check_files(files, platform)])
    else:
        startup = Workspace(machine, tuple(flags)).start()
        every = advised_check(startup)
    findings = [finding for finding in every if finding.code not in args.ignore]
    doubts = release_doubts(args.release)
    t = terminal.t
    if args.format:
        terminal.for_ci(args.format, [entry(t, each) for each in findings])
    elif args.json:
        data = {"release": CODEX_RELEASE, "release_doubts": reasons_data(t, doubts)}
        terminal.json(data | {"findings": [finding_data(t, each) for each in findings]})
    else:
        # Ignoring the finding does not make the settings checked.
        is_partial = any(finding.code == "not-checked" for finding in every)
        limits = [message("check.files-only")] if args.files else []
        limits += [message("check.partial")] if is_partial else []
        limits += map(reason_message, doubts)
        terminal.show(check_report(t, findings, limits, is_whole=not (is_partial or doubts)))
        acceptances = Acceptances(machine)
        if args.files:
            ways = audit_files(files, platform, machine.show(machine.home)).ways
            ways, _ = sort_out(ways, acceptances.beside)
        else:
            ways, _ = sort_out(audit(startup).ways, acceptances.in_force(startup))
        terminal.show(pointer_to_audit(t, ways))
    fails = any(finding.severity != "note" for finding in findings)
    return 1 if fails or (args.strict and (findings or doubts)) else 0
