"""The workflows' own shell steps, on a small guide with a local remote.

GitHub, the next release of Codex and `.ci/full` are stand-ins. So is the lab, which answers as the
model does, except where a test makes the next release differ.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
import yaml

from codex_guide.claims.evidence import read_evidence
from codex_guide.model import CODEX_RELEASE
from english import english

PROJECT = Path(__file__).parents[2]
OLD, NEXT = "0.99.0", "99.0.0"
LAST_WEEK = date(2026, 12, 1)
CELLS = {"files/1/1": "deny", "files/1/2": "allow", "files/2/1": "deny", "files/2/2": "deny"}
PIN = "generator/codex_guide/model/release/releases.toml"

# Each text is added to the end of that module, in the scratch repository.
STAND_INS = {
    "codex_guide/lab/releases.py": f"""
published_releases = lambda: ["{OLD}", "{CODEX_RELEASE}", os.environ["NEWEST"]]
release_binary = lambda release, system="linux": Path(release, system)
""",
    "codex_guide/lab/windows/jail.py": "require_wine = lambda: None",
    "codex_guide/lab/runner.py": """
class StandIn(Lab):
    def differs(self):
        return os.environ["DIFFERS"] and self.release == os.environ["NEWEST"]

    def features(self):
        return ["brand_new"] if self.differs() else []

    def run(self, scenario):
        from codex_guide.model.evaluate import evaluate
        if self.differs() and scenario.action.path == ".git/config":
            return Observation("allow")
        return Observation(evaluate(scenario).outcome)

@contextmanager
def open_lab(binary, jobs=None, journal=None):
    from types import SimpleNamespace
    jail = SimpleNamespace(call=lambda _: binary.parent.name)
    with ThreadPoolExecutor(1) as pool:
        yield StandIn(jail, pool, LINUX if binary.name == "linux" else WINDOWS)
""",
    "maintainer_tools/differential/inventory.py": (
        "names_in = unlisted_keys = misjudged_values = lambda *_: []"
    ),
    "maintainer_tools/differential/probes.py": "keys_that_matter = lambda *_: []",
}
FULL = """#!/bin/sh
if [ -n "$FULL_FAILS_ON" ] && grep -q "pinned = .$FULL_FAILS_ON" {pin}; then
  echo "a test failed"; exit 1
fi
exec mkdocs build --strict --quiet
"""
GH = """#!{python}
import json, os, pathlib, sys
file = pathlib.Path(os.environ["GH_STATE"])
state = json.loads(file.read_text())
words = sys.argv[1:]
assert os.environ["GH_TOKEN"]
option = lambda name: words[words.index(name) + 1]
body = lambda: pathlib.Path(option("--body-file")).read_text()
match words[:2]:
    case ["auth", "setup-git"] | ["label", "create"]:
        pass
    case ["workflow", "run"]:
        state["started"].append(words[2])
    case ["issue", "list"]:
        for number, issue in enumerate(state["issues"]):
            if (issue["state"], issue["label"]) == (option("--state"), option("--label")):
                print(number)
    case ["issue", "create"]:
        state["issues"].append(dict(state="open", label=option("--label"), body=body()))
    case ["issue", "edit"]:
        state["issues"][int(words[2])]["body"] = body()
    case ["issue", "close"]:
        state["issues"][int(words[2])]["state"] = "closed"
    case _:
        sys.exit("unknown command")
file.write_text(json.dumps(state))
"""


def jobs_of(workflow):
    return yaml.safe_load((PROJECT / ".github/workflows" / workflow).read_text("utf-8"))["jobs"]


def git(folder, *words):
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.org")
    command = ["git", *identity, *map(str, words)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)


class GitHub:
    """A remote, its issues, and a runner that starts each job in a fresh clone."""

    def __init__(self, folder):
        self.folder, self.remote, self.clone = folder, folder / "remote.git", folder / "clone"
        (folder / "gh.json").write_text('{"issues": [], "started": []}')
        write_program(folder / "bin/gh", GH.format(python=sys.executable))
        write_program(folder / "bin/pip", "#!/bin/sh\n")

    def state(self, key):
        return json.loads((self.folder / "gh.json").read_text())[key]

    def published(self, name):
        return git(self.remote, "show", f"main:{name}")

    def dates(self, release):
        name = f"{release}-linux.jsonl"
        (self.folder / name).write_text(self.published(f"docs/evidence/{name}"), encoding="utf-8")
        return [record.date for record in read_evidence(self.folder, release).values()]

    def run(self, workflow, job, **variables):
        """Return the job's status. Only its `run` steps are run."""
        temp = self.folder / "temp"
        for folder in (self.clone, temp):
            shutil.rmtree(folder, ignore_errors=True)
        temp.mkdir()
        git(self.folder, "clone", "--depth=1", self.remote.as_uri(), self.clone)
        path = [str(self.folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
        env = os.environ | {
            "PATH": os.pathsep.join(path),
            "PYTHONPATH": str(self.clone / "generator"),
            "XDG_CACHE_HOME": str(temp),
            "RUNNER_TEMP": str(temp),
            "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
            "GITHUB_REF_NAME": "main",
            "GH_STATE": str(self.folder / "gh.json"),
            **{"NEWEST": NEXT, "DIFFERS": "", "FULL_FAILS_ON": "", **variables},
        }
        status = "success"
        for step in jobs_of(workflow)[job]["steps"]:
            if "run" in step and (status == "success" or step.get("if") == "always()"):
                own = {
                    name: re.sub(r"\$\{\{.*?}}", "x", text.replace("${{ job.status }}", status))
                    for name, text in step.get("env", {}).items()
                }
                done = subprocess.run(["bash", "-ec", step["run"]], cwd=self.clone, env=env | own)
                status = "failure" if done.returncode else status
        return status


@pytest.fixture
def github(guide, tmp_path, require_program):
    require_program("bash")
    for name, outcome in CELLS.items():
        guide.observe(name, outcome, day=LAST_WEEK)
    guide.observe("files/1/1", "deny", release=OLD, day=LAST_WEEK)
    for name in (".github", "generator"):
        ignored = shutil.ignore_patterns("__pycache__", "compiled")
        shutil.copytree(PROJECT / name, guide.root / name, ignore=ignored)
    for name, text in STAND_INS.items():
        guide.write(f"generator/{name}", guide.read(f"generator/{name}") + text)
    guide.write("generator/maintainer_tools/recipes.py", "")
    write_program(guide.root / ".ci/full", FULL.format(pin=PIN))
    github = GitHub(tmp_path)
    git(guide.root, "init", "--initial-branch=main")
    git(guide.root, "add", "--all")
    git(guide.root, "commit", "--message=Start")
    git(tmp_path, "clone", "--bare", guide.root, github.remote)
    return github


def is_fresh(days):
    """Return whether every cell was run just now, which may have been before midnight."""
    return len(days) == len(CELLS) and (datetime.now(UTC).date() - min(days)).days <= 1


def test_a_release_that_agrees_is_pinned_and_published_and_closes_the_issue(github):
    last_week = {"state": "open", "label": "weekly-run", "body": ""}
    (github.folder / "gh.json").write_text(json.dumps({"issues": [last_week], "started": []}))
    assert github.run("weekly.yml", "verify") == "success"
    assert f'pinned = "{NEXT}"' in github.published(PIN)
    assert is_fresh(github.dates(NEXT))
    assert len(github.dates(OLD)) == len(CELLS)
    assert github.state("started") == ["publish.yml"]
    assert [issue["state"] for issue in github.state("issues")] == ["closed"]


def test_a_release_that_differs_freezes_no_date_and_gets_one_issue(github):
    assert github.run("weekly.yml", "verify", DIFFERS="1") == "success"
    assert f'pinned = "{CODEX_RELEASE}"' in github.published(PIN)
    assert is_fresh(github.dates(CODEX_RELEASE))
    assert github.state("started") == ["publish.yml"]
    (issue,) = github.state("issues")
    assert "| files/2/2 |" in issue["body"] and "features.brand_new" in issue["body"]
    assert "files/1/" not in issue["body"]
    page = (github.clone / "site/en/index.html").read_text("utf-8")
    assert english("site.newer", release=NEXT, count=2, total=4) in page

    assert github.run("weekly.yml", "verify", DIFFERS="1", NEWEST="99.1.0") == "success"
    (issue,) = github.state("issues")
    assert issue["state"] == "open" and "Codex 99.1.0" in issue["body"]
    files = github.published("docs/evidence")
    assert "99.1.0-linux" in files and NEXT not in files


def test_checks_that_fail_only_with_the_new_pin_leave_the_old_one_published(github):
    assert github.run("weekly.yml", "verify", FULL_FAILS_ON=NEXT) == "success"
    assert f'pinned = "{CODEX_RELEASE}"' in github.published(PIN)
    assert is_fresh(github.dates(CODEX_RELEASE)) and is_fresh(github.dates(NEXT))
    (issue,) = github.state("issues")
    assert "a test failed" in issue["body"]


def test_checks_that_fail_publish_nothing_and_say_so(github):
    failing = {"FULL_FAILS_ON": CODEX_RELEASE, "NEWEST": CODEX_RELEASE}
    assert github.run("weekly.yml", "verify", **failing) == "failure"
    assert set(github.dates(CODEX_RELEASE)) == {LAST_WEEK} and github.state("started") == []
    (issue,) = github.state("issues")
    assert "Nothing was published" in issue["body"] and "a test failed" in issue["body"]
    assert github.run("publish.yml", "verify", **failing) == "failure"


def test_deploying_waits_for_the_full_check():
    jobs = jobs_of("publish.yml")
    deploying = [name for name, job in jobs.items() if "deploy-pages" in str(job["steps"])]
    assert deploying == ["deploy"] and {"verify", "build"} <= set(jobs["deploy"]["needs"])
    assert {"run": ".ci/full"} in jobs["verify"]["steps"]
    for job in jobs.values():
        assert not {"if", "continue-on-error"} & job.keys()


def test_hundreds_of_differences_leave_room_in_the_issue_for_the_keys(tmp_path, require_program):
    require_program("bash")
    github = GitHub(tmp_path)
    rows = "".join(f"| files/{number}/1 | {'x' * 300} |\n" for number in range(900))
    problems = f"### Differences\n\n{rows}\n## The key sweep\n\n```text\nfeatures.brand_new\n```\n"
    (tmp_path / "problems.md").write_text(problems)
    env = {"RUNNER_TEMP": str(tmp_path), "GH_STATE": str(tmp_path / "gh.json"), "GH_TOKEN": "x"}
    env |= {"JOB_STATUS": "success", "RUN_URL": "x", "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    subprocess.run([PROJECT / ".github/issue.sh"], env=env, check=True)
    (issue,) = github.state("issues")
    assert len(issue["body"]) < 65_536 and "features.brand_new" in issue["body"]
