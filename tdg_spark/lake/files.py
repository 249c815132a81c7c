"""Note files, listed on the driver and streamed on the executors.

Spark's own file readers skip empty files and names that start with `_`, rewrite line ends inside
CSV cells, and refuse the timestamps that pandas writes to Parquet. So files are opened with Arrow,
and read by the readers in `formats/`.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyarrow import fs
from pyspark.sql import DataFrame, SparkSession

from tdg_spark.core.discretion import discreet
from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import CORPUS_FILE_BYTES
from tdg_spark.formats.note_files import format_of, read_file
from tdg_spark.formats.parquet_notes import read_parquet
from tdg_spark.formats.raw_notes import RawNote, ReadOptions
from tdg_spark.lake import schemas
from tdg_spark.lake.batching import Row, in_batches
from tdg_spark.lake.tables import absolute, is_uri

_CHUNK_BYTES = 1 << 20
_CHARS_PER_BATCH, _ROW_CHARS = 4_000_000, 2_000
_TASKS_PER_CORE = 4
_FILES_TRIED = 20
_MARKERS = ("_SUCCESS", "_committed_", "_started_", "_metadata", "_common_metadata", "Thumbs.db")
_HIDDEN = re.compile(r"(?:^|/)(?:\.|_temporary/|__MACOSX/)")
_DAMAGED = "the file cannot be opened, or is damaged"
_HADOOP_SCHEMES = {"s3a": "s3", "s3n": "s3"}


@dataclass(frozen=True)
class Listing:
    """Files by their names within a folder."""

    filesystem: fs.FileSystem
    folder: str
    names: list[str]

    def without_names(self) -> "Listing":
        """Enough to read from, and small enough to send to every task."""
        return Listing(self.filesystem, self.folder, [])

    def chunks(self, name: str) -> Iterator[bytes]:
        """A file's bytes, decompressed if its name says so."""
        try:
            with self.filesystem.open_input_stream(f"{self.folder}/{name}") as stream:
                yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
        except OSError:
            raise TdgError(_DAMAGED) from None

    def read(self, name: str) -> bytes:
        """A corpus's file, unless it is over the limit once decompressed."""
        content = bytearray()
        for chunk in self.chunks(name):
            CORPUS_FILE_BYTES.check(len(content) + len(chunk))
            content += chunk
        return bytes(content)

    def formats(self) -> set[str]:
        return {format_of(name) for name in self.names}


def list_files(location: str) -> Listing | None:
    """A file, or the files under a folder less hidden ones and job markers; None if neither."""
    try:
        filesystem, path = open_filesystem(absolute(location))
        found = filesystem.get_file_info(path)
        if found.type == fs.FileType.NotFound:
            return None
        if found.is_file:
            return Listing(filesystem, path.rpartition("/")[0], [found.base_name])
        below = filesystem.get_file_info(fs.FileSelector(path, recursive=True))
    except (OSError, pa.ArrowInvalid) as error:
        raise TdgError(f"Cannot list {location}: {error}") from None
    files = (file for file in below if file.is_file and not file.base_name.startswith(_MARKERS))
    names = (file.path[len(path) :].lstrip("/") for file in files)
    return Listing(filesystem, path, sorted(name for name in names if not _HIDDEN.search(name)))


def open_filesystem(location: str) -> tuple[fs.FileSystem, str]:
    if not is_uri(location):
        return fs.LocalFileSystem(), location
    scheme, _, rest = location.partition(":")
    filesystem, path = fs.FileSystem.from_uri(f"{_HADOOP_SCHEMES.get(scheme, scheme)}:{rest}")
    return filesystem, path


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
            raise TdgError(_DAMAGED) from None

    def has_rows(self, name: str) -> bool:
        try:
            return next(self.notes(name), None) is not None
        except TdgError as error:
            raise TdgError(f"{self.files.folder}/{name}: {error}") from None

    def batches(self, names: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        schema = pa.schema([(name, pa.string()) for name in schemas.RAW_NOTE.names])
        rows = (row for batch in names for name in batch[0].to_pylist() for row in self._rows(name))
        return in_batches(rows, schema, _weight, _CHARS_PER_BATCH)

    @discreet
    def _rows(self, name: str) -> Iterator[Row]:
        try:
            for note in self.notes(name):
                yield note._asdict() | {"origin": f"{name}:{note.line}" if note.line else name}
        except TdgError as error:
            yield {"problem": str(error), "origin": name}


def _weight(row: Row) -> int:
    return _ROW_CHARS + len(row.get("text") or "")
