"""Write a plan into a config's text. Everything else stays as its owner wrote it."""

import re
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable

from codex_guide.advice.needs.plan import Keys, Plan
from codex_guide.advice.needs.search import table_after
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.syntax.toml_lines import statements
from codex_guide.model.verdict import NoVerdictError

_BYTE_ORDER_MARK = "\ufeff"


def edited(text: str, plan: Plan) -> str | None:
    """None if the result would not say exactly what is planned."""
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    body = text.removeprefix(mark)
    has_crlf = body.count("\r\n") == body.count("\n") > 0
    if has_crlf:
        body = body.replace("\r\n", "\n")
    try:
        document = tomlkit.parse(_commented_out(body, plan.retired))
        for keys, value in plan.settings.items():
            _set(document, keys, value)
        result = document.as_string()
        if has_crlf:
            result = result.replace("\n", "\r\n")
        is_right = parse_toml(result, "") == table_after(plan, parse_toml(text, ""))
    except (TOMLKitError, NoVerdictError):
        return None
    return mark + result if is_right else None


def _commented_out(text: str, keys: list[str]) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    for path, numbers in statements(text):
        if path[0] in keys:
            for number in numbers:
                lines[number - 1] = f"# {lines[number - 1]}"
    if lines and not lines[-1].endswith("\n"):
        lines.append("\n")
    return "".join(lines)


def _set(table: Any, keys: Keys, value: Any) -> None:
    key, rest = keys[0], keys[1:]
    if key in table and rest:
        _set(table[key], rest, value)
    elif isinstance(table.get(key), Array):
        # Its items keep their lines and comments.
        table[key].extend(value[len(table[key]) :])
    else:
        for inner in reversed(rest):
            value = {inner: value}
        is_inline = isinstance(table, InlineTable) or not rest
        table[key] = _inline(value) if is_inline else value


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table
