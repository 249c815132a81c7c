"""A lock on an object store or HDFS, where nothing tells that its holder has died.

The lease is held by whoever created the highest-numbered claim, which only one can. The holder
rewrites a heartbeat, and another may claim the next number after watching it stand still. No two
machines' clocks are compared.
"""

import threading
import time
import uuid
from contextlib import suppress

from tdg_spark.core.errors import Busy, TdgError
from tdg_spark.lake.store.storage import Storage

BEAT_SECONDS, EXPIRY_SECONDS = 10.0, 120.0


class Lease:
    def __init__(self, storage: Storage, folder: str) -> None:
        self._storage, self._folder = storage, folder
        self._number: int | None = None
        self._seen: tuple[object, float] | None = None
        self._renewed, self._ended = 0.0, threading.Event()
        self._heart = threading.Thread(target=self._keep_alive, daemon=True)
        self.holder_may_be_dead = True

    def take(self) -> bool:
        last = max(self._claims(), default=0)
        if last and not self._is_over(last):
            return False
        started, token = time.monotonic(), {"token": uuid.uuid4().hex}
        claim = self._path("claim", last + 1)
        # Reading it back helps on a store that lets a second creation overwrite the first.
        won = self._storage.create_json(claim, token) and self._storage.read_json(claim) == token
        if not won or max(numbers := self._claims()) > last + 1:
            return False
        self._number, self._renewed = last + 1, started
        self._heart.start()
        for old in (number for number in numbers if number <= last):
            self._storage.delete(self._path("beat", old))
            self._storage.delete(self._path("claim", old))
        return True

    def check(self) -> None:
        silent = time.monotonic() - self._renewed > EXPIRY_SECONDS / 2
        if silent or max(self._claims(), default=0) != self._number:
            raise Busy(f"The lease {self._folder} ran out, so another may be writing: run again.")

    def close(self) -> None:
        if self._number:
            self._ended.set()
            self._heart.join()
            with suppress(TdgError):  # It will expire.
                self._storage.write_json(self._path("beat", self._number), {"free": True})

    def _is_over(self, number: int) -> bool:
        beat = self._storage.read_json(self._path("beat", number)) or {}
        if self._seen is None or self._seen[0] != (number, beat):
            self.holder_may_be_dead = self._seen is None
            self._seen = (number, beat), time.monotonic()
        return "free" in beat or time.monotonic() - self._seen[1] > EXPIRY_SECONDS

    def _keep_alive(self) -> None:
        assert self._number
        while not self._ended.wait(BEAT_SECONDS):
            started = time.monotonic()
            with suppress(TdgError):  # `check` fails if this goes on.
                self._storage.write_json(self._path("beat", self._number), {"at": started})
                self._renewed = started

    def _claims(self) -> list[int]:
        names = self._storage.names(self._folder)
        return [int(name.removeprefix("claim-")) for name in names if name.startswith("claim-")]

    def _path(self, kind: str, number: int) -> str:
        return f"{self._folder}/{kind}-{number}"
