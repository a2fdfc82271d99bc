"""pytest's options for ./dev test."""


def pytest_addoption(parser):
    parser.addoption("--database", metavar="SPEC", help="a conda-forge server, as in mysql=5.7")
