"""What every source's rows go through: ids are normalised, dates read, and bad rows rejected."""

import pandas as pd
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.ids import PADDING, WHOLE_NUMBER
from tdg_spark.core.limits import ID_CHARS, NOTE_CHARS
from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.raw_notes import NULL_WORDS, ReadOptions, read_note_date

_NUL_IN_ID = "an id holds a NUL character"
_ROUNDED_ID = "an id is written like 1.23E+11, as a spreadsheet rounds it: export it as text"
NO_ID = "note_id is missing"
_IDS = ("note_id", "patient_id")


def has_status(*statuses: RowStatus) -> Column:
    return F.col("status").isin(*statuses)


def validated(raw: DataFrame, options: ReadOptions) -> DataFrame:
    """From RAW_NOTE rows. What is over a limit is dropped here, so that no shuffle carries it."""
    note_id, patient_id = (identifier(F.col(name)) for name in _IDS)
    too_long = F.length("text") > NOTE_CHARS.most
    fault = F.coalesce(
        *(_id_fault(F.col(name)) for name in _IDS),
        F.when(too_long, NOTE_CHARS.reason),
        F.when(note_id.isNull(), NO_ID),
        F.when(F.col("text").isNull(), "text is missing"),
    )
    # A withdrawal needs nothing but its id.
    to_check = has_status(RowStatus.NOTE) | (has_status(RowStatus.WITHDRAWN) & note_id.isNull())
    problem = F.when(to_check, fault).otherwise(F.col("problem"))
    bounded = raw.withColumns({"problem": problem, "text": F.when(~too_long, F.col("text"))})
    dated = bounded.withColumn("date", _read_dates(options.day_first, F.col("note_date")))
    problem = F.coalesce("problem", "date.problem")
    return dated.select(
        note_id.alias("note_id"),
        patient_id.alias("patient_id"),
        F.col("date.day").alias("note_date"),
        "text",
        problem.alias("problem"),
        "origin",
        rejected_if(problem).alias("status"),
        "replaces",
        "kept",
        "source_version",
    )


def rejected_if(problem: Column) -> Column:
    """A row's status, once it has this problem or none."""
    return F.when(problem.isNotNull(), RowStatus.REJECTED).otherwise(F.col("status"))


def identifier(column: Column) -> Column:
    """As `normalise_id` gives it, or null if it spells null or has a fault."""
    trimmed = F.regexp_replace(column, PADDING, "")
    usable = _id_fault(column).isNull() & ~F.lower(trimmed).isin(*NULL_WORDS)
    return F.when(usable, F.regexp_replace(trimmed, WHOLE_NUMBER, "$1"))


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
