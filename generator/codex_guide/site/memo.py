"""Skip work whose inputs did not change since the last build, and share out the rest."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

from codex_guide.site.second_process import SecondProcess

T = TypeVar("T")
Arguments = tuple[Any, ...]


class Memo:
    """Keeps one result for each slot. Nothing is written to disk, so nothing can go stale there."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[Arguments, Any]] = {}
        self.second_process: SecondProcess | None = None

    def call(self, slot: Hashable, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(*arguments)`, which must be pure. The arguments need not be hashable."""
        known = self._slots.get((function, slot))
        if known is None or known[0] != arguments:
            known = self._slots[function, slot] = (arguments, function(*arguments))
        return cast(T, known[1])

    def start_calls(
        self, function: Callable[..., T], calls: Mapping[str, Arguments], sending_every: int = 1
    ) -> Callable[[], dict[str, T]]:
        """Start a `call` for each slot, and return a function that gives all the results.

        The second process, if there is one, makes one call in `sending_every` meanwhile.
        """
        other = self.second_process
        sent = list(calls)[::sending_every] if other else []
        started = other.start(function, [calls[slot] for slot in sent]) if other else None

        def finish() -> dict[str, T]:
            for slot in calls:
                if slot not in sent:
                    self.call(slot, function, *calls[slot])
            for slot, result in zip(sent, started.result() if started else (), strict=True):
                self._slots[function, slot] = (calls[slot], result)
            return {slot: self._slots[function, slot][1] for slot in calls}

        return finish
