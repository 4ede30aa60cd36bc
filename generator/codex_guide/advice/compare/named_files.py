"""What one set of named files allows beyond another."""

from collections.abc import Sequence

from codex_guide.advice.compare.comparison import Comparison, compare, joined
from codex_guide.advice.named_files import as_configs, files_that_load
from codex_guide.workspace.examples import VARIABLES
from codex_guide.workspace.files import GivenFile, home_in, together


def compare_files(
    old: Sequence[GivenFile], new: Sequence[GivenFile], platform: str, own_home: str
) -> Comparison:
    """Each side must be what one machine could hold."""
    home = home_in([*old, *new], platform, own_home)
    old_configs = [file._replace(kind="config") for file in old if file.is_guess]
    pairs = [(old, new), *((old_configs[:1], group) for group in as_configs(new))]
    comparisons = []
    for pair in pairs:
        sides = map(files_that_load, pair)
        before, after = (together(files, platform, home, VARIABLES).start() for files in sides)
        blamed = before if after.policy and not before.policy else after
        comparisons.append(compare(before, after).placed(blamed.workspace.located))
    return joined(comparisons)
