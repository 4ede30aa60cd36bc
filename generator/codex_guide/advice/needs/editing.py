"""Write a plan into a config's text. Everything else stays as its owner wrote it.

tomlkit gets one section at a time. Given the whole file, it would regroup tables that are split,
and put a new key below the comment that introduces the next table.
"""

import re
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from codex_guide.advice.needs.plan import Keys, Plan, nested, table_after
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.syntax.toml_lines import Section, sections
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.model.verdict import NoVerdictError

_BYTE_ORDER_MARK = "\ufeff"


def edited(text: str, plan: Plan) -> str | None:
    """None if the result would not say exactly what is planned."""
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    body = text.removeprefix(mark)
    has_crlf = body.count("\r\n") == body.count("\n") > 0
    if has_crlf:
        body = body.replace("\r\n", "\n")
    if body and not body.endswith("\n"):
        body += "\n"
    try:
        result = _commented_out(_with_settings(body, plan.settings), plan.retired)
        if has_crlf:
            result = result.replace("\n", "\r\n")
        is_right = parse_toml(result, "") == table_after(plan, parse_toml(text, ""))
    except (TOMLKitError, NoVerdictError):
        return None
    return mark + result if is_right else None


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n", text)


def _with_settings(text: str, settings: dict[Keys, Any]) -> str:
    found, lines = sections(text), _lines(text)
    owners = {keys: _owner(found, keys) for keys in settings}
    # From the bottom up, so that the numbers of the lines above stay right.
    for section in reversed(found):
        own = {k[len(section.table) :]: v for k, v in settings.items() if owners[k] is section}
        if own:
            _edit_section(lines, section, own)
    new_tables = nested({keys: value for keys, value in settings.items() if not owners[keys]})
    parts = ["".join(lines), tomlkit.dumps(new_tables)]
    return "\n".join(part for part in parts if part)


def _owner(found: list[Section], keys: Keys) -> Section | None:
    """The section that has the key's table: as its header, inline or by dotted keys."""
    for section in found:
        depth = len(section.table)
        if section.table == keys[:-1]:
            return section
        if section.table == keys[:depth] and any(
            path[: depth + 1] == keys[: depth + 1] for path in section.assignments
        ):
            deeper = (s for s in found if len(s.table) > depth and s.table == keys[: len(s.table)])
            if next(deeper, None) is None:
                return section
    return None


def _edit_section(lines: list[str], section: Section, settings: dict[Keys, Any]) -> None:
    start = section.line
    if not (start or section.assignments):
        # Editors read `#:schema` only at the very top.
        start = next((n for n, line in enumerate(lines) if not line.startswith("#:")), len(lines))
        lines[start:start] = ["\n"] if "".join(lines[start : start + 1]).strip() else []
    end = max((numbers[-1] for numbers in section.assignments.values()), default=start)
    document = tomlkit.parse("".join(lines[start:end]))
    written = {path[len(section.table) :] for path in section.assignments}
    added = []
    for keys, value in settings.items():
        if any(keys[: len(path)] == path for path in written):
            _set(document, keys, value)
        else:
            added.append(f"{toml_key(*keys)} = {inline(value)}\n")
    lines[start:end] = [document.as_string(), *added]


def _set(table: Any, keys: Keys, value: Any) -> None:
    """Change an assignment. Its comments stay, and so do those of a list's items."""
    key, rest = keys[0], keys[1:]
    if key in table and rest:
        _set(table[key], rest, value)
    elif isinstance(table.get(key), list):
        for item in value[len(table[key]) :]:
            table[key].append(item)
    else:
        table[key] = tomlkit.value(inline(nested({rest: value}) if rest else value))


def _commented_out(text: str, keys: list[str]) -> str:
    numbers: set[int] = set()
    for section in sections(text) if keys else ():
        if section.table and section.table[0] in keys:
            numbers.add(section.line)
        for path, own in section.assignments.items():
            numbers.update(own if path[0] in keys else ())
    return "".join(f"# {line}" if n in numbers else line for n, line in enumerate(_lines(text), 1))
