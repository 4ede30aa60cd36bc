"""Put what `suggest` was given into the needs file, with the findings that the reader accepted."""

from collections.abc import Callable, Collection, Iterator, Sequence

from codex_guide.advice.audit.accepting import Acceptance, can_be_accepted, sort_out
from codex_guide.advice.audit.audit import audit
from codex_guide.advice.editing import diff_of, edited
from codex_guide.advice.needs.needs_file import NeedsFile, acceptance_lines
from codex_guide.advice.suggest.consent import recipe_stating
from codex_guide.advice.suggest.suggest import FileChange
from codex_guide.model.edit import Edit, Keys
from codex_guide.model.message import Message, message
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.verdict import Location
from codex_guide.workspace.workspace import Workspace


def new_acceptances(
    after: Workspace,
    had: NeedsFile,
    recipes: Sequence[str],
    codes: Collection[str],
    say: Callable[[Message], str],
) -> Iterator[Acceptance]:
    """Yield one for each finding that a typed recipe states, or whose code the reader accepted."""
    standing, _ = sort_out(audit(after.start()).ways, lambda _: had.acceptances)
    for way in filter(can_be_accepted, standing):
        if recipe := recipe_stating(way, recipes):
            reason = message("needs.reason.recipe", recipe=recipe)
        elif way.code in codes:
            reason = message("needs.reason.typed")
        else:
            continue
        yield Acceptance(way.code, way.subject, say(reason), Location(""))


def needs_file_change(
    path: str,
    text: str,
    recipes: Sequence[str],
    platforms: Sequence[str],
    acceptances: Sequence[Acceptance],
) -> FileChange | None:
    """Return None if the file says all this already."""
    table = parse_toml(text, path)
    lists: dict[Keys, list[str]] = {}
    for key, given in (("recipes", recipes), ("platforms", platforms)):
        had = table.get(key, [])
        if added := [each for each in dict.fromkeys(given) if each not in had]:
            lists[(key,)] = [*had, *added]
    lines = acceptance_lines(acceptances)
    if not (lists or lines):
        return None
    edit = Edit(dict(lists), added=tuple(lines))
    # One line for each acceptance keeps the output short.
    named = (f"+[[accept]] {each.code} {each.subject}" for each in acceptances)
    diff = [*(diff_of(edit, table) if lists else ()), *named]
    return FileChange(path, text, edited(text, edit), diff, edit)
