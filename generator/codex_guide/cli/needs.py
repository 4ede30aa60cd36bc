"""`codex-guide test`: do the files here meet the needs? It changes nothing."""

import argparse

from codex_guide.advice.audit.audit import audit
from codex_guide.advice.needs.judge import judge_all, on_release
from codex_guide.cli.machine.real_disk import PLATFORM
from codex_guide.cli.options import needs as needs_input
from codex_guide.cli.terminal import CI_FORMATS
from codex_guide.report import needs as words
from codex_guide.report import tree
from codex_guide.report.data import texts
from codex_guide.report.findings import pointer_to_audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    needs_input.add_arguments(parser)
    parser.add_argument("--real", action="store_true", help="ask the real Codex, in the lab")
    parser.add_argument("--format", choices=CI_FORMATS, help="for CI, in place of text")


def run(args: argparse.Namespace) -> int:
    terminal = needs_input.terminal_for(args)
    if args.real and (args.platform or PLATFORM) != "linux":
        raise terminal.error("usage.real-platform")
    with needs_input.reporting_mistakes(terminal):
        asked = needs_input.asked(args, terminal)
        results = judge_all(asked.needs, asked.workspace)
    notes = asked.scope(results)
    if args.real:
        # The lab is slow to import, and an optional part.
        from codex_guide.cli.needs_in_lab import LAB_NOTE, observed

        results = observed(results, args.release)
        notes = [LAB_NOTE if note.key == "scope.release" else note for note in notes]
    else:
        results = [on_release(result, args.release) for result in results]
    results = [asked.placed(result) for result in results]
    t = terminal.t
    if args.format:
        listed = (result for result in results if result.status != "met" or result.caveat)
        terminal.for_ci(args.format, [words.result_entry(t, r) for r in listed])
    elif args.json:
        data = [words.result_data(t, result) for result in results]
        terminal.json({"release": args.release, "needs": data, "scope": texts(t, notes)})
    else:
        terminal.show(words.results_report(t, results))
        terminal.show([tree.heading(words.summary(t, results))])
        terminal.show(tree.Note(t.message(note)) for note in notes)
        # A denial that holds for one action may have a way round it.
        terminal.show(pointer_to_audit(t, audit(asked.workspace.start()).ways))
    return 0 if all(result.status == "met" for result in results) else 1
