"""Each test here runs once for every release in RELEASES, whose folders pin.py wrote."""

import json
import tarfile
from pathlib import Path

import pytest

RELEASES = [Path(__file__).with_name(commit) for commit in ["79c83f5"]]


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
