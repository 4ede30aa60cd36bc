"""Skip work whose inputs did not change since the last build of this process."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Memo:
    """Keeps one result for each slot. Nothing is written to disk, so nothing can go stale there."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[tuple[Any, ...], Any]] = {}

    def call(self, slot: Hashable, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(*arguments)`, which must be pure. The arguments need not be hashable."""
        known = self._slots.get((function, slot))
        if known is None or known[0] != arguments:
            known = self._slots[function, slot] = (arguments, function(*arguments))
        return cast(T, known[1])
