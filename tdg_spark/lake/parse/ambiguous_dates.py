"""The notes whose text has a date that could be day first or month first."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.text.times.day_order import DATE_VALUE, EITHER_WAY


def holds_ambiguous_dates(notes: DataFrame) -> bool:
    """Of rows of `parsed/notes`."""
    return not notes.where(guessed_order(F.col("parse.spans"))).isEmpty()


def guessed_order(spans: Column) -> Column:
    """Whether any time among a parse's spans could be read either way. Never null."""
    found = F.exists(
        spans, lambda span: span["value"].rlike(DATE_VALUE) & span["text"].rlike(EITHER_WAY)
    )
    return F.coalesce(found, F.lit(False))
