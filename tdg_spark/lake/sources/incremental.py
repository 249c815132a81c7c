"""How far a lake has read a source table, so that a run need read only what is new.

A position is a small file, written after the notes are committed. If it is lost or damaged the
source is read whole, which costs time and loses nothing.
"""

import hashlib
import json
from typing import Any

from pyspark.sql import Column, DataFrame

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.lake.sources.locate import SourceTable, find_source
from tdg_spark.lake.sources.tables import table_notes
from tdg_spark.lake.store.storage import Storage
from tdg_spark.lake.store.tables import Lake


class IncrementalReader:
    """One source's positions in one lake. Each method of reading it has its own."""

    def __init__(
        self,
        lake: Lake,
        source: str,
        source_format: str | None,
        options: ReadOptions,
        from_start: bool = False,
    ) -> None:
        table = find_source(lake.spark, source, source_format)
        if not isinstance(table, SourceTable):
            raise TdgError(
                f"{source} is files, and only a Delta or catalogue table can be followed: "
                "leave out --change-feed and --modified-column, or give only the new files."
            )
        self.spark, self.table, self.options = lake.spark, table, options
        self._lake, self._storage, self._from_start = lake, Storage(lake.spark), from_start

    def notes(self, rows: DataFrame, problem: Column | None = None) -> DataFrame:
        """Some of the table's rows as notes."""
        return table_notes(rows, self.table.name, self.options, problem)

    def position(self, method: str) -> dict[str, Any] | None:
        """None also if `parsed/notes` was deleted, and with it the notes before the position."""
        if self._from_start or self._lake.notes.is_blank():
            return None
        found = self._storage.read_json(self._file(method))
        return found if found and found.get("notes_id") == self._lake.notes.delta_id() else None

    def commit(self, method: str, position: dict[str, Any]) -> None:
        self._storage.write_json(
            self._file(method), position | {"notes_id": self._lake.notes.delta_id()}
        )

    def _file(self, method: str) -> str:
        settings = [
            self.table.name,
            method,
            sorted(self.options.columns.items()),
            self.options.day_first,
        ]
        key = hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:32]
        return f"{self._lake.root}/_state/source-{key}.json"
