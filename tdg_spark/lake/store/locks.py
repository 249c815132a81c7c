"""One writer at a time for each half of a lake.

A folder is locked by the operating system, which frees it when its holder dies. Any other
storage has a lease.
"""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from tdg_spark.core.errors import Busy, TdgError
from tdg_spark.lake.store.lease import Lease
from tdg_spark.lake.store.storage import Storage
from tdg_spark.lake.store.tables import Lake, is_uri

_SECONDS_BETWEEN_TRIES = 1


class Lock(Protocol):
    def check(self) -> None:
        """Raise if the lock was lost. Call it before a commit."""


@contextmanager
def locked(lake: Lake, half: Literal["parsed", "corpus"], wait_minutes: float) -> Iterator[Lock]:
    place = f"{lake.root}/_state/{half}"
    lock: Lease | _FileLock
    if is_uri(place) and not place.startswith("file:"):
        lock = Lease(Storage(lake.spark), f"{place}.lease")
    else:
        _check_writable(Path(lake.root.removeprefix("file:"), half))
        lock = _FileLock(Path(f"{place.removeprefix('file:')}.lock"))
    with closing(lock):
        deadline, waiting = time.monotonic() + 60 * wait_minutes, False
        while not lock.take():
            if time.monotonic() >= deadline and not lock.holder_may_be_dead:
                raise Busy(f"Another run is writing {lake.root}: try later, or use --wait-minutes.")
            if not waiting:
                print(f"Waiting for another run that is writing {lake.root}", file=sys.stderr)
            waiting = True
            time.sleep(_SECONDS_BETWEEN_TRIES)
        yield lock


@contextmanager
def locked_for_all_tables(lake: Lake, wait_minutes: float) -> Iterator[Lock]:
    with (
        locked(lake, "parsed", wait_minutes) as parsed,
        locked(lake, "corpus", wait_minutes) as corpus,
    ):
        yield _Both(parsed, corpus)


def _check_writable(half: Path) -> None:
    """Name a read-only table before any work is done. A commit adds files to both its folders."""
    if not os.access(half, os.R_OK):
        return
    for table in sorted(filter(Path.is_dir, half.iterdir())):
        for folder in (table, table / "_delta_log"):
            if folder.exists() and not os.access(folder, os.W_OK | os.X_OK):
                raise TdgError(f"{folder} is read-only: let this user write to it, and run again.")


class _Both(NamedTuple):
    parsed: Lock
    corpus: Lock

    def check(self) -> None:
        self.parsed.check()
        self.corpus.check()


class _FileLock:
    holder_may_be_dead = False

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a")
        except OSError as error:
            raise TdgError(f"Cannot make a lake in {path.parents[1]}: {error.strerror}.") from None

    def take(self) -> bool:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            raise TdgError(
                f"Cannot lock {self._path} ({error.strerror}): keep the lake on a disk that has "
                "file locks, or name it by its store's URI."
            ) from None
        return True

    def check(self) -> None:
        if not self._path.exists():
            raise Busy(f"{self._path} was deleted, so another run may be writing: run again.")

    def close(self) -> None:
        self._file.close()
