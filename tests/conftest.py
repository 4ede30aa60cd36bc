from hypothesis import settings

# The same examples on every run, and no limit on time, so that a busy machine fails nothing.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


def pytest_itemcollected(item):
    if {"lab", "windows_lab"} & set(item.fixturenames):
        item.add_marker("lab")
