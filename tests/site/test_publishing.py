"""Nothing is deployed that the real Codex has not confirmed."""

from pathlib import Path

import yaml

WORKFLOWS = Path(__file__).parents[2] / ".github/workflows"


def test_deploying_waits_for_the_lab_and_a_strict_build():
    jobs = yaml.safe_load((WORKFLOWS / "publish.yml").read_bytes())["jobs"]
    awaited = [jobs[name] for name in jobs["deploy"]["needs"]]
    steps = [step for job in awaited for step in job["steps"]]
    commands = {step.get("run") for step in steps}
    assert {"codex-guide verify --check --platform linux", "mkdocs build --strict"} <= commands
    for part in [jobs["deploy"], *awaited, *steps]:
        assert not part.keys() & {"if", "continue-on-error"}
