"""Compare the model with the real Codex on generated scenarios.

Each disagreement is a JSON line on standard output, ready for the conformance suite. The counts
go to standard error.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from codex_guide.claims.gate import behaviour
from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import HarnessFailure, LabError, Observation, Unsupported
from codex_guide.lab.runner import Lab, open_lab
from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import Scenario
from maintainer_tools.differential import windows
from maintainer_tools.differential.comparison import Case, CaseError, counts_table, read_cases
from maintainer_tools.differential.generate import generate
from maintainer_tools.differential.shrink import shrink

SHRUNK_BY_DEFAULT = 20
GENERATORS = {"linux": generate, "windows": windows.generate}


def note(text: object) -> None:
    print(text, file=sys.stderr)


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m maintainer_tools.differential", description=__doc__
    )
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--platform", choices=GENERATORS, default="linux")
    add("--count", type=int, default=100)
    add("--save", type=Path, metavar="FILE", help="write every observation to this file")
    add("--replay", type=Path, nargs="+", metavar="FILE", help="use saved observations instead")
    add("--shrink", type=int, metavar="N", help="shrink at most N (default: 20, or 0 in a replay)")
    add("--unknown", action="store_true", help="also print what the model does not know")
    return parser.parse_args(argv)


def observe(lab: Lab, args: argparse.Namespace, left_out: Counter[str]) -> Iterator[Case]:
    scenarios = [GENERATORS[args.platform](args.seed, index) for index in range(args.count)]
    with (args.save or Path(os.devnull)).open("w", encoding="utf-8") as saved:
        for scenario, result in zip(scenarios, lab.run_all(scenarios), strict=True):
            match result:
                case Observation():
                    print(Case(scenario, result).line(), file=saved, flush=True)
                    yield Case(scenario, result)
                case Unsupported():
                    left_out["cannot be run"] += 1
                case HarnessFailure():
                    left_out["failed"] += 1
                    note(f"The lab failed on {scenario.id}: {result.error}")


def smallest(lab: Lab, case: Case) -> Case:
    """Both answers are kept as they were, so that one disagreement does not turn into another."""
    modelled = evaluate(case.scenario).summary
    seen = {repr(case.scenario): case.observed}

    def still_fails(scenario: Scenario) -> bool:
        if evaluate(scenario).summary != modelled:
            return False
        if repr(scenario) not in seen:
            result = lab.run(scenario)
            seen[repr(scenario)] = result if isinstance(result, Observation) else Observation("")
        return behaviour(seen[repr(scenario)]) == behaviour(case.observed)

    small = shrink(case.scenario, still_fails)
    return Case(small._replace(id=f"differential/{small.id.partition(':')[0]}"), seen[repr(small)])


def compare(args: argparse.Namespace, stack: ExitStack) -> bool:
    to_shrink = args.shrink
    if to_shrink is None:
        to_shrink = 0 if args.replay else SHRUNK_BY_DEFAULT
    left_out: Counter[str] = Counter()
    if to_shrink or not args.replay:
        lab = stack.enter_context(open_lab(release_binary(system=args.platform)))
    if args.replay:
        cases = [case for path in args.replay for case in read_cases(path)]
    else:
        cases = list(observe(lab, args, left_out))
    graded = [(case, case.grade()) for case in cases]
    wrong = [case for case, grade in graded if grade == "wrong"]
    unknown = [case for case, grade in graded if grade == "unknown"]
    pool = ThreadPoolExecutor(4)
    stack.callback(pool.shutdown, wait=False, cancel_futures=True)
    for case in pool.map(lambda case: smallest(lab, case), wrong[:to_shrink]):
        show(case)
    for case in wrong[to_shrink:] + (unknown if args.unknown else []):
        show(case)
    note(counts_table(graded))
    note(
        f"Compared: {len(cases)}. Wrong: {len(wrong)}. "
        f"Unknown: {len(unknown)} ({len(unknown) / max(len(cases), 1):.1%}). "
        f"Cannot be run: {left_out['cannot be run']}. Failed in the lab: {left_out['failed']}."
    )
    return bool(cases) and not wrong and not left_out["failed"]


def show(case: Case) -> None:
    verdict = evaluate(case.scenario)
    codes = " ".join(reason.code for reason in verdict.reasons)
    note(f"{case.scenario.id.partition(':')[0]}: the model says {verdict.summary} ({codes})")
    print(case.line(), flush=True)


def main(argv: list[str] | None = None) -> int:
    try:
        with ExitStack() as stack:
            return 0 if compare(parse_arguments(argv), stack) else 1
    except (CaseError, LabError, OSError) as error:
        note(error)
        return 2


if __name__ == "__main__":
    sys.exit(main())
