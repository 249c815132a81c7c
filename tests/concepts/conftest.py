import pytest

from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.loading import open_vocabulary


@pytest.fixture(scope="session")
def mesh():
    return open_vocabulary("mesh")


@pytest.fixture(scope="session")
def linker(mesh):
    return Linker(mesh)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache."""
    monkeypatch.setenv("TDG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
