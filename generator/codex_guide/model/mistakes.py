"""What the loader does about a mistake.

Codex stops at the first, and so does a verdict. `check` wants them all: it passes a `Report` that
collects, and the loader then goes on without the part at fault.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from codex_guide.model.verdict import NoVerdictError

Report = Callable[[NoVerdictError], None]


def stop(error: NoVerdictError) -> None:
    raise error


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    """Report the mistake of a step that ends at its first, and that later steps can do without."""
    try:
        yield
    except NoVerdictError as error:
        report(error)
