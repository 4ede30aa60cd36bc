"""Words for a reader, as data. The catalogs have them in three languages."""

from typing import NamedTuple

from codex_guide.model.verdict import Location, Reason


class Message(NamedTuple):
    key: str
    params: dict[str, str]
    # The setting that it is about.
    location: Location | None = None


def message(key: str, location: Location | None = None, /, **params: object) -> Message:
    return Message(key, {name: str(value) for name, value in params.items()}, location)


def reason_message(reason: Reason) -> Message:
    return Message(f"reason.{reason.code}", reason.params, reason.location)
