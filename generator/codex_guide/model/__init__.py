"""The policy model: scenario in, verdict out. No disk, clock, network or translated text.

Comments cite Codex's source by its path under `codex-rs/` in github.com/openai/codex, as of
0.148.0. Where the pinned release does otherwise, the model follows the lab's recordings.
"""

import re
from typing import Any

import tomli


def read_data(name: str) -> dict[str, Any]:
    """Return a TOML file, by its path in the package.

    The loader reads it, as it may be in a zip.
    """
    package = __path__[0].removesuffix("model")
    data = __spec__.loader.get_data(package + name)  # type: ignore[union-attr]
    return tomli.loads(data.decode())


RELEASES = read_data("model/release/releases.toml")
CODEX_RELEASE: str = RELEASES["pinned"]
RELEASE_NUMBER = r"\d+\.\d+\.\d+(?:-[a-z]+[.\d]*)?"


def release_order(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]
