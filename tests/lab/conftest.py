import os

import pytest

from codex_guide.lab.releases import release_binary
from codex_guide.lab.results import LabError
from codex_guide.lab.runner import open_lab


def opened_or_skipped(platform):
    try:
        with open_lab(release_binary(system=platform)) as opened:
            yield opened
    except LabError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def lab():
    yield from opened_or_skipped("linux")


@pytest.fixture(scope="session")
def windows_lab():
    yield from opened_or_skipped("windows")
