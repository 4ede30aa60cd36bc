"""What the site's pages take from the playground: its markup, and links that open it."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from codex_guide.claims.platforms import on_platform
from codex_guide.claims.records import ClaimSet, Table
from codex_guide.claims.setups import idle_scenario, setup_forms
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.fields import record_data
from codex_guide.model.limits import MAX_FILE_BYTES
from codex_guide.model.scenario import HOST_KINDS, PATCH_OPS, REQUIRED_FIELDS, Scenario
from codex_guide.playground.assets import FOLDER, guard_script
from codex_guide.playground.engine import links
from codex_guide.playground.engine.nodes import to_html
from codex_guide.playground.engine.scenarios import USER_CONFIG, exact_question_of, setup_of
from codex_guide.playground.engine.sheet import (
    MAX_LISTED,
    SETUP_LETTERS,
    Question,
    Setup,
    Sheet,
    sheet_data,
)
from codex_guide.playground.engine.view import view_of
from codex_guide.text.wording import PLATFORM_NAMES, Wording

# Setups of `docs/claims/`. A recipe's name is the message `playground.preset.<setup>`.
PRESETS = {
    "basic": ("auto", "read-only", "auto-never", "read-only-never", "full-access-never"),
    "recipes": (
        *("recipe-commit", "recipe-install", "recipe-dev-server", "recipe-secrets"),
        *("recipe-review", "recipe-domains", "recipe-folders", "recipe-ci"),
        *("recipe-push", "recipe-team"),
    ),
}
_FIRST_CONFIG = 'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n'
# The scripts show these when there may be no worker to word them.
_SCRIPT_MESSAGES = (
    *("missing", "load-failed", "stopped", "not-text", "too-large", "name-taken"),
    *("script-failed", "stalled", "retry", "handed-over"),
    *("share.copied", "share.copy-failed", "kept"),
)
# The files that a reader can add, by the key of their name.
_ADDABLE = {
    "project": ".codex/config.toml",
    "profile": "~/.codex/work.config.toml",
    "rules": "~/.codex/rules/default.rules",
    "requirements": "/etc/codex/requirements.toml",
    "other": "notes.txt",
}
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters["to_html"] = to_html


def playground_html(t: Wording, claims: ClaimSet, root: str) -> str:
    """The controls, with the answers for the first config already filled in."""
    presets = {platform: _presets(t, claims, platform) for platform in PLATFORM_NAMES}
    first = idle_scenario({"files": {USER_CONFIG: _FIRST_CONFIG}})
    starts = {name: setup_of(on_platform(first, name) or first) for name in PLATFORM_NAMES}
    sheet = Sheet((starts["linux"],))
    files = {"config": USER_CONFIG, **_ADDABLE}
    settings = {
        "sheet": sheet_data(sheet),
        "starts": {platform: record_data(setup) for platform, setup in starts.items()},
        "presets": presets,
        "paths": files,
        "fileNames": {
            path: t(f"playground.file.{key}") for key, path in files.items() if key != "other"
        },
        "maxFileBytes": MAX_FILE_BYTES,
        "folder": f"{root}{FOLDER}",
        # The scripts fill in the count.
        "messages": {key: t(f"playground.{key}", count="{count}") for key in _SCRIPT_MESSAGES},
    }
    html = TEMPLATES.get_template("form.html").render(
        t=t,
        settings=json.dumps(settings, ensure_ascii=False, default=str),
        folder=settings["folder"],
        guard=guard_script(),
        presets=presets["linux"],
        addable=_ADDABLE,
        path=USER_CONFIG,
        config=_FIRST_CONFIG,
        view=view_of(sheet, 0, t),
        letters=SETUP_LETTERS,
        platforms=PLATFORM_NAMES,
        ops=sorted(REQUIRED_FIELDS, key=lambda op: op != "run"),
        patch_ops=PATCH_OPS,
        host_kinds=HOST_KINDS,
        release=CODEX_RELEASE,
    )
    return html.strip()


def _presets(t: Wording, claims: ClaimSet, platform: str) -> dict[str, list[dict[str, Any]]]:
    return {
        group: [_preset(t, claims, name, platform) for name in names if name in claims.setups]
        for group, names in PRESETS.items()
    }


def _preset(t: Wording, claims: ClaimSet, name: str, platform: str) -> dict[str, Any]:
    setup = claims.setups[name]
    keys = (f"playground.preset.{name}", f"label.{setup.heading.label}")
    title = next((str(t(key)) for key in keys if key in t.messages), name)
    scenario = setup_forms(setup).get(platform) or idle_scenario(setup.data)
    return record_data(setup_of(scenario, title))


def share_fragment(scenario: Scenario) -> str:
    """What follows `#` in a link to one claim or example. The guide's own text goes in whole."""
    is_idle = scenario.action == idle_scenario({}).action
    question = Question() if is_idle else exact_question_of(scenario)
    return links.encode(Sheet((setup_of(scenario),), question))


def table_fragment(table: Table) -> str:
    """The same for a whole table: all its actions, two of its setups, and the rest to pick from.

    Empty if the playground cannot show it.
    """
    if not all(claim.scenario.is_basic for claim in table.claims):
        return ""
    setups: list[Setup] = []
    rows: dict[Question, None] = {}
    for row in table.rows:
        for claim, column in zip(row.claims, table.columns or [row.setup], strict=False):
            if claim.release:
                continue
            heading = column if column and column.setup else row.heading
            name = f"label.{heading.label}" if heading.label else heading.code or claim.setup
            setup = setup_of(claim.scenario, name)
            if all(setup._replace(name=known.name) != known for known in setups):
                setups.append(setup)
            rows[exact_question_of(claim.scenario)] = None
    if not 0 < len(setups) <= MAX_LISTED or len(rows) > MAX_LISTED:
        return ""
    first_row = setups[: len(table.columns)]
    shown = [setups[0], first_row[-1]] if table.compare and first_row[1:] else setups[:2]
    offered = setups if len(setups) > len(shown) else []
    return links.encode(Sheet(tuple(shown), Question(), tuple(rows), tuple(offered)))
