"""Every claim holds and is shown, and every config that a reader can copy loads."""

import re
from collections.abc import Iterator

from codex_guide.advice.check import check_scenario
from codex_guide.claims.gate import disagreements
from codex_guide.claims.records import Problem
from codex_guide.claims.setups import FILE_SHORTHANDS, idle_scenario
from codex_guide.model.evaluate import evaluate
from codex_guide.model.verdict import Reason, Verdict
from codex_guide.site.documents import Fence
from codex_guide.site.guide import Guide

_FENCE = re.compile(
    r'toml(?: +(?:(?P<requirements>requirements)|error="(?P<error>[^"]+)"|title="[^"]*"))*', re.I
)
_NO_POLICY = ("invalid", "unknown")


def check_claims(guide: Guide) -> Iterator[Problem]:
    for checked in guide.checked.values():
        yield from disagreements(checked, lambda reason: _explain(guide, reason))
    shown = {name for language in guide.phrases for name in guide.home_of_tables(language)}
    for name, table in guide.claims.tables.items():
        if name not in shown:
            yield Problem(table.location, f"no page uses this table; add `::: table {name}` to one")


def check_configs(guide: Guide) -> Iterator[Problem]:
    """A shown setup that no claim runs must at least load."""
    used = {claim.setup for claim in guide.claims.claims}
    shown = {e.name for page in guide.documents.values() for e in page.embeds if e.kind == "config"}
    for name, setup in guide.claims.setups.items():
        if name in shown and name not in used:
            verdict = evaluate(idle_scenario(setup.data))
            if verdict.outcome in _NO_POLICY:
                cause = _explain(guide, verdict.reasons[-1])
                yield Problem(setup.location, f"setup `{name}` is shown but does not load: {cause}")


def check_clean_setups(guide: Guide) -> Iterator[Problem]:
    for name, setup in guide.claims.setups.items():
        if setup.clean:
            for finding in guide.memo.call(name, check_scenario, idle_scenario(setup.data)):
                cause = guide.phrases["en"](finding.cause.key, **finding.cause.params)
                message = f"setup `{name}` is not clean: [{finding.code}] {cause}"
                yield Problem(setup.location, message)


def check_examples(guide: Guide) -> Iterator[Problem]:
    for document in guide.documents.values():
        for fence in document.fences if document.is_translated else ():
            if "toml" in fence.info.partition(" ")[0].lower():
                for line, message in _example_faults(guide, fence):
                    yield document.problem(line, message)


def _example_faults(guide: Guide, fence: Fence) -> Iterator[tuple[int, str]]:
    marks = _FENCE.fullmatch(fence.info)
    if marks is None:
        yield fence.line, 'a `toml` fence takes only `requirements`, `error="CODE"` and `title="…"`'
        return
    file = FILE_SHORTHANDS["requirements" if marks["requirements"] else "config"]
    verdict = guide.memo.call((file, fence.text), _load, file, fence.text)
    last = verdict.reasons[-1]
    if marks["error"]:
        if all(reason.code != marks["error"] for reason in verdict.reasons):
            got = f"gives `{last.code}`" if verdict.outcome in _NO_POLICY else "loads"
            yield fence.line, f"this bad example should give `{marks['error']}`, but it {got}"
    elif verdict.outcome in _NO_POLICY:
        fault = "does not load" if verdict.outcome == "invalid" else "is outside the model"
        cause = _explain(guide, last._replace(location=None))
        yield (
            fence.line + (last.location.line if last.location else 0),
            f"this TOML example {fault}: {cause}\n"
            f'    If that is the point, open its fence with ```{fence.info} error="{last.code}"',
        )


def _load(file: str, text: str) -> Verdict:
    return evaluate(idle_scenario({"files": {file: text}}))


def _explain(guide: Guide, reason: Reason) -> str:
    place = f" ({reason.location})" if reason.location else ""
    return f"[{reason.code}] {guide.phrases['en'].reason(reason)}{place}"
