"""A guide of two pages, small enough to break in every way."""

import logging
import shutil
from datetime import date
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from codex_guide.claims.evidence import Record, editing_evidence, scenario_digest
from codex_guide.claims.loader import load_claims
from codex_guide.model import CODEX_RELEASE
from codex_guide.playground.cache import cached_folder
from codex_guide.playground.runtime import digest
from codex_guide.site.search.libraries import FILES, PINS

PROJECT = Path(__file__).parents[2]
CONFIG = """\
site_name: site.name
theme: {name: material, font: false}
plugins: [codex-guide]
validation: {omitted_files: warn, anchors: warn}
nav:
  - start: [index.md, more/versions.md]
"""
CLAIMS = """\
[setups.auto]
label = "small"
config = 'sandbox_mode = "workspace-write"'

[setups.strict]
config = 'sandbox_mode = "read-only"'

[tables.files]
columns = ["strict", "auto"]

[[tables.files.rows]]
action = { op = "write", path = "a.txt" }
expect = ["deny", "allow"]

[[tables.files.rows]]
action = { op = "write", path = ".git/config" }
expect = ["deny", "deny"]

[sources.manual]
title = "The manual"
url = "https://example.org/manual"
read = 2026-12-24
"""
HOME = """\
---
description: {word}
sources: [manual]
---

# {word}

{sentence}

::: table files

## {word} {{#why}}

::: config auto

```toml
approval_policy = "never"
```

[{word}](more/versions.md#list)
"""
VERSIONS = "# {word}\n\n## {word} {{#list}}\n\n::: generated versions\n"
WORDS = {
    "zh-TW": {"word": "權限", "sentence": "這是預設的設定。"},
    "zh-CN": {"word": "权限", "sentence": "这是默认的配置。"},
    "en": {"word": "Permissions", "sentence": "This is the default."},
}


class SmallGuide:
    def __init__(self, root, caplog):
        self.root, self.site, self._caplog = root, root / "site", caplog

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, pattern, old, new):
        files = list(self.root.glob(pattern))
        assert files
        for file in files:
            assert old in self.read(file)
            self.write(file, self.read(file).replace(old, new, 1))

    def observe(self, claim_id, outcome, release=CODEX_RELEASE, day=date(2027, 1, 2), **more):
        claims = {claim.id: claim for claim in load_claims(self.root / "docs/claims").claims}
        with editing_evidence(self.root / "docs/evidence", release) as records:
            records[scenario_digest(claims[claim_id].scenario)] = Record(outcome, day, **more)

    def config(self, **options):
        """As a new process would load it: without the plugin that MkDocs kept from before."""
        config = load_config(str(self.root / "mkdocs.yml"), **options)
        dict(config._schema)["plugins"].plugin_cache.clear()
        return config

    def configure(self, settings):
        self.write("mkdocs.yml", f"{self.read('mkdocs.yml')}{settings}\n")

    def build(self, dirty=False, **options):
        """What the build logged. Raises Abort if it fails."""
        self._caplog.clear()
        with self._caplog.at_level(logging.INFO, "mkdocs"):
            config = self.config(**options)
            try:
                build(config, dirty=dirty)
            finally:
                config.plugins.on_shutdown()
        return self._caplog.text

    def failure(self, **options):
        with pytest.raises(Abort):
            self.build(**options)
        return self._caplog.text

    def files(self, folder=None):
        folder = folder or self.site
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def cache_stand_in_libraries(root):
    """Each small guide has a cache of its own, and would run npm to fill it."""

    def fill(folder):
        for name in FILES:
            (folder / name).write_text("// A stand-in.")

    key = digest({path.name: path.read_bytes() for path in PINS.glob("package*.json")})
    cached_folder(root / ".cache/search", "libraries", key, fill)


@pytest.fixture
def guide(tmp_path, caplog):
    small = SmallGuide(tmp_path / "我的 guide", caplog)
    small.write("mkdocs.yml", CONFIG)
    small.write("docs/claims/small.toml", CLAIMS)
    cache_stand_in_libraries(small.root)
    shutil.copy(PROJECT / "docs/glossary.toml", small.root / "docs")
    for language, words in WORDS.items():
        small.write(f"docs/{language}/index.md", HOME.format(**words))
        small.write(f"docs/{language}/more/versions.md", VERSIONS.format(**words))
        catalogs = f"locales/{language.replace('-', '_')}/LC_MESSAGES"
        small.write(f"{catalogs}/labels.po", f'msgid "label.small"\nmsgstr "{words["word"]}"\n')
        for name in ("site.po", "cards.po", "actions.po", "reasons.po", "findings.po"):
            shutil.copy(PROJECT / catalogs / name, small.root / catalogs)
    return small
