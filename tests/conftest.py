import os
import shutil

import pytest
from hypothesis import settings

# The same examples on every run, and no limit on time, so that a busy machine fails nothing.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def require_program():
    """Return a function that skips the test if a program is missing. In CI it fails the test."""

    def require(name):
        if not shutil.which(name):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return require


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked slow")


def pytest_itemcollected(item):
    if {"lab", "windows_lab"} & set(item.fixturenames):
        item.add_marker("lab")
    needs_more_than_python = item.get_closest_marker("lab") or item.get_closest_marker("install")
    needs_a_program = "require_program" in item.fixturenames or item.path.parent.name == "browser"
    if needs_more_than_python or needs_a_program or item.get_closest_marker("long"):
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    """A bare `pytest` runs the quick tests. A path or a marker runs whatever it names."""
    is_bare = config.args_source is config.ArgsSource.TESTPATHS and not config.option.markexpr
    if is_bare and not config.getoption("all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
