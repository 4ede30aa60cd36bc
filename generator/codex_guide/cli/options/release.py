"""The `--release` option of the commands that answer from the model."""

import argparse
import re

from codex_guide.model import CODEX_RELEASE, RELEASE_NUMBER


def add_release_argument(parser: argparse.ArgumentParser) -> None:
    about = f"your Codex's version; default: {CODEX_RELEASE}"
    parser.add_argument(
        "--release", type=_number, default=CODEX_RELEASE, metavar="X.Y.Z", help=about
    )


def _number(text: str) -> str:
    """Return the release number, given alone or as `codex --version` prints it."""
    if found := re.fullmatch(rf"(?:codex-cli |v)?({RELEASE_NUMBER})", text.strip()):
        return found[1]
    raise argparse.ArgumentTypeError(
        f"give a number such as {CODEX_RELEASE}; see `codex --version`"
    )
