"""Record a project's trust in the user's config, as Codex does when it asks about a new folder."""

from codex_guide.advice.editing import edited
from codex_guide.model.config.trust import repository_root
from codex_guide.model.edit import Edit
from codex_guide.playground.engine.scenarios import start_form
from codex_guide.playground.engine.sheet import InputError, SetupForm
from codex_guide.workspace.sources import USER_CONFIG
from codex_guide.workspace.workspace import Startup


def trust_of(startup: Startup) -> str:
    """Return the project's trust level, or "" if it has none or Codex does not start."""
    return str(startup.policy.stack.trust.value or "") if startup.policy else ""


def with_trust(form: SetupForm, level: str) -> str:
    """Return the user's config with `trusted`, `untrusted` or, for the empty level, no entry."""
    machine = start_form(form).started_on
    entry = ("projects", machine.show(repository_root(machine) or machine.cwd))
    edit = Edit({(*entry, "trust_level"): level} if level else {entry: None})
    text = edited(form.files.get(USER_CONFIG, ""), edit)
    if text is None:
        raise InputError("trust")
    # An entry in another file may still decide the level. The reader must edit that one.
    if trust_of(start_form(form._replace(files={**form.files, USER_CONFIG: text}))) != level:
        raise InputError("trust")
    return text
