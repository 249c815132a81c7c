"""The rows of a table that a modified-time column shows to be recent.

The watermark is the greatest time that a run saw. It is kept as a time with no zone: UTC for a
TIMESTAMP, and as written otherwise. So it does not depend on the session's time zone.
"""

import datetime
from functools import partial

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.sources.incremental import IncrementalReader
from tdg_spark.lake.sources.notes import SourceBatch
from tdg_spark.lake.sources.tables import quoted_column, table_note_id

OUTDATED = "note_id is given more than once, and another row was modified later"
_EPOCH = datetime.datetime(1970, 1, 1)
"""Earlier times are placeholders, and never the watermark."""


def read_modified(
    reader: IncrementalReader, name: str, lookback: datetime.timedelta
) -> SourceBatch:
    """Rows from `lookback` before the watermark, that moment included, and rows with no time."""
    rows = table = reader.table.read(reader.spark.read)
    field = _field(rows, name)
    column, method = quoted_column(field.name), f"{field.name} {field.dataType.simpleString()}"
    position, part = reader.position(method), None
    watermark = datetime.datetime.fromisoformat(position["watermark"]) if position else None
    if watermark:
        since = watermark - lookback
        rows = rows.where((column >= _literal(since, field)) | column.isNull())
        part = f"rows modified since {since.isoformat(' ')}, or at no stated time"
    # Taken before the rows are read, so that none written meanwhile can fall behind it.
    reached = _latest(rows, field) or watermark or _EPOCH
    note_id = table_note_id(rows, reader.options)
    outdated = ~column.eqNullSafe(F.max(column).over(Window.partitionBy(note_id)))
    if watermark and not table.where(column.isNull()).isEmpty():
        rows = rows.join(_timed(table, column, note_id), note_id == F.col("_tdg_timed"), "left")
        outdated |= column.isNull() & F.col("_tdg_timed").isNotNull()
    notes = reader.notes(rows, F.when(note_id.isNotNull() & outdated, OUTDATED))
    return SourceBatch(notes, part, partial(reader.commit, method, {"watermark": str(reached)}))


def _timed(table: DataFrame, column: Column, note_id: Column) -> DataFrame:
    """As `_tdg_timed`, the ids that have a row with no time and one with a time, however old."""
    untimed = table.where(column.isNull()).select(note_id.alias("_tdg_timed"))
    timed = table.where(column.isNotNull()).select(note_id.alias("_tdg_timed"))
    return timed.join(untimed, "_tdg_timed", how="left_semi").distinct()


def _field(table: DataFrame, name: str) -> T.StructField:
    field = next((it for it in table.schema if it.name.casefold() == name.casefold()), None)
    if field is None:
        raise TdgError(f"The source has no column {name}. It has: {', '.join(table.columns)}.")
    if not isinstance(field.dataType, T.TimestampType | T.TimestampNTZType | T.DateType):
        kind = field.dataType.simpleString()
        raise TdgError(f"--modified-column needs a timestamp or a date, and {name} is {kind}.")
    return field


def _literal(moment: datetime.datetime, field: T.StructField) -> Column:
    """A constant of the column's own type, so that the comparison is pushed down to the source."""
    zone = "Z" if isinstance(field.dataType, T.TimestampType) else ""
    return F.lit(moment.isoformat() + zone).cast(field.dataType)


def _latest(rows: DataFrame, field: T.StructField) -> datetime.datetime | None:
    """The greatest time that has come. One in the year 9999 would hide every later row."""
    column, now = (
        quoted_column(field.name),
        datetime.datetime.now(datetime.UTC).replace(tzinfo=None),
    )
    past = rows.where(column.between(_literal(_EPOCH, field), _literal(now, field)))
    if isinstance(field.dataType, T.TimestampType):
        micros = past.agg(F.unix_micros(F.max(column))).collect()[0][0]
        return None if micros is None else _EPOCH + datetime.timedelta(microseconds=micros)
    written = past.agg(F.max(column).cast("string")).collect()[0][0]
    return None if written is None else datetime.datetime.fromisoformat(written)
