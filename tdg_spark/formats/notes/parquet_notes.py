"""Notes in a Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.header import Header
from tdg_spark.formats.notes.raw_notes import RawNote, ReadOptions

_ROWS_PER_BATCH = 512
_EXACT_FLOAT32 = 2**24
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def parquet_header(name: str, file: pa.NativeFile, options: ReadOptions) -> Header:
    """Folders named `column=value` in the file's path count as columns."""
    with _parquet_errors():
        stored = pq.ParquetFile(file).schema_arrow.names
    return Header(list(dict.fromkeys([*stored, *_partitions(name)])), options)


def read_parquet(name: str, file: pa.NativeFile, options: ReadOptions) -> Iterator[RawNote]:
    header, partitions = parquet_header(name, file, options), _partitions(name)
    used = {header.names[at] for at in (*header.places.values(), *header.kept_places.values())}
    with _parquet_errors():
        table = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
        wanted = [column for column in table.schema_arrow.names if column in used]
        batches = table.iter_batches(_ROWS_PER_BATCH, columns=wanted)
        records = (partitions | record for batch in batches for record in _records(batch))
        for number, record in enumerate(records, 1):
            yield header.note([record.get(column) for column in header.names], number)


def _records(batch: pa.RecordBatch) -> list[dict[str, object]]:
    columns = {name: _values(batch[name]) for name in batch.schema.names}
    return [{name: it[row] for name, it in columns.items()} for row in range(batch.num_rows)]


def _values(column: pa.Array) -> list[object]:
    if pa.types.is_temporal(column.type):
        return [_moment(value) for value in column]
    values = column.to_pylist()
    if pa.types.is_float32(column.type):  # So that a rounded id is rejected.
        return [f"{it:E}" if it and abs(it) >= _EXACT_FLOAT32 else it for it in values]
    return list(values)


def _moment(value: pa.Scalar) -> object:
    """One beyond the years 1 to 9999, as a placeholder is once a zone has shifted it, is null."""
    try:
        return value.as_py()
    except OverflowError:
        return None


def _partitions(name: str) -> dict[str, str | None]:
    folders = (part.partition("=") for part in name.split("/")[:-1])
    return {
        unquote(key): None if value == _NULL_PARTITION else unquote(value)
        for key, is_partition, value in folders
        if is_partition
    }


@contextmanager
def _parquet_errors() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, UnicodeDecodeError):
        raise TdgError("the file cannot be read as Parquet") from None
