"""Programs that Codex starts outside the sandbox, and the trust that lets a project name them."""

import re
from collections.abc import Iterator

from codex_guide.advice.audit.access import AgentAccess
from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.finding import Finding
from codex_guide.model.disclosure import shown_name
from codex_guide.model.host.paths import A_HOME, is_within
from codex_guide.model.message import Message
from codex_guide.model.policy.hook_sources import require_hook_files
from codex_guide.model.policy.started import StartedProgram, enabled_servers, started_programs
from codex_guide.model.programs.abilities import files_run_by


def started_ways(agent: AgentAccess) -> Iterator[Finding]:
    for program in started_programs(agent.policy):
        name = f"starts.{program.kind}" + (".reviewed" if program.needs_review else "")
        shown = shown_name(program.name)
        starts = step(name, program.location, name=shown)
        if program.layer == "project":
            yield way("project-program", step("project-file"), starts, subject=shown)
        elif editing := _editing(agent, program):
            yield way("editable-program", editing, starts, subject=shown)
    config = agent.policy.stack.config
    for name, server in enabled_servers(agent.policy).items():
        setters = [each for each in config.setters("mcp_servers", name) if each.kind == "project"]
        if "url" in server and setters:
            place = setters[0].locate("mcp_servers", name)
            remote = step("remote-server", place, name=shown_name(name))
            yield way("not-checked", step("project-file"), remote, subject=shown_name(name))
    require_hook_files(agent.policy)


def _editing(agent: AgentAccess, program: StartedProgram) -> Message | None:
    """Return the step that says that the agent can edit a file which the program runs, if any."""
    # The step does not show the path: it is one of the program's words, which may hold a token.
    for name in files_run_by(program.words):
        expanded = re.sub(r"^(\$HOME|\$\{HOME\})", "~", name)
        # Any other `$` usually leads into the project, as `$(git rev-parse --show-toplevel)` does.
        path = program.folder if "$" in expanded else agent.machine.path(expanded, program.folder)
        if opening := agent.writing(path):
            return step("can-edit-program", opening.location)
    return None


def trusted_home(agent: AgentAccess) -> Iterator[Finding]:
    """Report trust in a whole home folder, even another machine's, as dotfiles may name."""
    machine, config = agent.machine, agent.policy.stack.config
    for key in config.get("projects", default=()):
        level, place = config.setting("projects", key, "trust_level")
        if level == "trusted" and machine.spelling.is_absolute(key):
            path = machine.spelling.parse(key)
            if is_within(machine.home, path) or re.fullmatch(A_HOME, path):
                trusts = step("trusts", place, path=key)
                yield way("trusted-home", trusts, step("starts-at-home"), subject=key)
