"""`codex-guide test`: do the files here meet the needs? It changes nothing."""

import argparse

from codex_guide.advice.audit.accepting import sort_out
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.needs.judge import NeedResult, PlatformNeeds, judge_all, on_release
from codex_guide.cli.machine.real_disk import PLATFORM
from codex_guide.cli.options import needs as needs_input
from codex_guide.cli.terminal import CI_FORMATS
from codex_guide.model.message import message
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
    if args.real:
        # The needs file may list other platforms too.
        args.platform = args.platform or [PLATFORM]
    if args.real and set(args.platform) != {"linux"}:
        raise terminal.error("usage.real-platform")
    with needs_input.reporting_mistakes(terminal):
        asked = needs_input.asked(args, terminal)
        results = [each for part in asked.parts for each in _results(part, args)]
    notes = asked.scope(results)
    if args.real:
        notes = [message("needs.real") if n.key == "scope.release" else n for n in notes]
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
        terminal.show(words.scope_report(t, notes, args.verbose))
        # A denial that holds for one action may have a way round it.
        ways, _ = sort_out(audit(asked.workspace.start()).ways, lambda _: asked.file.acceptances)
        terminal.show(pointer_to_audit(t, ways))
    return 0 if all(result.status == "met" for result in results) else 1


def _results(part: PlatformNeeds, args: argparse.Namespace) -> list[NeedResult]:
    results = judge_all(part.needs, part.workspace)
    if args.real:
        # The lab is slow to import, and an optional part.
        from codex_guide.cli.needs_in_lab import observed

        return [*map(part.placed, observed(results, args.release))]
    return [part.placed(on_release(each.with_tried_fixes(), args.release)) for each in results]
