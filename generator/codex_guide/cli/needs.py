"""`codex-guide test`: do the files here meet the needs? It changes nothing."""

import argparse

from codex_guide.advice.audit.audit import audit
from codex_guide.advice.needs.judge import Result, judge_all, on_release
from codex_guide.cli import ci_formats, needs_input, needs_report
from codex_guide.cli.real_disk import PLATFORM
from codex_guide.cli.terminal import Terminal
from codex_guide.text import needs as words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    needs_input.add_arguments(parser)
    parser.add_argument("--real", action="store_true", help="ask the real Codex, in the lab")
    parser.add_argument("--format", choices=ci_formats.FORMATS, help="for CI, in place of text")


def run(args: argparse.Namespace) -> int:
    terminal = needs_input.terminal_for(args)
    if args.real and (args.platform or PLATFORM) != "linux":
        raise terminal.error("usage.real-platform")
    with needs_input.reporting_mistakes(terminal):
        asked = needs_input.asked(args, terminal)
        results = judge_all(asked.needs, asked.workspace)
    notes = needs_report.notes_on(asked, results)
    if args.real:
        # The lab is slow to import, and an optional part.
        from codex_guide.cli.needs_in_lab import LAB_NOTE, observed

        results = observed(results, args.release)
        notes = [LAB_NOTE if note.key == "scope.release" else note for note in notes]
    else:
        results = [on_release(result, args.release) for result in results]
    results = [needs_report.with_real_places(result, asked) for result in results]
    if args.format:
        listed = (result for result in results if result.status != "met" or result.caveat)
        ci_formats.print_results(terminal, args.format, [_for_ci(terminal, r) for r in listed])
    elif args.json:
        data = [needs_report.result_data(terminal, result) for result in results]
        terminal.json(
            {"release": args.release, "needs": data, "scope": [*map(terminal.text, notes)]}
        )
    else:
        needs_report.print_results(terminal, results)
        terminal.heading(words.summary(terminal.t, results))
        for note in notes:
            terminal.line(f"* {terminal.text(note)}", indent=2)
        # A denial that holds for one action may have a way round it.
        terminal.point_to_audit(audit(asked.workspace.start()).ways)
    return 0 if all(result.status == "met" for result in results) else 1


def _for_ci(terminal: Terminal, result: Result) -> ci_formats.Result:
    t, place = terminal.t, result.need.location
    title = t.text(f"needs.status.{result.status}")
    lines = [words.described(t, result.need).backticked]
    if result.caveat:
        lines.append(t.text(f"needs.caveat.{result.caveat}"))
    else:
        lines.append(words.mismatch(t, result).backticked)
        lines += (t.reason(reason).backticked for reason in result.verdict.reasons)
    severity = "note" if result.caveat else "error"
    return ci_formats.Result(f"need-{result.status}", severity, place, title, lines)
