"""Keeping erased patients out of a lake, by their hashed keys."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.tables import Lake


def mark_erased(lake: Lake, rows: DataFrame) -> DataFrame:
    """Add `erased`: whether a row's `patient_key` is, or with no patient its `note_key`."""
    if lake.erased.is_blank() or not lake.erased.exists():
        return rows.withColumn("erased", F.lit(False))
    keys = F.concat(F.lit("patient "), "patient_key"), F.concat(F.lit("note "), "note_key")
    stones = lake.erased.read().select(F.explode(F.array(*keys)).alias("stone")).distinct()
    met = rows.join(stones, F.coalesce(*keys) == F.col("stone"), how="left")
    return met.withColumn("erased", F.col("stone").isNotNull()).drop("stone")
