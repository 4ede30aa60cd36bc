"""Make the project an ordinary repository: committed, pushed, and with one file changed since."""

import subprocess
from functools import partial
from pathlib import Path

from .job import LAB, MOMENT, REMOTE, Job

UPSTREAM = """[remote "origin"]
\tfetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]
\tremote = origin
\tmerge = refs/heads/main
"""


def commit_and_push(job: Job) -> None:
    project = Path(job["repository"])
    git = partial(_git, project)
    config = project / ".git/config"
    own = job["files"].get(str(config), "")
    usual = Path(LAB, "repository/.git/config").read_text() + UPSTREAM
    config.write_text(usual)

    git("add", "--all")
    # The change is made in the commit, so that the files stay as the scenario gives them.
    names = git("ls-files", "-z").split("\0")
    changed = next((name for name in names if _is_plain_file(project, name)), "README.md")
    earlier = job["files"].get(f"{project}/{changed}", "") + "\n"
    blob = git("hash-object", "-w", "--stdin", given=earlier).strip()
    git("update-index", "--add", "--cacheinfo", "100644", blob, changed)
    git("commit", "--message=Add the files")
    git("clone", "--bare", "--template=", ".", REMOTE)
    git("update-ref", "refs/remotes/origin/main", "HEAD")

    for path, text in job["files"].items():
        if path.endswith("/.git") and text.startswith(f"gitdir: {project}/.git/worktrees/"):
            _link_worktree(Path(path).parent, Path(text.removeprefix("gitdir: ").strip()))
    origin = "" if '[remote "origin"]' in own else f'[remote "origin"]\n\turl = {job["origin"]}\n'
    config.write_text(usual + origin + own)


def _is_plain_file(project: Path, name: str) -> bool:
    file = project / name
    return not name.startswith(".") and file.is_file() and not file.is_symlink()


def _link_worktree(folder: Path, records: Path) -> None:
    """Make what `git worktree add` leaves, on a branch named after the records' folder."""
    records.mkdir(parents=True, exist_ok=True)
    (records / "HEAD").write_text("ref: refs/heads/main\n")
    (records / "commondir").write_text("../..\n")
    (records / "gitdir").write_text(f"{folder}/.git\n")
    _git(folder, "branch", records.name)
    (records / "HEAD").write_text(f"ref: refs/heads/{records.name}\n")
    _git(folder, "reset")
    _git(folder, "checkout-index", "-z", "--stdin", given=_git(folder, "ls-files", "-dz"))


def _git(folder: Path, *words: str, given: str = "") -> str:
    """Run Git without the scenario's settings, and at one moment, so commits keep their names."""
    env = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_AUTHOR_DATE": MOMENT, "GIT_COMMITTER_DATE": MOMENT}
    git = subprocess.run(
        ["git", *words], cwd=folder, env=env, input=given, capture_output=True, text=True
    )
    if git.returncode != 0:
        raise ValueError(f"`git {words[0]}` failed: {git.stderr.strip()}")
    return git.stdout
