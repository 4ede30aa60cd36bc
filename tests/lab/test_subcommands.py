"""The playground takes a word after `codex` for a prompt, unless it knows it as a subcommand."""

import re

from codex_guide.playground.engine.command_line import SUBCOMMANDS


def test_every_subcommand_in_the_help_is_known(lab):
    for words in ([], ["exec"]):
        listing = lab._jail.call([*lab.backend.codex, *words, "--help"]).partition("Commands:")[2]
        names = set(re.findall(r"(?m)^  ([a-z-]+) ", listing.partition("Arguments:")[0]))
        assert "resume" in names and names <= set(SUBCOMMANDS)
