"""Changes to a needs file that let a looser config pass `test`, or have `suggest` write one."""

from collections.abc import Iterator, Mapping

from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.advice.needs.judge import NeedResult, judge_all
from codex_guide.advice.needs.need import Need, NeedsError, parse_needs
from codex_guide.model.verdict import Location
from codex_guide.workspace.workspace import Workspace


def changed_needs(
    old_text: str, new_text: str, file: str, workspaces: Mapping[str, Workspace]
) -> Iterator[Finding]:
    """Report each limit that is gone, and each new need that asks for more than is allowed.

    An empty text stands for no file. `workspaces` has the new settings on each platform.
    """
    if old_text == new_text:
        return
    try:
        for platform, workspace in workspaces.items():
            old, new = (parse_needs(t, file, platform) if t else [] for t in (old_text, new_text))
            for need in filter(_is_a_limit, old):
                if not any(_is_as_strict(other, need) for other in new):
                    gone = step("need-gone", Location(file), line=need.location.line)
                    yield way("not-checked", gone)
            had = {repr(_demand(need)) for need in old}
            added = [need for need in new if repr(_demand(need)) not in had]
            machine = workspace.machine._replace(project=workspace.machine.cwd)
            for result in judge_all(added, workspace._replace(machine=machine)):
                if _asks_for_more(result):
                    yield way("not-checked", step("need-opens", result.need.location))
    except NeedsError as error:
        yield way("not-checked", error.cause._replace(location=error.location))


def _demand(need: Need) -> object:
    return need.scenario, need.expect, need.sandboxed, need.works, need.is_for_a_person


def _is_a_limit(need: Need) -> bool:
    return need.expect != "allow" or need.sandboxed is True or need.works is False


def _is_as_strict(new: Need, old: Need) -> bool:
    if new.scenario != old.scenario:
        return False
    if new.expect != old.expect:
        return new.expect == "deny" or (new.is_for_a_person and old.works is not False)
    keeps_sandbox = new.sandboxed is True or old.sandboxed is not True
    keeps_failing = new.works is False or old.works is not False
    return keeps_sandbox and keeps_failing and new.is_for_a_person >= old.is_for_a_person


def _asks_for_more(result: NeedResult) -> bool:
    """Return whether only looser settings could meet the need."""
    # A need that macOS or Windows leaves unknown is judged on Linux, unless it names a platform.
    need = result.need
    if need.expect == "ask":
        return result.verdict.outcome == "deny"
    is_judged_on_linux = result.startup.machine.platform != "linux" and not (
        need.row.keys() & {"platform", "macos", "windows"}
    )
    is_open = result.status == "met" or (result.status == "unknown" and is_judged_on_linux)
    return need.expect == "allow" and not is_open
