"""Fill the repository's address and commit into the commands that readers copy."""

import subprocess
from pathlib import Path

from codex_guide.report.wording import LANGUAGES

ADDRESS = "REPOSITORY-URL"
REVISION = "COMMIT-OR-TAG"


def with_repository(path: str, text: str, repo_url: str | None, checkout: Path) -> str:
    """Return a page of the guide with both placeholders filled, as far as they are known."""
    if not repo_url or ADDRESS not in text or path.partition("/")[0] not in LANGUAGES:
        return text
    return text.replace(ADDRESS, repo_url.rstrip("/")).replace(REVISION, _commit(checkout))


def _commit(checkout: Path) -> str:
    # A folder without `.git` may lie inside a repository that is not the guide's.
    command = ["git", "--git-dir", str(checkout / ".git"), "rev-parse", "--verify", "HEAD"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return REVISION
