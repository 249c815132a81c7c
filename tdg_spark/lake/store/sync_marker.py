"""A record that a run left the parsed tables in sync, so that the next need not compare them.

It names each table's last commit. Any later commit, by a run that crashed or by anyone else,
outdates it. So does a release with other columns, or other rules for episodes. Deleting the file
costs one comparison.
"""

import hashlib
from typing import Any

from tdg_spark.lake.store.storage import Storage
from tdg_spark.lake.store.tables import FORMAT_VERSION, Lake
from tdg_spark.timeline.episodes.merging import MERGE_VERSION


class SyncMarker:
    def __init__(self, lake: Lake) -> None:
        self._tables, self._storage = lake.parsed_tables(), Storage(lake.spark)
        self._path = f"{lake.root}/_state/in_line.json"
        self._found = self._storage.read_json(self._path)

    def is_current(self) -> bool:
        return self._found is not None and self._found == self._now()

    def update(self) -> None:
        if (now := self._now()) != self._found:
            self._storage.write_json(self._path, now)

    def _now(self) -> dict[str, Any]:
        columns = "".join(table.schema.json() for table in self._tables)
        return {
            "format": FORMAT_VERSION,
            "merge": MERGE_VERSION,
            "columns": hashlib.sha256(columns.encode()).hexdigest(),
            "commits": [list(self._storage.last_commit(it.path) or ()) for it in self._tables],
        }
