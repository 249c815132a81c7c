"""Each test here runs once for every release that pin.py has written a folder for."""

import json
import tarfile
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))


class Release:
    def __init__(self, folder):
        self._folder = folder

    def read(self, name):
        return json.loads((self._folder / f"{name}.json").read_text())

    def unpack(self, name, target):
        with tarfile.open(self._folder / f"{name}.tar.xz") as tar:
            tar.extractall(target, filter="data")
        return target / name


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)


@pytest.fixture(scope="session")
def models(release, tmp_path_factory):
    return release.unpack("models", tmp_path_factory.mktemp("release"))
