"""Without npm the guide still builds, but is not fit to publish."""

import os
import shutil
import subprocess
import sys

import pytest

from playground.helpers import ROOT


@pytest.mark.slow
def test_without_npm_only_the_strict_build_fails(tmp_path):
    for name in ("docs", "locales"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)

    def build(*options):
        command = [sys.executable, "-m", "mkdocs", "build", *options]
        environment = os.environ | {"PATH": str(tmp_path)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )

    plain, strict = build(), build("--strict")
    assert plain.returncode == 0, plain.stderr
    assert strict.returncode != 0
    assert all("`npm` is not installed" in run.stderr for run in (plain, strict))
    assert (tmp_path / "site/assets/playground/runtime.json").read_text() == "null"
