import os
import subprocess
import sys


def run(*command, cwd, code=0, stdin="", **variables):
    """Both outputs. No variable may lead the command back to the checkout or to real settings."""
    dropped = ("PYTHON", "CODEX_", "GIT_", "VIRTUAL_ENV", "LANGUAGE", "LC_")
    env = {key: value for key, value in os.environ.items() if not key.startswith(dropped)}
    done = subprocess.run(
        command, cwd=cwd, env=env | variables, input=stdin, capture_output=True, encoding="utf-8"
    )
    output = done.stdout + done.stderr
    assert done.returncode == code, output
    assert "Traceback" not in output, output
    return output


class Environment:
    """A fresh virtual environment with some requirements, and a home folder beside it."""

    def __init__(self, folder, *requirements):
        self.bin, self.home = folder / "venv/bin", folder / "home"
        self.home.mkdir()
        run("uv", "venv", "--python", sys.executable, "venv", cwd=folder)
        run("uv", "pip", "install", "--python", self.bin / "python", *requirements, cwd=folder)

    def guide(self, *words, cwd=None, **options):
        command = (self.bin / "codex-guide", *words)
        return run(*command, cwd=cwd or self.home, HOME=str(self.home), **options)

    def packages(self):
        python = self.bin / "python"
        listing = run("uv", "pip", "list", "-q", "--format=freeze", "-p", python, cwd=self.home)
        return {line.partition("==")[0] for line in listing.splitlines()}
