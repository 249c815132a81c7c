"""Notes in a Parquet file."""

from collections.abc import Iterator, Mapping
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.raw_notes import RawNote, require_columns

_ROWS_PER_BATCH = 512
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(name: str, file: pa.NativeFile, mapped: Mapping[str, str]) -> Iterator[RawNote]:
    """Folders named `column=value` in the file's path count as columns."""
    folders = (part.partition("=") for part in name.split("/")[:-1])
    partitions = {
        unquote(key): None if value == _NULL_PARTITION else unquote(value)
        for key, is_partition, value in folders
        if is_partition
    }
    try:
        table = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
        stored = table.schema_arrow.names
        columns = require_columns(list(dict.fromkeys([*stored, *partitions])), mapped)
        wanted = [column for column in stored if column in columns.values()]
        number = 0
        for batch in table.iter_batches(_ROWS_PER_BATCH, columns=wanted):
            for record in batch.to_pylist():
                number += 1
                values = {ours: (partitions | record)[theirs] for ours, theirs in columns.items()}
                yield RawNote.of_values(values)._replace(line=number).checked()
    except (pa.ArrowException, UnicodeDecodeError):
        raise TdgError("the file cannot be read as Parquet") from None
