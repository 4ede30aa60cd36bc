"""What the build does for search: its words, and its libraries."""

import json
import shutil

import pytest

from codex_guide.site.search.libraries import FOLDER, PINS

WORDS = """\
filler = ["the"]
[synonyms]
sandbox = ["cage"]
[messages]
"more/versions.md#list" = ["no such … here"]
[general_messages]
"""


def test_synonyms_join_the_glossarys_and_their_file_is_not_published(guide):
    guide.write("docs/search.toml", WORDS)
    guide.build()
    data = json.loads(guide.read("site/assets/guide/search-zh-CN.json"))
    assert any({"cage", "沙盒"} <= set(group) for group in data["synonyms"])
    assert [message["url"] for message in data["messages"]] == ["zh-CN/more/versions/"]
    assert not (guide.site / "search.toml").exists()


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("#list", "#gone", "search.toml:5: there is no section `more/versions.md#gone`"),
        ("no such … here", "…", "search.toml:5: a pattern needs a letter or a digit"),
        ('["cage"]', '"cage"', "search.toml:3: `sandbox` must be"),
    ],
)
def test_a_mistake_in_the_words_names_its_line(guide, old, new, problem):
    guide.write("docs/search.toml", WORDS.replace(old, new))
    assert problem in guide.failure()


def test_without_npm_the_build_says_that_search_is_missing(guide, monkeypatch, tmp_path):
    shutil.rmtree(guide.root / ".cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "search cannot answer" in guide.build()
    assert guide.read(f"site/{FOLDER}/minisearch.js") == ""
    assert "`npm` is not installed" in guide.failure(strict=True)


def test_the_lock_file_pins_each_library_by_hash_and_names_no_registry():
    packages = json.loads((PINS / "package-lock.json").read_bytes())["packages"]
    entries = [entry for name, entry in packages.items() if name]
    assert entries and all("integrity" in entry and "resolved" not in entry for entry in entries)
