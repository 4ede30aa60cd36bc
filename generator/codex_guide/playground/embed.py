"""What the site's pages take from the playground: its markup, and links that open it."""

import json
from html import escape

from codex_guide.claims.records import ClaimSet, Heading, Table
from codex_guide.claims.setups import idle_scenario
from codex_guide.model.fields import record_data
from codex_guide.model.limits import MAX_FILE_BYTES
from codex_guide.model.scenario import Scenario
from codex_guide.playground import form
from codex_guide.playground.assets import FOLDER, guard_script, page_scripts
from codex_guide.playground.engine import links
from codex_guide.playground.engine.nodes import Node, el
from codex_guide.playground.engine.pen import Pen, plain
from codex_guide.playground.engine.scenarios import USER_CONFIG, exact_question_of, setup_of
from codex_guide.playground.engine.sheet import Question, Setup, Sheet, sheet_data
from codex_guide.playground.engine.view import view_of
from codex_guide.text.wording import Wording

# Setups of `docs/claims/`. A recipe's name is the message `playground.preset.<setup>`.
PRESETS = {
    "basic": ("auto", "read-only", "auto-never", "read-only-never", "full-access-never"),
    "recipes": (
        *("recipe-commit", "recipe-install", "recipe-dev-server", "recipe-secrets"),
        *("recipe-review", "recipe-domains", "recipe-folders", "recipe-ci"),
    ),
}
_FIRST_CONFIG = 'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n'
# The scripts show these when there may be no worker to word them.
_SCRIPT_MESSAGES = (
    *("missing", "load-failed", "stopped", "not-text", "too-large", "name-taken"),
    *("script-failed", "stalled", "retry", "handed-over"),
    *("share.copied", "share.copy-failed"),
)
_STYLES = ("answers.css", "playground.css")
_VOID_TAGS = ("input", "link")


def playground_html(wording: Wording, claims: ClaimSet, root: str) -> str:
    """The controls, with the answers for the first config already filled in."""
    t = Pen(wording)
    presets = {
        group: [_preset(wording, claims, name) for name in names if name in claims.setups]
        for group, names in PRESETS.items()
    }
    sheet = Sheet((Setup(files={USER_CONFIG: _FIRST_CONFIG}),))
    files = {"config": USER_CONFIG, **form.ADDABLE}
    settings = {
        "sheet": sheet_data(sheet),
        "presets": {group: list(map(record_data, setups)) for group, setups in presets.items()},
        "paths": files,
        "fileNames": {
            path: t.plain(f"file.{key}") for key, path in files.items() if key != "other"
        },
        "maxFileBytes": MAX_FILE_BYTES,
        "folder": f"{root}{FOLDER}",
        "scripts": page_scripts(),
        "messages": {key: t.plain(key) for key in _SCRIPT_MESSAGES}
        | {"kept": t.plain("kept", count="{count}")},
    }
    names = {group: [setup.name for setup in setups] for group, setups in presets.items()}
    playground = el(
        "div.pg",
        [el("link", rel="stylesheet", href=f"{root}{FOLDER}/{name}") for name in _STYLES],
        form.page(t, names, _FIRST_CONFIG, view_of(sheet, 0, wording)),
        el("p.pg-note.pg-licences", el("a", t("licences"), href=f"{root}{FOLDER}/NOTICE.txt")),
        el("script", guard_script()),
        id="pg",
        data_settings=json.dumps(settings, ensure_ascii=False),
    )
    return to_html(playground)


def _preset(wording: Wording, claims: ClaimSet, name: str) -> Setup:
    setup = claims.setups[name]
    key = f"playground.preset.{name}"
    key = key if key in wording.messages else f"label.{setup.heading.label}"
    title = plain(wording, key) if key in wording.messages else name
    return setup_of(idle_scenario(setup.data), title)


def to_html(node: Node) -> str:
    if isinstance(node, str):
        return escape(node, quote=False)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    if node.tag == "script":
        # Browsers decode no entities there. Only the guide's own code is ever in one.
        return f"<script{attributes}>{node.children[0]}</script>"
    if node.tag in _VOID_TAGS:
        return f"<{node.tag}{attributes}>"
    return f"<{node.tag}{attributes}>{''.join(map(to_html, node.children))}</{node.tag}>"


def share_fragment(scenario: Scenario) -> str:
    """What follows `#` in a link to one claim or example. The guide's own text goes in whole."""
    is_idle = scenario.action == idle_scenario({}).action
    question = Question() if is_idle else exact_question_of(scenario)
    return links.encode(Sheet((setup_of(scenario),), question))


def table_fragment(table: Table) -> str:
    """The same for a whole table: all its actions, two of its setups, and the rest to pick from."""
    setups: list[Setup] = []
    rows: dict[Question, None] = {}
    for row in table.rows:
        for claim, column in zip(row.claims, table.columns or [row.setup], strict=True):
            if claim.release:
                continue
            heading = column if column and column.setup else row.heading
            setup = setup_of(claim.scenario, _name(heading, claim.setup))
            if all(setup._replace(name=known.name) != known for known in setups):
                setups.append(setup)
            rows[exact_question_of(claim.scenario)] = None
    if not setups:
        return ""
    first_row = setups[: len(table.columns)]
    shown = [setups[0], first_row[-1]] if table.compare and first_row[1:] else setups[:2]
    offered = setups if len(setups) > len(shown) else []
    return links.encode(Sheet(tuple(shown), Question(), tuple(rows), tuple(offered)))


def _name(heading: Heading, setup: str) -> str:
    return f"label.{heading.label}" if heading.label else heading.code or setup
