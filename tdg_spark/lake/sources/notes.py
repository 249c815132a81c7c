"""Any source of notes as one DataFrame."""

import dataclasses
import re
import sys

import pandas as pd
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import ID_CHARS, NOTE_CHARS
from tdg_spark.formats.notes.note_files import format_of
from tdg_spark.formats.notes.raw_notes import (
    COLUMNS,
    NULL_WORDS,
    ReadOptions,
    read_note_date,
    require_columns,
)
from tdg_spark.lake.sources.files import read_files
from tdg_spark.lake.store.listing import Listing, list_files
from tdg_spark.lake.store.tables import absolute, is_delta

PARTIAL = "partial"
"""A column that marks notes as only some of their table's rows."""
TABLE_ORIGIN = "table "
_NUL_IN_ID = "an id holds a NUL character"
_ROUNDED_ID = "an id is written like 1.23E+11, as a spreadsheet rounds it: export it as text"
_IDS = ("note_id", "patient_id")
_TABLE_NAME = re.compile(r"(?:\w+|`[^`]+`)(?:\.(?:\w+|`[^`]+`)){0,2}")


@dataclasses.dataclass(frozen=True)
class SourceTable:
    """A Delta table by its path, or any table by its name in the catalogue."""

    name: str
    is_path: bool

    def read(self, reader: DataFrameReader) -> DataFrame:
        return reader.format("delta").load(self.name) if self.is_path else reader.table(self.name)


def read_notes(
    spark: SparkSession, source: str, source_format: str | None, options: ReadOptions
) -> DataFrame:
    """The note's four columns, `origin`, and the `problem` of a note that cannot be parsed."""
    found = find_source(spark, source, source_format)
    if isinstance(found, SourceTable):
        return table_notes(found.read(spark.read), found.name, options)
    file_format, listing = _choose_files(source, found, source_format)
    return _checked(read_files(spark, listing, file_format, options), options)


def table_notes(
    table: DataFrame, name: str, options: ReadOptions, problem: Column | None = None
) -> DataFrame:
    """As `read_notes`, from some of a table's rows, with any `problem` that the caller found.

    A table has no lines, so the `origin` of a row with no id ends in a digest of the row.
    """
    raw = _from_table(table, options, [] if problem is None else [problem])
    digest = F.substring(F.sha2(F.to_json(F.array(*COLUMNS)), 256), 1, 16)
    no_id = _identifier(F.col("note_id")).isNull()
    origin = F.concat_ws(" #", F.lit(TABLE_ORIGIN + name), F.when(no_id, digest))
    return _checked(raw.withColumn("origin", origin), options)


def table_note_id(table: DataFrame, options: ReadOptions) -> Column:
    """A row's `note_id`, as `table_notes` will give it."""
    name = require_columns(table.columns, options.columns)["note_id"]
    return _identifier(F.try_validate_utf8(_as_string(table.schema[name])))


def named(name: str) -> Column:
    """A column, whatever its name holds."""
    return F.col("`{}`".format(name.replace("`", "``")))


def _checked(raw: DataFrame, options: ReadOptions) -> DataFrame:
    """What is over a limit is dropped here, so that no shuffle carries it."""
    too_long = F.length("text") > NOTE_CHARS.most
    faults = [_id_fault(F.col(name)) for name in _IDS] + [F.when(too_long, NOTE_CHARS.reason)]
    bounded = raw.withColumns(
        {"problem": F.coalesce("problem", *faults), "text": F.when(~too_long, F.col("text"))}
    )
    dated = bounded.withColumn("date", _read_dates(options.day_first, F.col("note_date")))
    note_id, patient_id = (_identifier(F.col(name)) for name in _IDS)
    problem = F.coalesce(
        F.col("problem"),
        F.when(note_id.isNull(), "note_id is missing"),
        F.when(F.col("text").isNull(), "text is missing"),
        F.col("date.problem"),
    )
    return dated.select(
        note_id.alias("note_id"),
        patient_id.alias("patient_id"),
        F.col("date.day").alias("note_date"),
        "text",
        problem.alias("problem"),
        "origin",
    )


def find_source(
    spark: SparkSession, source: str, source_format: str | None
) -> SourceTable | Listing:
    if source_format in (None, "delta") and is_delta(spark, absolute(source)):
        return SourceTable(absolute(source), is_path=True)
    if source_format == "delta":
        raise TdgError(f"{source} is not a Delta table.")
    if source_format != "table" and (listing := list_files(source)) is not None:
        return listing
    if _TABLE_NAME.fullmatch(source) and _in_catalogue(spark, source):
        return SourceTable(source, is_path=False)
    raise TdgError(f"{source} is not a file, a folder or a table in Spark's catalogue.")


def _in_catalogue(spark: SparkSession, name: str) -> bool:
    try:
        return spark.catalog.tableExists(name)
    except AnalysisException:  # A missing file's name, which is not even a table's.
        return False


def _choose_files(source: str, listing: Listing, wanted: str | None) -> tuple[str, Listing]:
    """`wanted` picks its kind from a folder that has some, and otherwise names every file's."""
    if any("_delta_log/" in name for name in listing.names):
        raise TdgError(f"{source} holds a Delta table or a lake: give the notes' own folder.")
    found = listing.formats()
    if not found:
        raise TdgError(f"{source} holds no note files.")
    if wanted is None and len(found) > 1:
        kinds = " and ".join(sorted(found))
        raise TdgError(f"{source} holds {kinds} files: choose one kind with --format.")
    chosen = wanted or found.pop()
    names = [name for name in listing.names if format_of(name) == chosen] or listing.names
    if others := len(listing.names) - len(names):
        print(f"Passing over {others} files that are not {chosen}", file=sys.stderr)
    return chosen, dataclasses.replace(listing, names=names)


def _from_table(table: DataFrame, options: ReadOptions, problems: list[Column]) -> DataFrame:
    names = require_columns(table.columns, options.columns)
    nothing = F.lit(None).cast("string")
    values = {
        ours: _as_string(table.schema[names[ours]]) if ours in names else nothing
        for ours in COLUMNS
    }
    invalid = [
        F.when(~F.is_valid_utf8(value), f"{ours} is not valid UTF-8")
        for ours, value in values.items()
    ]
    return table.select(
        *(F.try_validate_utf8(value).alias(ours) for ours, value in values.items()),
        F.coalesce(*problems, *invalid).alias("problem"),
    )


def _as_string(field: T.StructField) -> Column:
    """Only casts that cannot fail, since a failed one prints the cell."""
    column = named(field.name)
    if isinstance(field.dataType, T.StructType | T.ArrayType | T.MapType):
        raise TdgError(f"The column {field.name} is nested: give one of plain values.")
    if isinstance(field.dataType, T.TimestampType | T.TimestampNTZType):
        return column.cast("date").cast("string")
    if isinstance(field.dataType, T.FractionalType):
        # Whole numbers lose the ".0" that a data frame with nulls gives them.
        whole = column.try_cast("decimal(38,0)")
        return F.when(whole == column, whole.cast("string")).when(
            ~F.isnan(column), column.cast("string")
        )
    return column.cast("string")


def _identifier(column: Column) -> Column:
    """Trimmed, and without the ".0" that a data frame gives a number.

    It is null if it spells null or has a fault.
    """
    trimmed = F.regexp_replace(column, r"^[\s\x00\u00a0\ufeff]+|[\s\x00\u00a0]+$", "")
    usable = _id_fault(column).isNull() & ~F.lower(trimmed).isin(*NULL_WORDS)
    return F.when(usable, F.regexp_replace(trimmed, r"^(\d+)\.0$", "$1"))


def _id_fault(column: Column) -> Column:
    """NUL may pad an id. Within one, it could never be typed to find or erase the patient."""
    inner_nul = F.contains(F.btrim(column, F.lit("\0 \t\r\n")), F.lit("\0"))
    return (
        F.when(F.length(column) > ID_CHARS.most, ID_CHARS.reason)
        .when(inner_nul, _NUL_IN_ID)
        .when(column.rlike(r"^\s*\d[.,]\d+E\+\d\d\s*$"), _ROUNDED_ID)
    )


def _read_dates(day_first: bool | None, written: Column) -> Column:
    def read(column: pd.Series) -> pd.DataFrame:
        days = [read_note_date(value, day_first) for value in column.fillna("")]
        return pd.DataFrame(days, columns=["day", "problem"], dtype=object)

    return F.pandas_udf(read, "day date, problem string")(written)  # type: ignore[call-overload]
