"""The ranges in pyproject.toml, and the pins that CI installs."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from install.environments import Environment

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
LIGHT = [Requirement(text) for text in PROJECT["project"]["dependencies"]]


def test_ci_pins_each_dependency_within_its_range():
    constraints = (CHECKOUT / ".ci/constraints.txt").read_text("utf-8")
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", constraints))
    extras = PROJECT["project"]["optional-dependencies"]
    others = [*extras["site"], *extras["lab"], *PROJECT["dependency-groups"]["dev"]]
    others += PROJECT["build-system"]["requires"]
    for needed in [*LIGHT, *map(Requirement, others)]:
        if needed.name != "codex-guide":
            pin = pins.get(canonicalize_name(needed.name))
            assert pin and pin in needed.specifier, f"{needed}: run .ci/refresh-constraints"


@pytest.mark.install
def test_the_light_install_works_with_the_oldest_versions(distributions, tmp_path, monkeypatch):
    monkeypatch.delenv("UV_CONSTRAINT", raising=False)
    oldest = [
        f"{needed.name}=={bound.version}"
        for needed in LIGHT
        for bound in needed.specifier
        if bound.operator == ">="
    ]
    assert len(oldest) == len(LIGHT)
    light = Environment(tmp_path, distributions["wheel"], *oldest)
    assert "網路" in light.guide("explain", "--lang", "zh-TW")
    # The line break and the last comma are TOML 1.1.
    config = 'sandbox_mode = "workspace-write"\nsandbox_workspace_write = {\nwritable_roots = [],}'
    scenario = {"files": {"~/.codex/config.toml": config}, "action": {"op": "write", "path": "a"}}
    assert json.loads(light.guide("eval", "-", stdin=json.dumps(scenario)))["outcome"] == "allow"
