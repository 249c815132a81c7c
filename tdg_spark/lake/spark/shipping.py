"""Files for the executors, which then need no hub, no registry and not the driver's disk."""

import atexit
import shutil
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pyspark import SparkContext


def ship(context: SparkContext, files: Mapping[str, Path]) -> str:
    """Send files under these names. `SparkFiles.get` of the result is their folder."""
    scratch = Path(tempfile.mkdtemp(prefix="tdg-model-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    archive = scratch / f"{scratch.name}.tar"
    with tarfile.open(archive, "w", dereference=True) as tar:
        for name, path in files.items():
            tar.add(path, name)
    context.addArchive(str(archive))
    return archive.name
