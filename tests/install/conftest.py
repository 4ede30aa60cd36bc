import shutil
import subprocess
from pathlib import Path

import pytest

from install.environments import Environment, run

CHECKOUT = Path(__file__).parents[2]
# What a maintainer's work tree gathers.
LITTER = (
    ".cache/playground/a",
    ".codex/config.toml",
    "generator/codex_guide/__pycache__/a.pyc",
    "generator/codex_guide/playground/node/node_modules/a.js",
    "notes.txt",
    "site/index.html",
    "uv.lock",
)


@pytest.fixture(scope="session")
def repository(tmp_path_factory, require_program):
    """The work tree as it is now, committed to a new repository, with litter beside it."""
    require_program("git")
    require_program("uv")
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, encoding="utf-8").split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", cwd=folder)
    for name in LITTER:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="session")
def distributions(repository, tmp_path_factory):
    """uv builds the wheel from the sdist, so what the sdist lacks, the wheel lacks too."""
    folder = tmp_path_factory.mktemp("dist")
    run("uv", "build", "--out-dir", folder, cwd=repository)
    return {"sdist": next(folder.glob("*.tar.gz")), "wheel": next(folder.glob("*.whl"))}


@pytest.fixture(scope="session", params=["wheel", "git"])
def url(request, repository, distributions):
    is_git = request.param == "git"
    return f"git+{repository.as_uri()}" if is_git else distributions["wheel"].as_uri()


@pytest.fixture(scope="session")
def light(url, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("light"), f"codex-guide @ {url}")


@pytest.fixture
def with_site(distributions, tmp_path):
    """From the wheel alone, since a first build is slow, and `light` tries the other way in."""
    return Environment(tmp_path, f"codex-guide[site] @ {distributions['wheel'].as_uri()}")
