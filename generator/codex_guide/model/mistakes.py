"""What the loader does about a mistake.

Codex stops at the first, and so does a verdict. `check` wants them all: it passes a `Report` that
collects, and the loader then goes on without the part at fault.
"""

from collections.abc import Callable

from codex_guide.model.verdict import NoVerdictError

Report = Callable[[NoVerdictError], None]


def stop(error: NoVerdictError) -> None:
    raise error


class reporting:
    """Report the mistake of a step that ends at its first, and that later steps can do without.

    One policy takes dozens of such steps, and `contextmanager` would cost more than most of them.
    """

    def __init__(self, report: Report) -> None:
        self._report = report

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, NoVerdictError):
            return False
        self._report(error)
        return True
