"""pytest's options for ./dev test."""


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the checks marked `full`")
    parser.addoption("--database", metavar="SPEC", help="a conda-forge server, as in mysql=5.7")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]
