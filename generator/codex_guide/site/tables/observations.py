"""Say what the lab saw: the trace by which `lab/inside/effects.py` judged each kind of action."""

from collections.abc import Iterator

from codex_guide.claims.evidence import Record
from codex_guide.lab.inside.job import COMMAND_LIMIT
from codex_guide.lab.transcript import Heard
from codex_guide.model.message import Message, message
from codex_guide.model.scenario import Action, Scenario


def observations(scenario: Scenario, record: Record, heard: Heard) -> Iterator[Message]:
    """Yield only what the record establishes, given how `lab/judge.py` arrives at one."""
    yield message(_prompt_key(scenario, record))
    if heard.repeats_justification:
        yield message("card.seen.justification")
    if record.outcome in ("allow", "deny"):
        yield from _effect(scenario, record, heard)
    if not heard.output:
        yield message("card.seen.no-output")


def _prompt_key(scenario: Scenario, record: Record) -> str:
    if record.outcome == "invalid":
        return "card.seen.invalid"
    if record.outcome == "ask":
        return f"card.seen.ask.{record.reviewer}"
    if scenario.answer == "accept":
        return "card.seen.approving"
    return "card.seen.unasked.last" if scenario.first else "card.seen.unasked"


def _effect(scenario: Scenario, record: Record, heard: Heard) -> Iterator[Message]:
    action, outcome = scenario.action, record.outcome
    is_applied_patch = action.via == "patch" and outcome == "allow"
    if scenario.setup.platform == "windows" and not is_applied_patch:
        yield message(f"card.seen.wine.{outcome}")
    elif scenario.first and outcome == "deny":
        # The record is that of the first step to fail, and does not say which that was.
        yield message("card.seen.steps.deny")
    elif action.op == "run":
        yield from _command(action, record)
    else:
        path = action.path or ", ".join(action.writes)
        yield message(f"card.seen.{action.op}.{outcome}", path=path, to=action.to, name=action.name)
        if heard.search_mode not in ("", "disabled", action.name):
            yield message("card.seen.search.other", mode=heard.search_mode)


def _command(action: Action, record: Record) -> Iterator[Message]:
    needs = ", ".join([*action.writes, *action.connects])
    if record.outcome == "deny":
        yield (
            message("card.seen.needs.deny", needs=needs) if needs else message("card.seen.run.deny")
        )
    elif record.sandboxed is None:
        yield message("card.seen.run.patch")
    else:
        yield message("card.seen.run.inside" if record.sandboxed else "card.seen.run.outside")
        if needs:
            yield message("card.seen.needs.allow", needs=needs)
        else:
            result = {True: "works", False: "fails", None: "unsettled"}[record.works]
            yield message(f"card.seen.run.{result}", seconds=COMMAND_LIMIT)
