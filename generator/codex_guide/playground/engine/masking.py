"""Blank out what looks like a secret inside a permission setting.

The allow-list keeps tokens out of links. This is for what gets past it: Codex saves approved
commands as rules, headers and passwords included.
"""

import re

MASK = "…"

_NAME = r"(?:token|secret|passw|pwd|key|auth|cookie|credential)[\w-]{0,40}"
# What follows one of these is a secret, and where it ends is anybody's guess.
_LEAD_IN = rf"""(?ix)
    {_NAME} ["']? \s{{0,4}} [=:]
  | (?<!\S) - [\w-]{{0,40}} {_NAME} \s
  | (?<!\S) (?: --(?:user|pass|header|data) | bearer ) [\s=]
  | (?<!\S) (?-i: -[puH] ) \s?
"""
_VARIABLE = r"(?<!\S)([A-Z][A-Z0-9_]*+=)\S+"
_USER_INFO = r"(://)[^/\s]*@"
_QUERY = r"(://[^\s?:]*+(?::\d++[^\s?:]*+)?\?)[^\s\"']+"
_RUN = r"[A-Za-z0-9_+-]{8,}"
_KNOWN_START = r"(?:sk-|gh[oprsu]_|github_pat_|glpat-|xox[a-z]-|AKIA)|[0-9a-f]{8}-[0-9a-f]{4}-"


def mask(text: str) -> str:
    if (lead_in := re.search(_LEAD_IN, text)) and text[lead_in.end() :]:
        text = text[: lead_in.end()] + MASK
    text = re.sub(_USER_INFO, rf"\1{MASK}@", text)
    for pattern in (_VARIABLE, _QUERY):
        text = re.sub(pattern, rf"\1{MASK}", text)
    return re.sub(_RUN, lambda run: MASK if _looks_random(run[0]) else run[0], text)


def _looks_random(run: str) -> bool:
    return bool(re.match(_KNOWN_START, run)) or any(
        len(part) >= 24 or (len(part) >= 12 and not part.isalpha())
        for part in re.split("[_-]", run)
    )
