"""What the advice is made of: messages and findings, as data."""

from typing import Any, NamedTuple

from codex_guide.advice.causes import fix_key
from codex_guide.advice.codes import KINDS
from codex_guide.model.verdict import Location, Reason


class Message(NamedTuple):
    """A catalog key and its parameters."""

    key: str
    params: dict[str, str]


def message(key: str, /, **params: object) -> Message:
    return Message(key, {name: str(value) for name, value in params.items()})


def reason_message(reason: Reason) -> Message:
    return Message(f"reason.{reason.code}", reason.params)


class Finding(NamedTuple):
    code: str
    location: Location | None
    cause: Message

    @property
    def severity(self) -> str:
        return KINDS[self.code].severity

    @property
    def page(self) -> str:
        return KINDS[self.code].page

    @property
    def title(self) -> Message:
        return message(f"finding.{self.code}.title")

    @property
    def fix(self) -> Message:
        return Message(fix_key(self.code, self.cause.key), self.cause.params)

    def data(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            **place_data(self.location),
            "params": self.cause.params,
            "page": self.page,
        }


def found(
    code: str, location: Location | None, cause: str = "cause", /, **params: object
) -> Finding:
    """A finding whose cause is the message `finding.<code>.<cause>`."""
    return Finding(code, location, message(f"finding.{code}.{cause}", **params))


def file_of(location: Location | None) -> str:
    return location.file if location else ""


def place_data(location: Location | None) -> dict[str, Any]:
    return location._asdict() if location else {"file": None, "line": 0}
