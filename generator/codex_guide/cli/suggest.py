"""`codex-guide suggest`: the least change that meets the needs. Only `--write` makes it."""

import argparse
from pathlib import Path
from typing import Any

from codex_guide.advice.audit.comparison import Comparison
from codex_guide.advice.needs.conflicts import Conflict
from codex_guide.advice.needs.judge import on_release
from codex_guide.advice.needs.suggest import Suggestion, side_effects, suggest
from codex_guide.advice.records import place_data
from codex_guide.cli import needs_input, needs_report
from codex_guide.cli.audit import opening_data, print_way, way_data
from codex_guide.cli.needs_input import Asked
from codex_guide.cli.real_disk import PLATFORM
from codex_guide.cli.terminal import Terminal
from codex_guide.text import answers
from codex_guide.text import needs as words
from codex_guide.text.wording import Phrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    needs_input.add_arguments(parser)
    parser.add_argument("--write", action="store_true", help="edit the files, and keep backups")
    about = "change your own config, even if the project's has permission settings"
    parser.add_argument("--user", action="store_true", help=about)


def run(args: argparse.Namespace) -> int:
    terminal = needs_input.terminal_for(args)
    if args.write and args.platform not in (None, PLATFORM) and not args.repo:
        raise terminal.error("usage.write-platform")
    if args.user and args.repo:
        raise terminal.error("usage.repo-profile")
    with needs_input.reporting_mistakes(terminal):
        asked = needs_input.asked(args, terminal)
        found = suggest(asked.needs, asked.situation._replace(may_change_project=not args.user))
    effects = side_effects(found, asked.situation)
    results = (on_release(result, args.release) for result in found.results)
    found = _with_real_places(found._replace(results=list(results)), asked)
    effects = effects._replace(ways=[way.placed(asked.real_place) for way in effects.ways])
    done = _write(found, asked, terminal) if args.write else []
    if args.json:
        terminal.json(_data(terminal, found, effects, asked) | {"written": [*map(str, done)]})
    else:
        _print(terminal, found, effects, asked)
        _print_ending(terminal, found, asked, done)
    return 0 if found.is_proved else 1


def _with_real_places(found: Suggestion, asked: Asked) -> Suggestion:
    return found._replace(
        results=[needs_report.with_real_places(result, asked) for result in found.results],
        conflicts=[
            each._replace(failure=needs_report.with_real_places(each.failure, asked))
            for each in found.conflicts
        ],
        stop=found.stop and found.stop.placed(asked.real_place),
        # With `--repo`, a folder outside the project is on another machine.
        folders=[] if asked.situation.is_shared else found.folders,
    )


def _write(found: Suggestion, asked: Asked, terminal: Terminal) -> list[Phrase]:
    # Few runs need `tempfile`, which is slow to import.
    from codex_guide.cli.saving import save_all

    t, texts = terminal.t, {}
    for file in found.files:
        path = asked.real_path(file.path)
        if file.text is None:
            raise terminal.error("needs.by-hand", file=path)
        project = Path(asked.here.show(asked.here.project))
        is_projects = (
            path.is_relative_to(project / ".codex") and asked.here.project != asked.here.home
        )
        if is_projects and not path.resolve().is_relative_to(project):
            # A repository must not get at the reader's own files, or have them as its backup.
            raise terminal.error("needs.links-out", file=path)
        texts[path] = (file.old_text, file.text)
    backups = save_all(texts, [*map(asked.real_path, found.folders)], terminal)
    return [
        t("needs.written.backup", file=path, backup=backup)
        if backup
        else t("needs.written", file=path)
        for path, backup in backups.items()
    ] + [t("needs.made", folder=asked.shown(folder)) for folder in found.folders]


def _print(terminal: Terminal, found: Suggestion, effects: Comparison, asked: Asked) -> None:
    t = terminal.t
    if found.stop:
        terminal.line(t("needs.stop"))
        for block in answers.why(t, found.stop):
            terminal.show(block, has_title=False)
        terminal.heading(t("needs.stop.check"))
    for conflict in found.conflicts:
        _print_conflict(terminal, conflict)
    for file in found.files:
        terminal.heading(f"--- {terminal.short(asked.shown(file.path))}")
        for line in file.diff:
            terminal.line(line)
    _print_effects(terminal, effects)
    if found.costs:
        terminal.heading(t("needs.costs"))
    for cost in found.costs:
        terminal.line(f"* {terminal.text(cost)}", indent=2)
    needs_report.print_results(terminal, found.results)


def _print_effects(terminal: Terminal, effects: Comparison) -> None:
    t = terminal.t
    for grid in words.changed_answers(t, effects):
        terminal.show(grid)
    if effects.openings or effects.closings:
        terminal.line(f"* {t.text('needs.unnamed')}", indent=2)
    for way in effects.ways:
        print_way(terminal, way)


def _print_conflict(terminal: Terminal, conflict: Conflict) -> None:
    t = terminal.t
    terminal.heading(words.conflict_title(t, conflict))
    for need in conflict.needs:
        what, expected = words.described(t, need).backticked, words.expected(t, need)
        terminal.line(f"{terminal.text(need.location)}: {what} → {expected}", indent=2)
    terminal.heading(words.conflict_failure(t, conflict))
    needs_report.print_reasons(terminal, conflict.failure)
    terminal.heading(t(f"trade-off.{conflict.trade_off}"))


def _print_ending(terminal: Terminal, found: Suggestion, asked: Asked, done: list[Phrase]) -> None:
    t = terminal.t
    if found.after is None:
        terminal.heading(t("needs.no-change"))
        return
    is_change = bool(found.files or found.folders)
    terminal.heading(t("needs.after" if is_change else "needs.already"))
    terminal.line(words.summary(t, found.results))
    if advice := words.unknown_on_windows(t, found.results):
        terminal.line(advice)
    for note in needs_report.notes_on(asked, found.results):
        terminal.line(f"* {terminal.text(note)}", indent=2)
    if is_change and not done:
        done = [t("needs.make", folder=asked.shown(folder)) for folder in found.folders]
        done.append(t("needs.not-written"))
    if done:
        terminal.line()
    for line in done:
        terminal.line(line)


def _data(
    terminal: Terminal, found: Suggestion, effects: Comparison, asked: Asked
) -> dict[str, Any]:
    return {
        "stop": terminal.reasons_data(found.stop.reasons) if found.stop else None,
        "conflicts": [_conflict_data(terminal, conflict) for conflict in found.conflicts],
        "files": [{"file": asked.shown(f.path), "diff": f.diff} for f in found.files],
        "folders": [asked.shown(folder) for folder in found.folders],
        "newly_allowed": [*map(opening_data, effects.openings)],
        "no_longer_allowed": [*map(opening_data, effects.closings)],
        "findings": [way_data(terminal, way) for way in effects.ways],
        "costs": [*map(terminal.text, found.costs)],
        "needs": [needs_report.result_data(terminal, result) for result in found.results],
        "scope": [*map(terminal.text, needs_report.notes_on(asked, found.results))],
    }


def _conflict_data(terminal: Terminal, conflict: Conflict) -> dict[str, Any]:
    t = terminal.t
    return {
        "needs": [
            {**place_data(need.location), "need": words.described(t, need).backticked}
            for need in conflict.needs
        ],
        "failure": needs_report.result_data(terminal, conflict.failure),
        "trade_off": conflict.trade_off,
        "text": t.text(f"trade-off.{conflict.trade_off}"),
    }
