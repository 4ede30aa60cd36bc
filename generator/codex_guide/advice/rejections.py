"""Turn what Codex rejects into findings."""

import re

from codex_guide.advice.records import Finding, Message, found, message, reason_message
from codex_guide.model.machine import Machine
from codex_guide.model.toml_file import WIDE_PUNCTUATION
from codex_guide.model.verdict import Location, NoVerdictError, Reason, Verdict

# By the reason's code, or else by the part of it before the dot.
_CODES = {
    "config.syntax": "toml-syntax",
    "config.wide-punctuation": "wide-punctuation",
    "config.bad-escape": "bad-escape",
    "config.duplicate-key": "duplicate-key",
    "config.wrong-type": "wrong-value",
    "config.wrong-value": "wrong-value",
    "config.missing-key": "wrong-value",
    "config.unknown-key": "rejected-key",
    "config.retired-untrusted": "retired-untrusted",
    "config.legacy-profile": "retired-profile",
    "config.legacy-table": "retired-profile",
    "disk": "unreadable-file",
    "limit.link-loop": "unreadable-file",
    "domain": "invalid-domain",
    "flag": "invalid-flag",
    "profile": "invalid-profile",
    "requirements": "invalid-requirements",
    "rules": "broken-rules",
    "sandbox": "broken-sandbox",
}


def finding_for(machine: Machine, stop: Verdict) -> Finding:
    reason = stop.reasons[-1]
    if reason.code == "flag.unexpected" and reason.params["flag"] == "--full-auto":
        return found("retired-flag", reason.location)
    otherwise = "cannot-start" if stop.outcome == "invalid" else "not-checked"
    code = _CODES.get(reason.code) or _CODES.get(reason.code.partition(".")[0], otherwise)
    is_syntax = reason.code in ("config.syntax", "rules.syntax")
    cause = _plainer_cause(machine, reason) if is_syntax else None
    return Finding(code, reason.location, cause or reason_message(reason))


def _plainer_cause(machine: Machine, reason: Reason) -> Message | None:
    """Syntax errors that come from pasting or saving, most of them hard to see in an editor."""
    file, number = reason.location or Location("")
    try:
        lines = (machine.read(machine.spelling.parse(file)) or "").split("\n")
    except NoVerdictError:
        return None
    line = "".join(lines[number - 1 : number])
    if line.lstrip("\ufeff ").startswith("```"):
        return message("syntax.fence")
    if "\r" in line.rstrip("\r"):
        return message("syntax.carriage-return")
    if reason.code == "config.syntax":
        return None
    if line.startswith("\ufeff"):
        return message("syntax.byte-order-mark")
    code = re.sub(r""""[^"]*"|'[^']*'|#.*""", "", line)
    wide = re.search(WIDE_PUNCTUATION, code)
    return message("syntax.wide", character=wide[0]) if wide else None
