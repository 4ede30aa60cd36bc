"""`codex-guide check`: find mistakes in config, requirements and rules files."""

import argparse
from collections.abc import Iterator

from codex_guide.advice.check import find_all, in_order
from codex_guide.advice.codes import KINDS, SEVERITIES
from codex_guide.advice.given_files import FILE_KINDS, GivenFile, check_files, file_kind
from codex_guide.advice.records import Finding
from codex_guide.advice.rejections import unknown_finding
from codex_guide.advice.survey import survey_machine
from codex_guide.cli.real_disk import PLATFORM, real_machine
from codex_guide.cli.release_option import add_release_argument
from codex_guide.cli.terminal import Terminal, add_output_arguments
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.host.machine import Machine
from codex_guide.model.release.history import release_doubts
from codex_guide.model.scenario import PLATFORMS
from codex_guide.model.verdict import Location, NoVerdictError

_CODEX_FLAGS = (("-p", "--profile", "NAME"), ("-C", "--cd", "DIR"), ("-c", "--config", "KEY=VALUE"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.set_defaults(codex_args=[])
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="default: all that applies to this folder")
    add("--ignore", action="append", default=[], metavar="CODE", help="leave out a kind of finding")
    add("--strict", action="store_true", help="exit with 1 for notes too")
    add_output_arguments(parser)
    add_release_argument(parser)
    add = parser.add_argument_group("with files").add_argument
    add("--kind", choices=FILE_KINDS, help="default: from each file's name and text")
    add("--platform", choices=PLATFORMS, help="default: this machine's")
    add = parser.add_argument_group("without files, as in Codex").add_argument
    for short, long, value in _CODEX_FLAGS:
        add(short, long, action="append", default=[], metavar=value)


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    flags = [f"{long}={value}" for _, long, _ in _CODEX_FLAGS for value in vars(args)[long[2:]]]
    if args.codex_args:
        raise terminal.error("usage.check-flags")
    has_flags_with_files = args.files and flags
    has_file_options_alone = not args.files and (args.kind or args.platform)
    if has_flags_with_files or has_file_options_alone:
        raise terminal.error("usage.files-or-flags")
    if unknown := sorted(set(args.ignore) - set(KINDS)):
        raise terminal.error("usage.unknown-code", code=unknown[0])

    if args.files:
        every = in_order(_in_files(machine, args))
    else:
        every = find_all(survey_machine(machine, flags))
    findings = [finding for finding in every if finding.code not in args.ignore]
    doubts = release_doubts(args.release)
    if args.json:
        data = [terminal.finding_data(finding) for finding in findings]
        terminal.json(
            {
                "release": CODEX_RELEASE,
                "release_doubts": terminal.reasons_data(doubts),
                "findings": data,
            }
        )
    else:
        # Ignoring the finding does not make the settings checked.
        is_partial = any(finding.code == "not-checked" for finding in every)
        _print_findings(terminal, findings, is_whole=not (is_partial or doubts))
        if args.files:
            terminal.line(terminal.t("check.files-only"))
        if is_partial:
            terminal.line(terminal.t("check.partial"))
        for doubt in doubts:
            terminal.line(terminal.t.reason(doubt))
    fails = any(finding.severity != "note" for finding in findings)
    return 1 if fails or (args.strict and (findings or doubts)) else 0


def _print_findings(terminal: Terminal, findings: list[Finding], is_whole: bool) -> None:
    for finding in findings:
        terminal.finding(finding)
        terminal.line()
    counts = {name: sum(f.severity == name for f in findings) for name in SEVERITIES}
    key = "check.clean" if is_whole and not findings else "check.summary"
    terminal.line(terminal.t(key, release=CODEX_RELEASE, **counts))


def _in_files(machine: Machine, args: argparse.Namespace) -> Iterator[Finding]:
    files = []
    for name in dict.fromkeys(args.files):
        try:
            path = machine.path(name, machine.cwd)
            text = machine.disk.read(path)
            files.append(GivenFile(name, path, args.kind or file_kind(machine, path, text), text))
        except NoVerdictError as error:
            finding = unknown_finding(error.reason, is_about_settings=True)
            yield finding._replace(location=(finding.location or Location(""))._replace(file=name))
    yield from check_files(files, args.platform or PLATFORM)
