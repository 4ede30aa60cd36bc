"""Changes to a needs file that let a looser config pass `test`, or have `suggest` write one."""

from collections import Counter
from collections.abc import Iterator, Mapping

from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.advice.needs.judge import NeedResult, judge_all
from codex_guide.advice.needs.need import Need, NeedsError
from codex_guide.advice.needs.needs_file import NeedsFile, read_needs_file
from codex_guide.model.verdict import Location
from codex_guide.workspace.workspace import Workspace


def changed_needs(
    old_text: str, new_text: str, file: str, workspaces: Mapping[str, Workspace]
) -> Iterator[Finding]:
    """Report each new acceptance, each limit that is gone, and each need that asks for more.

    An empty text stands for no file. `workspaces` has the new settings on each platform.
    """
    if old_text == new_text:
        return
    try:
        before, after = (
            read_needs_file(t, file) if t else NeedsFile() for t in (old_text, new_text)
        )
        yield from _new_acceptances(before, after)
        for platform in sorted(set(before.platforms) - set(after.platforms)):
            yield way("not-checked", step("platform-gone", Location(file), platform=platform))
        for platform, workspace in workspaces.items():
            old, new = (each.needs_on(platform, is_shared=True) for each in (before, after))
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


def _new_acceptances(before: NeedsFile, after: NeedsFile) -> Iterator[Finding]:
    had = Counter((each.code, each.subject) for each in before.acceptances)
    for code, subject, _, place in after.acceptances:
        had[code, subject] -= 1
        if had[code, subject] < 0:
            yield way("not-checked", step("accepts", place, code=code))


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
