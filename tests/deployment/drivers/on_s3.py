"""One application, since each takes long to start: the lease, then the given commands."""

import json
import sys
import time

import pytest

from tdg_spark.commands.app import app
from tdg_spark.core.errors import Busy
from tdg_spark.lake.spark.session import start_spark
from tdg_spark.lake.store import lease
from tdg_spark.lake.store.locks import locked
from tdg_spark.lake.store.storage import Storage
from tdg_spark.lake.store.tables import Lake


def try_the_lease(lake):
    storage, file = Storage(lake.spark), f"{lake.root}/once"
    assert [storage.create_json(file, {"by": name}) for name in "ab"] == [True, False]
    assert storage.read_json(file) == {"by": "a"}

    with locked(lake, "parsed", 0) as first:
        with pytest.raises(Busy), locked(lake, "parsed", 0):
            pass
        first.check()
        first._ended.set()  # Its heart stops, as at a kill.
        stopped = time.monotonic()
        first._heart.join()
        with locked(lake, "parsed", 0) as heir:
            assert time.monotonic() - stopped > lease.EXPIRY_SECONDS
            heir.check()
            with pytest.raises(Busy):
                first.check()


scratch, commands = sys.argv[1:]
with pytest.MonkeyPatch.context() as patch:
    patch.setattr(lease, "BEAT_SECONDS", 0.5)
    patch.setattr(lease, "EXPIRY_SECONDS", 6)
    try_the_lease(Lake(start_spark(), scratch))
for command in json.loads(commands):
    print(f"$ {command[0]}", flush=True)
    assert not app(command, standalone_mode=False)
