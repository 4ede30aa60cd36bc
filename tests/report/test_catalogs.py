"""The compiled copy of the catalogs is never stale, and never needed."""

import os
import sys

import pytest

from codex_guide.cli.main import main
from codex_guide.report import catalogs
from codex_guide.report.catalogs import load_wording


@pytest.fixture
def catalog(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogs, "BUNDLED", tmp_path)
    monkeypatch.setattr(catalogs, "COMPILED", tmp_path / "compiled")
    path = tmp_path / "en/LC_MESSAGES/a.po"
    path.parent.mkdir(parents=True)
    path.write_text('msgid "a"\nmsgstr "old"\n')
    assert load_wording("en").messages == {"a": "old"}
    return path


def test_unchanged_catalogs_need_no_babel(catalog, monkeypatch):
    monkeypatch.setitem(sys.modules, "babel.messages.pofile", None)
    assert load_wording("en").messages == {"a": "old"}


def test_an_edit_shows_even_if_it_keeps_the_size_and_the_date(catalog):
    before = catalog.stat()
    catalog.write_text('msgid "a"\nmsgstr "new"\n')
    os.utime(catalog, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_wording("en").messages == {"a": "new"}


def test_a_catalog_that_comes_or_goes_shows(catalog):
    catalog.with_stem("b").write_bytes(
        b'\xef\xbb\xbf# note\r\nmsgid "b"\r\nmsgstr ""\r\n"say \\"x\\""\r\n" y"\r\n'
    )
    assert load_wording("en").messages == {"a": "old", "b": 'say "x" y'}
    catalog.unlink()
    assert list(load_wording("en").messages) == ["b"]


def test_a_copy_cut_short_is_made_again(catalog):
    copy = catalogs.COMPILED / "en.json"
    whole = copy.read_bytes()
    for length in range(len(whole)):
        copy.write_bytes(whole[:length])
        assert load_wording("en").messages == {"a": "old"}
        assert copy.read_bytes() == whole


def test_a_place_that_cannot_be_written_to_costs_no_words(catalog, monkeypatch):
    monkeypatch.setattr(catalogs, "COMPILED", catalog / "compiled")
    assert load_wording("en").messages == {"a": "old"}


def test_a_broken_catalog_is_named_and_not_replaced_by_its_old_words(catalog, capsys):
    catalog.write_text('msgid "a"\nmsgstr "new\n')
    assert main(["check", "--lang", "en"]) == 2
    assert "a.po:2: not a catalog" in capsys.readouterr().err
