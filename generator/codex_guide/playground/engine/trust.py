"""Record a project's trust in the user's config, as Codex does when it asks about a new folder."""

import re

from codex_guide.model.config.layers import dig, merge
from codex_guide.model.config.trust import repository_root
from codex_guide.model.syntax.toml_file import Table, parse_toml
from codex_guide.model.syntax.toml_lines import key_lines
from codex_guide.model.syntax.toml_text import inline
from codex_guide.model.verdict import NoVerdictError
from codex_guide.playground.engine.scenarios import start_form
from codex_guide.playground.engine.sheet import InputError, SetupForm
from codex_guide.workspace.sources import USER_CONFIG
from codex_guide.workspace.workspace import Startup

_VALUE = r"""(trust_level\s*=\s*)(["'])\w*\2"""


def trust_of(startup: Startup) -> str:
    return str(startup.policy.stack.trust.value or "") if startup.policy else ""


def with_trust(setup: SetupForm, level: str) -> str:
    """The user config with `trusted`, `untrusted` or, for the empty level, no entry."""
    machine = start_form(setup).started_on
    folder = machine.show(repository_root(machine) or machine.cwd)
    text = setup.files.get(USER_CONFIG, "")
    try:
        edited = _edit(text, folder, level)
        # Inline tables, and entries in other files, are for the reader to edit.
        is_alike = _apart_from_trust(text, folder) == _apart_from_trust(edited, folder)
    except NoVerdictError:
        raise InputError("trust") from None
    after = start_form(setup._replace(files={**setup.files, USER_CONFIG: edited}))
    if not is_alike or trust_of(after) != level:
        raise InputError("trust")
    return edited


def _edit(text: str, folder: str, level: str) -> str:
    table = parse_toml(text, USER_CONFIG)
    positions = key_lines(text)
    header = f"[projects.{inline(folder)}]"
    entry = f'trust_level = "{level}"'
    lines = text.rstrip("\n").split("\n") if text.strip() else []
    if number := positions.get(("projects", folder, "trust_level")):
        index = number - 1
        lines[index] = re.sub(_VALUE, rf'\1"{level}"' if level else "", lines[index])
        if not lines[index]:
            is_all_ours = lines[index - 1] == header and len(table["projects"][folder]) == 1
            first = index - 1 if is_all_ours else index
            del lines[first : index + 1]
    elif level and dig(table, ("projects", folder)) is not None:
        lines.insert(positions["projects", folder], entry)
    elif level:
        lines += ["", header, entry] if lines else [header, entry]
    return "\n".join(lines).rstrip("\n") + "\n"


def _apart_from_trust(text: str, folder: str) -> Table:
    blank = {"projects": {folder: {"trust_level": ""}}}
    return dict(merge(parse_toml(text, USER_CONFIG), blank))
