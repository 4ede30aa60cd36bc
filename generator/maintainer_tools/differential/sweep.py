"""Hold the model's list of keys to the real Codex.

Exits with 1 if Codex has a key or feature that is not listed, loads other values than the model
does, or answers a probe differently under a key that the model takes to be irrelevant.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from codex_guide.lab.jail import JailError
from codex_guide.lab.progress import interruptible, open_journal
from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import LabError
from codex_guide.lab.runner import Lab, open_lab
from codex_guide.model import CODEX_RELEASE
from maintainer_tools.differential import inventory
from maintainer_tools.differential.keys import all_keys, settings
from maintainer_tools.differential.probes import keys_that_matter

STEPS = ("inventory", "values", "probes")


def problems(lab: Lab, binary: Path, args: argparse.Namespace) -> Iterator[str]:
    if _begins("inventory", args):
        unlisted = inventory.unlisted_features(lab)
        unlisted += inventory.unlisted_keys(lab, inventory.names_in(binary), all_keys())
        yield from (f"{name}: Codex has it, and the model does not" for name in unlisted)
    if _begins("values", args):
        yield from inventory.misjudged_values(lab, all_keys())
    if _begins("probes", args):
        covered = [key for key in settings() if key.treatment() != "modelled"]
        yield from keys_that_matter(lab, covered, args.group)


def _begins(step: str, args: argparse.Namespace) -> bool:
    """Return whether a step was asked for, and announce it if so."""
    if step not in args.steps:
        return False
    print(f"The key sweep, step {STEPS.index(step) + 1} of {len(STEPS)}: {step}", file=sys.stderr)
    return True


def counts() -> str:
    def kind(file: str, name: str) -> str:
        is_feature = name.startswith("features.") and name.count(".") == 1
        return "requirements" if "requirements" in file else "features" if is_feature else "config"

    counted = Counter((kind(key.file, str(key)), key.treatment()) for key in settings())
    return "\n".join(f"{kind}, {how}: {count}" for (kind, how), count in sorted(counted.items()))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("--release", default=CODEX_RELEASE)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--group", type=int, default=40, help="how many keys to set at a time")
    args = parser.parse_args(argv)
    count = 0
    try:
        binary = release_binary(args.release)
        with open_journal(args) as journal, open_lab(binary, journal=journal) as lab:
            for problem in problems(lab, binary, args):
                count += 1
                print(problem, flush=True)
    except (LabError, JailError) as error:
        print(error, file=sys.stderr)
        return 2
    print(f"{counts()}\nProblems: {count}", file=sys.stderr)
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(interruptible(main))
