"""Write a plan into a config's text. Everything else stays as its owner wrote it.

tomlkit gets one section at a time. Given the whole file, it would regroup tables that are split,
and put a new key below the comment that introduces the next table.
"""

import re
from typing import Any

from codex_guide.advice.needs.plan import Keys, Plan, nested, table_after
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.syntax.toml_lines import KeyPath, Section, sections
from codex_guide.model.syntax.toml_text import inline, toml_key
from codex_guide.model.verdict import NoVerdictError

_BYTE_ORDER_MARK = "\ufeff"


def edited(text: str, plan: Plan) -> str | None:
    """None if the result would not say exactly what is planned."""
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    body = text.removeprefix(mark)
    has_crlf = "\r\n" in body and body.count("\r\n") == body.count("\n")
    if has_crlf:
        body = body.replace("\r\n", "\n")
    if body and not body.endswith("\n"):
        body += "\n"
    try:
        result = _commented_out(_with_settings(body, plan.settings), plan.retired)
        if has_crlf:
            result = result.replace("\n", "\r\n")
        is_right = parse_toml(result, "") == table_after(plan, parse_toml(text, ""))
    except (ValueError, NoVerdictError):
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
    new_tables: dict[Keys, str] = {}
    for keys in (keys for keys, owner in owners.items() if owner is None):
        table = new_tables.get(keys[:-1], f"[{toml_key(*keys[:-1])}]\n")
        new_tables[keys[:-1]] = table + _assignment(keys[-1:], settings[keys])
    return "\n".join(filter(None, ["".join(lines), *new_tables.values()]))


def _assignment(keys: Keys, value: Any) -> str:
    return f"{toml_key(*keys)} = {inline(value)}\n"


def _owner(found: list[Section], keys: Keys) -> Section | None:
    """The section that has the key's table: as its header, inline or by dotted keys."""
    around = [section for section in found if _starts_with(keys[:-1], section.table)]
    nearest = max(around, key=lambda section: len(section.table))
    next_table = keys[: len(nearest.table) + 1]
    has_it = next_table == keys or any(_starts_with(p, next_table) for p in nearest.assignments)
    return nearest if has_it else None


def _starts_with(path: KeyPath, start: KeyPath) -> bool:
    return path[: len(start)] == start


def _edit_section(lines: list[str], section: Section, settings: dict[Keys, Any]) -> None:
    start = section.line
    if not (start or section.assignments):
        # Editors read `#:schema` only at the very top.
        start = next((n for n, line in enumerate(lines) if not line.startswith("#:")), len(lines))
        if start < len(lines) and lines[start].strip():
            lines.insert(start, "\n")
    end = max((numbers[-1] for numbers in section.assignments.values()), default=start)
    written = {path[len(section.table) :] for path in section.assignments}
    changed = {k: v for k, v in settings.items() if any(_starts_with(k, path) for path in written)}
    added = [_assignment(keys, value) for keys, value in settings.items() if keys not in changed]
    lines[start:end] = [_with_values("".join(lines[start:end]), changed), *added]


def _with_values(text: str, settings: dict[Keys, Any]) -> str:
    """Change assignments. Their comments stay, and so do those of a list's items."""
    if not settings:
        return text
    # It is slow to import, and most changes only add lines.
    import tomlkit

    document = tomlkit.parse(text)
    for keys, value in settings.items():
        table: Any = document
        while keys[1:] and keys[0] in table:
            table, keys = table[keys[0]], keys[1:]
        if isinstance(table.get(keys[0]), list):
            for item in value[len(table[keys[0]]) :]:
                table[keys[0]].append(item)
        else:
            table[keys[0]] = tomlkit.value(inline(nested({keys: value})[keys[0]]))
    return document.as_string()


def _commented_out(text: str, keys: list[str]) -> str:
    numbers: set[int] = set()
    for section in sections(text) if keys else ():
        if section.table and section.table[0] in keys:
            numbers.add(section.line)
        for path, own in section.assignments.items():
            numbers.update(own if path[0] in keys else ())
    return "".join(f"# {line}" if n in numbers else line for n, line in enumerate(_lines(text), 1))
