"""A setup that is made of recipes has the config that `suggest` gives a reader for them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from codex_guide.advice.needs.need import Need, NeedsError
from codex_guide.advice.needs.needs_file import parse_needs
from codex_guide.advice.needs.recipes import recipe_needs
from codex_guide.advice.suggest.suggest import suggest
from codex_guide.claims.entries import TomlEntry
from codex_guide.claims.records import Recipe
from codex_guide.model.scenario import Setup
from codex_guide.workspace.examples import portable
from codex_guide.workspace.sources import trusted

_CONFIG = "~/.codex/config.toml"


def recipe_of(entry: TomlEntry) -> Recipe | None:
    if not entry.value.keys() & {"recipes", "needs"}:
        return None
    names = entry.at("recipes").elements() if "recipes" in entry.value else []
    return Recipe(tuple(name.need(str) for name in names), entry.at("needs").otherwise(""))


def needs_of(recipe: Recipe, platform: str = "linux") -> list[Need]:
    own = parse_needs(recipe.needs, "needs", platform) if recipe.needs else []
    return recipe_needs(recipe.choices, platform) + own


def suggested_files(entry: TomlEntry, recipe: Recipe, data: Mapping[str, Any]) -> dict[str, str]:
    """Return the files that `suggest` makes of a recipe.

    The setup's own `config` is what the reader had before.
    """
    try:
        files = _suggested(recipe, data.get("files", {}).get(_CONFIG, ""))
    except NeedsError as error:
        raise entry.error(f"its needs do not load: {error.location}: {error}") from None
    if files is None:
        raise entry.error("no config meets its needs; `codex-guide suggest` says why")
    return files


@lru_cache(maxsize=128)
def _suggested(recipe: Recipe, config: str) -> dict[str, str] | None:
    workspace = trusted(Setup({_CONFIG: config}))
    found = suggest(needs_of(recipe), workspace)
    if not found.is_proved:
        return None
    return {portable(workspace.machine, file.path): file.text or "" for file in found.files}
