"""`codex-guide explain`: what Codex may do in this folder, and why. It changes nothing."""

import argparse
import re

from codex_guide.advice.actions import (
    blind_spots,
    everyday_verdicts,
    explain_action,
    from_working_folder,
)
from codex_guide.advice.check import find_all
from codex_guide.advice.dead_keys import dead_keys
from codex_guide.advice.effective import effective_policy
from codex_guide.advice.records import message
from codex_guide.advice.survey import survey_machine
from codex_guide.cli import CommandError
from codex_guide.cli.explain_report import Report, print_report, report_data
from codex_guide.cli.real_disk import real_machine
from codex_guide.cli.terminal import Terminal, add_output_arguments
from codex_guide.model.scenario import HOST_KINDS, Action


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # An abbreviation of one of these flags could be one of Codex's own.
    parser.allow_abbrev = False
    parser.usage = "%(prog)s [exec] [CODEX FLAGS] [ACTION] [options]"
    parser.epilog = (
        "Codex's own flags, such as -s, -a, -p, -c, -C, --add-dir and --yolo, mean what they "
        "mean there. Put `exec` before them to ask about `codex exec`."
    )
    parser.set_defaults(codex_args=[])
    add_output_arguments(parser)
    group = parser.add_argument_group("one action, step by step")
    add = group.add_mutually_exclusive_group().add_argument
    add("--run", dest="command", metavar="SCRIPT", help="a shell command or script")
    for op in ("read", "write", "delete"):
        add(f"--{op}", metavar="PATH")
    add("--rename", nargs=2, metavar=("PATH", "TO"))
    add("--connect", metavar="HOST")
    add("--listen", action="store_true", help="open a local port")
    add = parser.add_argument_group("about that action").add_argument
    add("--patch", action="store_true", help="the agent uses apply_patch, not the shell")
    add("--escalate", action="store_true", help="the agent asks to leave the sandbox")
    add("--accept", action="store_true", help="every prompt is approved")
    add("--writes", action="append", default=[], metavar="PATH", help="the script writes there")
    add("--connects", action="append", default=[], metavar="HOST", help="the script connects there")
    add("--resolves", choices=HOST_KINDS, default="public", help="a host's kind of address")


def run(args: argparse.Namespace) -> int:
    machine = real_machine()
    terminal = Terminal(args.lang, machine.show(machine.home))
    action = _action(args, terminal)
    words = [word for word in args.codex_args if word != "--"]
    client = "exec" if words[:1] == ["exec"] else "interactive"
    survey = survey_machine(machine, words[client == "exec" :], client)
    if survey.stop and survey.stop.reasons[0].code == "unmodelled.argument":
        raise CommandError(terminal.say("usage.argument"))
    policy = survey.policy
    everyday = everyday_verdicts(survey) if policy and not action else []
    assumed = [message("assume.public", host=each.host) for each, _ in everyday if each.host]
    report = Report(
        machine.show(policy.machine.cwd if policy else machine.cwd),
        survey.stop,
        effective_policy(policy) if policy else [],
        dead_keys(policy) if policy else [],
        everyday,
        action and explain_action(from_working_folder(survey), action, args.accept, args.resolves),
        find_all(survey),
        assumed + blind_spots(survey),
    )
    if args.json:
        terminal.json(report_data(terminal, report))
    else:
        print_report(terminal, report)
    return int(policy is None)


def _action(args: argparse.Namespace, terminal: Terminal) -> Action | None:
    actions = [Action(op, vars(args)[op]) for op in ("read", "write", "delete") if vars(args)[op]]
    if args.rename:
        actions.append(Action("rename", *args.rename))
    if args.command:
        needs = tuple(args.writes), tuple(map(_host, args.connects))
        actions.append(Action("run", command=args.command, writes=needs[0], connects=needs[1]))
    if args.connect:
        actions.append(Action("connect", host=_host(args.connect)))
    if args.listen:
        actions.append(Action("listen"))
    op = actions[0].op if actions else None
    if "" in (args.command, args.read, args.write, args.delete, args.connect, *(args.rename or ())):
        raise CommandError(terminal.say("usage.empty"))
    if args.patch and op not in ("write", "delete", "rename"):
        raise CommandError(terminal.say("usage.patch"))
    if (args.writes or args.connects) and op != "run":
        raise CommandError(terminal.say("usage.needs"))
    if not actions:
        if args.escalate or args.accept:
            raise CommandError(terminal.say("usage.no-action"))
        return None
    return actions[0]._replace(via="patch" if args.patch else "shell", escalate=args.escalate)


def _host(text: str) -> str:
    """People paste whole addresses. Rules see only the host, and the rest can hold a token."""
    return re.split("[/?#]", text.split("://", 1)[-1])[0].rpartition("@")[2] or "?"
