"""Try a repository's config where Codex may also start: in a subfolder, or in a worktree."""

from collections.abc import Sequence

from codex_guide.advice.actions import verdicts_on
from codex_guide.advice.needs.judge import NeedResult, judge_all
from codex_guide.advice.needs.need import Need
from codex_guide.model.host.paths import child
from codex_guide.model.scenario import Action
from codex_guide.workspace.examples import UNNAMED
from codex_guide.workspace.workspace import Startup, Workspace


def lost_in_a_subfolder(results: Sequence[NeedResult], workspace: Workspace) -> list[Need]:
    """Return the needs that are met at the top of the project, and not below it."""
    met = [
        each.need for each in results if each.status == "met" and not each.need.scenario.setup.cwd
    ]
    moved = (need._replace(scenario=need.scenario.with_setup(cwd=UNNAMED)) for need in met)
    below = judge_all(moved, workspace)
    return [need for need, result in zip(met, below, strict=True) if result.status == "unmet"]


def stops_in_a_worktree(startup: Startup) -> bool:
    """Return whether no command starts in a linked worktree, where `.git` is a file."""
    machine = startup.machine
    git_folder = child(machine.project, ".git")
    if machine.disk.kind(git_folder) != "folder":
        return False
    worktree, own = f"{machine.project}-{UNNAMED}", f"{git_folder}/worktrees/{UNNAMED}"
    texts = {
        f"{worktree}/.git": f"gitdir: {machine.show(own)}\n",
        f"{worktree}/.codex/config.toml": machine.read(f"{machine.project}/.codex/config.toml"),
        f"{own}/commondir": "../..\n",
        f"{own}/gitdir": f"{machine.show(worktree)}/.git\n",
        f"{own}/HEAD": "ref: refs/heads/other\n",
    }
    there = startup.workspace.with_files(texts)
    there = there._replace(machine=there.machine._replace(cwd=worktree, project=worktree))
    [(_, verdict)] = verdicts_on([Action("run", command="ls")], there.start())
    return verdict.outcome in ("deny", "invalid")
