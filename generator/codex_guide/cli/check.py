"""`codex-guide check`: find mistakes in config, requirements and rules files."""

import argparse

from codex_guide.advice.audit.audit import audit
from codex_guide.advice.check import find_all, in_order
from codex_guide.advice.codes import KINDS, SEVERITIES
from codex_guide.advice.named_files import audit_files, check_files
from codex_guide.advice.records import Finding
from codex_guide.advice.rejections import unknown_finding
from codex_guide.cli import named_files
from codex_guide.cli.ci_formats import Result, print_results
from codex_guide.cli.real_disk import PLATFORM, real_machine
from codex_guide.cli.terminal import Terminal
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.release.history import release_doubts
from codex_guide.model.verdict import Reason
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
        every = find_all(startup)
    findings = [finding for finding in every if finding.code not in args.ignore]
    doubts = release_doubts(args.release)
    if args.format:
        print_results(terminal, args.format, [_result(terminal, each) for each in findings])
    elif args.json:
        terminal.json(
            {
                "release": CODEX_RELEASE,
                "release_doubts": terminal.reasons_data(doubts),
                "findings": [terminal.finding_data(finding) for finding in findings],
            }
        )
    else:
        # Ignoring the finding does not make the settings checked.
        is_partial = any(finding.code == "not-checked" for finding in every)
        _print_findings(terminal, findings, is_whole=not (is_partial or doubts))
        _print_limits(terminal, bool(args.files), is_partial, doubts)
        home = machine.show(machine.home)
        ways = audit_files(files, platform, home) if args.files else audit(startup).ways
        terminal.point_to_audit(ways)
    fails = any(finding.severity != "note" for finding in findings)
    return 1 if fails or (args.strict and (findings or doubts)) else 0


def _print_limits(
    terminal: Terminal, has_files: bool, is_partial: bool, doubts: list[Reason]
) -> None:
    if has_files:
        terminal.line(terminal.t("check.files-only"))
    if is_partial:
        terminal.line(terminal.t("check.partial"))
    for doubt in doubts:
        terminal.line(terminal.t.reason(doubt))


def _print_findings(terminal: Terminal, findings: list[Finding], is_whole: bool) -> None:
    for finding in findings:
        terminal.finding(finding)
        terminal.line()
    counts = {name: sum(f.severity == name for f in findings) for name in SEVERITIES}
    key = "check.clean" if is_whole and not findings else "check.summary"
    terminal.line(terminal.t(key, release=CODEX_RELEASE, **counts))


def _result(terminal: Terminal, finding: Finding) -> Result:
    words = terminal.finding_data(finding)
    lines = [words["cause"], terminal.t.text("check.fix", fix=words["fix"])]
    return Result(finding.code, finding.severity, finding.location, words["title"], lines)
