"""What every source's rows go through: ids are normalised, dates read, and bad rows rejected."""

import datetime

import pandas as pd
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.core.ids import NULL_WORD, PADDING, ROUNDED, WHOLE_NUMBER
from tdg_spark.core.limits import ID_CHARS, KEPT_CHARS, NOTE_CHARS
from tdg_spark.core.redaction import redacted_errors
from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.note_dates import read_note_date
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.formats.notes.rich_text import MARKUP, plain_text
from tdg_spark.lake.sources.parts import joined

_NUL_IN_ID = "an id holds a NUL character"
_ROUNDED_ID = "an id is written like 1.23E+11, as a spreadsheet rounds it: export it as text"
NO_ID = "note_id is missing"
_IDS = ("note_id", "patient_id")


def has_status(*statuses: RowStatus) -> Column:
    return F.col("status").isin(*statuses)


def validated(raw: DataFrame, options: ReadOptions) -> DataFrame:
    """From RAW_NOTE rows to notes, with their parts joined, their date read and no markup."""
    notes = _checked(raw, blank_if_null=options.line_breaks)
    if options.in_parts:
        notes = joined(notes, options.line_breaks)
    has_markup = F.isnull("problem") & F.col("text").rlike(MARKUP)
    read = _read(options.day_first, F.col("note_date"), F.when(has_markup, F.col("text")))
    problem = F.coalesce("problem", "read.problem")
    return notes.withColumn("read", read).select(
        *_IDS,
        F.col("read.day").alias("note_date"),
        F.coalesce("read.text", "text").alias("text"),
        problem.alias("problem"),
        "origin",
        rejected_if(problem).alias("status"),
        "replaces",
        "kept",
        "source_version",
    )


def _checked(raw: DataFrame, blank_if_null: bool) -> DataFrame:
    """What is over a limit is dropped here, so that no shuffle carries it."""
    ids = {name: identifier(F.col(name)) for name in _IDS}
    text = F.coalesce("text", F.lit("")) if blank_if_null else F.col("text")
    too_long = F.length(text) > NOTE_CHARS.most
    kept_too_long = F.exists(F.map_values("kept"), lambda it: F.length(it) > KEPT_CHARS.most)
    fault = F.coalesce(
        *(_id_fault(F.col(name)) for name in _IDS),
        F.when(too_long, NOTE_CHARS.reason),
        F.when(kept_too_long, KEPT_CHARS.reason),
        F.when(ids["note_id"].isNull(), NO_ID),
        F.when(text.isNull(), "text is missing"),
    )
    # A withdrawal needs nothing but its id.
    to_check = has_status(RowStatus.NOTE) | (
        has_status(RowStatus.WITHDRAWN) & ids["note_id"].isNull()
    )
    changes = {
        "problem": F.when(to_check, fault).otherwise(F.col("problem")),
        "text": F.when(~too_long, text),
        "kept": F.when(kept_too_long.eqNullSafe(True), None).otherwise(F.col("kept")),
        "note_date": F.when(~F.trim("note_date").rlike(NULL_WORD), F.col("note_date")),
    }
    return raw.withColumns(ids | changes)


def rejected_if(problem: Column) -> Column:
    """A row's status, once it has this problem or none."""
    return F.when(problem.isNotNull(), RowStatus.REJECTED).otherwise(F.col("status"))


def identifier(column: Column) -> Column:
    """As `normalise_id` gives it, or null if it spells null or has a fault."""
    trimmed = F.regexp_replace(column, PADDING, "")
    usable = _id_fault(column).isNull() & ~trimmed.rlike(NULL_WORD)
    return F.when(usable, F.regexp_replace(trimmed, WHOLE_NUMBER, "$1"))


def _id_fault(column: Column) -> Column:
    """NUL may pad an id. Within one, it could never be typed to find or erase the patient."""
    inner_nul = F.contains(F.btrim(column, F.lit("\0 \t\r\n")), F.lit("\0"))
    return (
        F.when(F.length(column) > ID_CHARS.most, ID_CHARS.reason)
        .when(inner_nul, _NUL_IN_ID)
        .when(column.rlike(ROUNDED), _ROUNDED_ID)
    )


def _read(day_first: bool | None, dates: Column, markup: Column) -> Column:
    """What needs Python, in one call: the `day`, the `text` of any markup, and a `problem`."""

    def read(dates: pd.Series, markup: pd.Series) -> pd.DataFrame:
        with redacted_errors():
            rows = [_read_one(*it, day_first) for it in zip(dates.fillna(""), markup, strict=True)]
        return pd.DataFrame(rows, columns=["day", "text", "problem"], dtype=object)

    schema = "day date, text string, problem string"
    return F.pandas_udf(read, schema)(dates, markup)  # type: ignore[call-overload]


def _read_one(
    date: str, markup: str | None, day_first: bool | None
) -> tuple[datetime.date | None, str | None, str | None]:
    day, problem = read_note_date(date, day_first)
    try:
        text = markup and plain_text(markup)
        NOTE_CHARS.check(len(text or ""))
    except TdgError as error:
        return day, None, str(error)
    return day, text, problem
