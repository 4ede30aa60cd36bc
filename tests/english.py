"""The English catalogs, so that a test names a message by its key and survives a rewording."""

from codex_guide.report.catalogs import load_wording

_WORDING = load_wording("en")


def english(key, **parameters):
    return str(_WORDING(key, **parameters))
