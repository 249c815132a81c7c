import pytest


@pytest.fixture(scope="module")
def first_lake(tmp_path_factory):
    """Where a file builds a lake once, for each of its tests to copy."""
    return tmp_path_factory.mktemp("first") / "lake"
