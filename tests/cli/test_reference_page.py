"""The command-line page against the commands themselves."""

import re
from pathlib import Path

import pytest

from codex_guide.cli.main import COMMANDS, main
from codex_guide.model import limits
from codex_guide.report.wording import LANGUAGES


@pytest.fixture(params=LANGUAGES)
def page(request):
    docs = Path(__file__).parents[2] / "docs"
    return (docs / request.param / "reference/command-line.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_on_the_page(page, command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"(?m)^  (-[\w-]+)", capsys.readouterr().out)) - {"-h"}
    assert options
    assert options <= set(re.findall(r"`(-[\w-]+)", page))


def test_the_limits_are_the_real_ones(page):
    sizes = (
        limits.MAX_FILE_BYTES,
        limits.MAX_NESTING,
        limits.MAX_COMMAND_LENGTH,
        limits.MAX_MISTAKES,
    )
    for size in (*sizes, limits.MAX_PATH_LENGTH, limits.MAX_STARLARK_STEPS):
        assert f" {size:,} " in page
