"""Parse TOML as Codex does: version 1.1, with an optional byte-order mark."""

import re
from collections.abc import Iterator
from typing import Any

import tomli

from codex_guide.model.disclosure import shown_path
from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.syntax.toml_lines import KeyPath, first_repeat, key_lines
from codex_guide.model.verdict import InvalidError, Location, UnknownError

Table = dict[str, Any]

# Curly quotes, the ideographic space and full stop, and full-width ASCII.
WIDE_PUNCTUATION = "[\u2018\u2019\u201c\u201d\u3000-\u3011\uff01-\uff5e\u00a0]"
_LONG_DOTTED_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""


def parse_toml(text: str, file: str) -> Table:
    # The parser takes quadratic time over one long dotted key.
    if text.count(".") >= MAX_NESTING and re.search(_LONG_DOTTED_KEY, text):
        raise _too_deep(file)
    try:
        table = tomli.loads(text.removeprefix("\ufeff"))
    except tomli.TOMLDecodeError as error:
        raise _syntax_error(error, file) from None
    except RecursionError:
        raise _too_deep(file) from None
    except ValueError:  # An integer of thousands of digits.
        raise InvalidError("config.huge-number", Location(file)) from None
    pending: list[tuple[KeyPath, Any]] = [((), table)]
    while pending:
        path, container = pending.pop()
        if len(path) > MAX_NESTING:
            raise _too_deep(file)
        items = container.items() if isinstance(container, dict) else enumerate(container)
        for key, value in items:
            if isinstance(value, (dict, list)):
                pending.append(((*path, key), value))
            elif isinstance(value, int) and not -(2**63) <= value < 2**63:
                place = Location(file, key_lines(text).get((*path, key), 0))
                raise InvalidError("config.huge-number", place)
    return table


def _too_deep(file: str) -> UnknownError:
    return UnknownError("limit.nesting", Location(file), limit=str(MAX_NESTING))


def texts_in(value: Any) -> Iterator[str]:
    """Yield every key and string in a value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from texts_in(item)


def _syntax_error(error: tomli.TOMLDecodeError, file: str) -> InvalidError:
    """Name the cause. The parser's own words can quote the file, which may hold a token."""
    place = Location(file, error.lineno)
    if wide := re.match(WIDE_PUNCTUATION, error.doc[error.pos : error.pos + 1]):
        return InvalidError("config.wide-punctuation", place, character=wide[0])
    if error.msg.startswith(("Unescaped '\\'", "Invalid hex value", "Escaped character")):
        return InvalidError("config.bad-escape", place)
    is_repeat = error.msg.startswith(("Cannot ", "Duplicate "))
    if is_repeat and (repeat := first_repeat(error.doc[: error.pos])):
        return InvalidError(
            "config.duplicate-key",
            Location(file, repeat.line),
            key=shown_path(repeat.path),
            first=str(repeat.first_line),
            second=str(repeat.line),
            forms="mixed" if repeat.is_mixed else "alike",
        )
    return InvalidError("config.syntax", place, column=str(error.colno))
