"""A way out of the sandbox, as data. Codes are stable: people pass them to `audit --ignore`.

The catalogs word each as `way.<code>.title` and `way.<code>.fix`, and a link as `link.<name>`.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from codex_guide.advice.records import Message, message, reason_message
from codex_guide.model.verdict import Location, Reason

_WAYS_OUT, _TRUSTING = "ways-out.md", "trusting.md"
# Each kind, and the page that proves it with the table `way-<code>`.
PROVED_KINDS = {
    "full-access": _WAYS_OUT,
    "allowed-runs-code": _WAYS_OUT,
    "allowed-writes-anywhere": _WAYS_OUT,
    "allowed-lookalike": _WAYS_OUT,
    "writable-startup": _WAYS_OUT,
    "writable-path": _WAYS_OUT,
    "writable-ssh": _WAYS_OUT,
    "writable-git": _WAYS_OUT,
    "writable-codex": _WAYS_OUT,
    "secret-and-route": _WAYS_OUT,
    "open-sockets": _WAYS_OUT,
    "rule-bypassed": _WAYS_OUT,
    "left-open": _WAYS_OUT,
    "project-program": _TRUSTING,
    "editable-program": _TRUSTING,
    "trusted-home": _TRUSTING,
}
WAY_KINDS = PROVED_KINDS | {"not-checked": _WAYS_OUT}


class Link(NamedTuple):
    text: Message
    # The setting that opens it.
    location: Location | None


def link(name: str, location: Location | None = None, /, **params: object) -> Link:
    return Link(message(f"link.{name}", **params), location)


class Way(NamedTuple):
    code: str
    # The line to change.
    location: Location | None
    chain: tuple[Link, ...]
    fix: Message
    # All the paths, hosts or commands that it opens, of which the chain gives an example.
    # They are never printed, since a command may hold a token.
    subjects: frozenset[str] = frozenset()

    @property
    def title(self) -> Message:
        return message(f"way.{self.code}.title")

    @property
    def page(self) -> str:
        return f"{WAY_KINDS[self.code]}#{self.code}"

    def placed(self, move: Callable[[Location | None], Location | None]) -> "Way":
        chain = tuple(each._replace(location=move(each.location)) for each in self.chain)
        return self._replace(location=move(self.location), chain=chain)


def way(code: str, *chain: Link, fix: Message | None = None, subjects: Iterable[str] = ()) -> Way:
    """The line to change is that of the last link that has one."""
    location = next((each.location for each in reversed(chain) if each.location), None)
    return Way(code, location, chain, fix or message(f"way.{code}.fix"), frozenset(subjects))


def unexamined(reason: Reason) -> Way:
    """What was not checked is never passed as safe."""
    return way(
        "not-checked", Link(reason_message(reason), reason.location), fix=message("way.fix.check")
    )
