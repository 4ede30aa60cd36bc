"""Read the keys of a page's front matter that the guide itself uses."""

from typing import NamedTuple

import yaml

from codex_guide.claims.entries import suggestion

_TEXT_KEYS = ("description", "applies", "not_for", "nav_title")
_LIST_KEYS = ("keywords", "sources", "hide")
# Material's, and so no misspellings of the keys above.
_THEME_KEYS = ("title", "subtitle", "search")
# The C loader is ten times as fast, but not every PyYAML wheel has it.
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# The page's line that YAML counts as its line 0.
_FIRST_LINE = 2


class FrontMatter(NamedTuple):
    texts: dict[str, str]
    lists: dict[str, list[str]]
    key_lines: dict[str, int]
    # Each with its line.
    faults: list[tuple[int, str]]


def read_front_matter(text: str) -> FrontMatter:
    found = FrontMatter({}, {}, {}, [])
    try:
        node = yaml.compose(text, _YAML_LOADER)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        line = mark.line + _FIRST_LINE if mark else 1
        found.faults.append((line, f"the front matter is not YAML: {cause}; try quoting the value"))
        return found
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            _read_key(found, str(key.value), value, key.start_mark.line + _FIRST_LINE)
    elif node is not None:
        found.faults.append((_FIRST_LINE, "the front matter must be `key: value` lines"))
    return found


def _read_key(found: FrontMatter, key: str, node: yaml.Node, line: int) -> None:
    found.key_lines[key] = line
    is_list = isinstance(node, yaml.SequenceNode)
    if key in _TEXT_KEYS and isinstance(node, yaml.ScalarNode):
        found.texts[key] = node.value
    elif key in _LIST_KEYS and is_list and all(isinstance(i.value, str) for i in node.value):
        found.lists[key] = [item.value for item in node.value]
    elif key in _TEXT_KEYS + _LIST_KEYS:
        kind = "text" if key in _TEXT_KEYS else "a list of text"
        found.faults.append((line, f"`{key}` must be {kind}; quote text that holds `: ` or `[`"))
    elif key == "search" and isinstance(node, yaml.MappingNode):
        found.lists[key] = [name.value for name, value in node.value if value.value == "true"]
    elif key not in _THEME_KEYS and (near := suggestion(key, _TEXT_KEYS + _LIST_KEYS)):
        found.faults.append((line, f"unknown front matter key `{key}`{near}"))
