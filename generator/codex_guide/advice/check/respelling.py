"""The edit for a value that Codex rejects, where only its spelling is wrong."""

import re
from collections.abc import Sequence

from codex_guide.advice.check.edits import deleting, setting
from codex_guide.advice.finding import Finding, file_of
from codex_guide.model.config.layers import Layer, dig, dotted
from codex_guide.model.release.schema import CONFIG, REQUIREMENTS
from codex_guide.model.release.shapes import mismatches

_SWITCHES = {"true": True, "false": False}


def with_respelling(finding: Finding, layers: Sequence[Layer]) -> Finding:
    layer = next((each for each in layers if each.file == file_of(finding.location)), None)
    if layer is None:
        return finding
    if finding.fix.key == "fix.config.legacy-profile":
        return deleting(finding, layer, ("profile",))
    if finding.fix.key not in ("fix.config.wrong-value", "fix.config.wrong-type"):
        return finding
    shape = REQUIREMENTS if layer.kind == "requirements" else CONFIG
    for _, path, expected in mismatches(layer.table, shape):
        if dotted(path) == finding.cause.params["key"]:
            meant = _meant(dig(layer.table, path), expected)
            return finding if meant is None else setting(finding, layer, {path: meant})
    return finding


def _meant(value: object, expected: str) -> object:
    """Return the value in the spelling that Codex takes, or None if it has none."""
    if not isinstance(value, str):
        return None
    if expected.startswith("["):
        return [value]
    choices: dict[str, object] = {_letters(name): name for name in re.findall('"(.+?)"', expected)}
    if "true" in expected:
        choices |= _SWITCHES
    return choices.get(_letters(value))


def _letters(text: str) -> str:
    return re.sub(r"[-_ ]", "", text.lower())
