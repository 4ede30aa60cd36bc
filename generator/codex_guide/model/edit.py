"""A change to a config or a rules file, as data. `advice/editing.py` makes it in a file's text."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from codex_guide.model.fields import NOTHING
from codex_guide.model.syntax.toml_text import inline, toml_key

Keys = tuple[str, ...]


class Edit(NamedTuple):
    # The new value of each key. None takes the key away.
    settings: dict[Keys, Any]
    # Top-level keys whose lines stay, as comments.
    retired: tuple[str, ...] = ()
    # For a rules file: the new text of the statement that starts on each line. "" takes it away.
    replaced: Mapping[int, str] = NOTHING
    # Lines to add at the end of the file.
    added: tuple[str, ...] = ()

    def then(self, other: "Edit") -> "Edit":
        """Return one edit that does both. Lines keep the numbers that they had before either."""
        return Edit(
            self.settings | other.settings,
            tuple(dict.fromkeys(self.retired + other.retired)),
            {**self.replaced, **other.replaced},
            tuple(dict.fromkeys(self.added + other.added)),
        )

    def applied_to(self, table: dict[str, Any]) -> dict[str, Any]:
        result = deepcopy({key: table[key] for key in table if key not in self.retired})
        for keys, value in self.settings.items():
            inner = result
            for key in keys[:-1]:
                inner = inner.get(key, {}) if value is None else inner.setdefault(key, {})
            if value is None:
                inner.pop(keys[-1], None)
            else:
                inner[keys[-1]] = deepcopy(value)
        return result


def spelt(keys: Keys, value: Any) -> tuple[str, str]:
    """Return a setting as a reader writes it: the header of its table, and its own line."""
    return f"[{toml_key(*keys[:-1])}]", f"{toml_key(keys[-1])} = {inline(value)}"
