"""What the command says when it cannot start, or is stopped."""

import sys

from codex_guide.cli import verify
from codex_guide.cli.main import COMMANDS

CLAIMS = """
[setups.plain]
[tables.reading]
rows = [{ setup = "plain", action = { op = "read", path = "a" }, expect = "allow" }]
"""


def test_no_arguments_list_the_commands(home):
    code, output = home.run()
    assert code == 2
    assert all(name in output for name in COMMANDS)


def test_a_missing_lab_names_both_ways_to_install_it(home, monkeypatch):
    home.write("app/docs/claims/a.toml", CLAIMS)
    monkeypatch.setitem(sys.modules, "pyte", None)
    code, output = home.run("verify")
    assert code == 2
    assert "pip install -e '.[lab]'" in output and "uv run --extra lab" in output


def test_an_interrupted_verification_says_how_to_resume(home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    home.write("app/docs/claims/a.toml", CLAIMS)
    monkeypatch.setattr(verify, "release_binary", interrupt)
    interrupted = (130, "Interrupted. Run the same command again to resume.\n")
    assert home.run("verify") == interrupted
    assert home.run("verify", "--check") == interrupted
