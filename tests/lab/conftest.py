import os

import pytest

from codex_guide.lab.releases import pinned_binary
from codex_guide.lab.results import LabError
from codex_guide.lab.runner import open_lab


@pytest.fixture(scope="session")
def lab():
    try:
        with open_lab(pinned_binary()) as opened:
            yield opened
    except LabError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
