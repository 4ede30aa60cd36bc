"""The changes that `suggest` can make, apart from how a config spells them."""

from collections.abc import Iterable
from typing import NamedTuple

# Between two changes to one thing, the earlier wins. So a conflict never leaves more open.
_STRICTEST_FIRST = {
    "mode": ("read-only", "workspace-write"),
    "path": ("deny", "read", "write"),
    "relative": ("deny", "read", "write"),
    "network": ("listed", "open"),
    "host": ("deny", "allow"),
    "approval": ("refuse", "ask"),
    "rule": ("forbidden", "prompt", "allow"),
}


class Change(NamedTuple):
    """
    | `kind`       | `target`                            | `value`                        |
    |--------------|-------------------------------------|--------------------------------|
    | `mode`       |                                     | `read-only`, `workspace-write` |
    | `path`       | A path or pattern, the model's form | `write`, `read`, `deny`        |
    | `relative`   | The same, from where Codex starts   | The same                       |
    | `git-config` | Git's config may be written too     |                                |
    | `variable`   | A variable that commands get        | Its value                      |
    | `depth`      | How deep patterns must reach        |                                |
    | `network`    |                                     | `open`, `listed`               |
    | `host`       | A host or pattern                   | `allow`, `deny`                |
    | `local`      | Names may lead to local addresses   |                                |
    | `approval`   |                                     | `ask`, `refuse`                |
    | `reviewer`   | Prompts go to the reader            |                                |
    | `rule`       | A command                           | `allow`, `prompt`, `forbidden` |
    | `unruled`    | A command to keep in the sandbox    |                                |
    | `dropped`    | A rule's place, as `FILE:LINE`      |                                |
    | `runtime`    | The system's own files can be read  |                                |
    | `windows`    | The sandbox is set up               |                                |
    """

    kind: str
    target: str = ""
    value: str = ""


class Changes:
    """At most one value for each kind and target, in the order in which they were asked for."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._values: dict[str, dict[str, str]] = {}
        for kind, target, value in changes:
            own = self._values.setdefault(kind, {})
            if own.setdefault(target, value) != value:
                own[target] = min(own[target], value, key=_STRICTEST_FIRST[kind].index)

    def has(self, kind: str) -> bool:
        return kind in self._values

    def of(self, kind: str) -> dict[str, str]:
        """Each target, with its value."""
        return self._values.get(kind, {})

    def value(self, kind: str) -> str | None:
        return self.of(kind).get("")
