"""Note files, listed on the driver and streamed on the executors.

Spark's own file readers skip empty files and names that start with `_`, rewrite line ends inside
CSV cells, and refuse the timestamps that pandas writes to Parquet. So files are opened with Arrow,
and read by the readers in `formats/`.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema

from tdg_spark.core.errors import TdgError
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.parquet_notes import read_parquet
from tdg_spark.formats.notes.raw_notes import RawNote, ReadOptions
from tdg_spark.lake.spark.batching import Row, in_batches
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.listing import DAMAGED, Listing

_CHARS_PER_BATCH, _ROW_CHARS = 4_000_000, 2_000
_TASKS_PER_CORE = 4
_FILES_TRIED = 20


def read_files(
    spark: SparkSession, listing: Listing, file_format: str, options: ReadOptions
) -> DataFrame:
    """The notes as RAW_NOTE rows.

    The first table file that holds a row is tried here, so that wrong flags stop the run. Any other
    file that cannot be read becomes a reject.
    """
    reader = _Reader(listing.without_names(), file_format, options)
    if file_format != "text":
        has_rows = any(map(reader.has_rows, listing.names[:_FILES_TRIED]))
        if not has_rows and len(listing.names) <= _FILES_TRIED:
            print("The source is empty, or has only a header: check its export.", file=sys.stderr)
    tasks = min(len(listing.names), _TASKS_PER_CORE * spark.sparkContext.defaultParallelism)
    names = spark.createDataFrame(pa.table({"name": listing.names})).repartition(tasks)
    return names.mapInArrow(reader.batches, schemas.RAW_NOTE)


@dataclass(frozen=True)
class _Reader:
    files: Listing
    file_format: str
    options: ReadOptions

    def notes(self, name: str) -> Iterator[RawNote]:
        if self.file_format != "parquet":
            yield from read_file(name, self.file_format, self.files.chunks(name), self.options)
            return
        try:
            with self.files.filesystem.open_input_file(f"{self.files.folder}/{name}") as file:
                yield from read_parquet(name, file, self.options.columns)
        except OSError:
            raise TdgError(DAMAGED) from None

    def has_rows(self, name: str) -> bool:
        try:
            return next(self.notes(name), None) is not None
        except TdgError as error:
            raise TdgError(f"{self.files.folder}/{name}: {error}") from None

    def batches(self, names: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        schema = to_arrow_schema(schemas.RAW_NOTE)
        rows = (row for batch in names for name in batch[0].to_pylist() for row in self._rows(name))
        return in_batches(rows, schema, _weight, _CHARS_PER_BATCH)

    @with_redacted_errors
    def _rows(self, name: str) -> Iterator[Row]:
        try:
            for note in self.notes(name):
                yield _as_row(note, name)
        except TdgError as error:
            yield _as_row(RawNote(problem=str(error)), name)


def _as_row(note: RawNote, file: str) -> Row:
    origin = f"{file}:{note.line}" if note.line else file
    return note._asdict() | {"status": note.status, "origin": origin}


def _weight(row: Row) -> int:
    return _ROW_CHARS + len(row.get("text") or "")
