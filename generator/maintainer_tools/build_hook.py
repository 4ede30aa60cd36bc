"""Compile the catalogs into the wheel, so that the commands need no Babel."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogs(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root, "generator")))
        from codex_guide.report.catalogs import COMPILED, load_wording
        from codex_guide.report.wording import LANGUAGES

        for language in LANGUAGES:
            load_wording(language)
            name = f"{language}.json"
            in_wheel = f"codex_guide/report/compiled/{name}"
            build_data["force_include"][str(COMPILED / name)] = in_wheel
