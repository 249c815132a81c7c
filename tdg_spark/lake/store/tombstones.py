"""Keeping erased patients out of a lake, by their hashed keys."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.store.tables import Lake, new_run_id


def add_tombstones(lake: Lake, patient_keys: list[str], note_keys: DataFrame) -> None:
    """The notes' keys keep them out should they come again with no patient."""
    lake.create([lake.erased])
    keys = F.explode(F.array(*map(F.lit, patient_keys))).alias("patient_key")
    patients = lake.spark.range(1, numPartitions=1).select(keys)
    tombstones = patients.unionByName(note_keys, allowMissingColumns=True)
    fresh = tombstones.subtract(lake.erased.read().select(*tombstones.columns))
    lake.erased.append(fresh.withColumn("run_id", F.lit(new_run_id())).coalesce(1))


def mark_erased(lake: Lake, rows: DataFrame) -> DataFrame:
    """Add `erased`: whether a row's `patient_key` is, or with no patient its `note_key`."""
    if lake.erased.is_blank() or not lake.erased.exists():
        return rows.withColumn("erased", F.lit(False))
    keys = F.concat(F.lit("patient "), "patient_key"), F.concat(F.lit("note "), "note_key")
    tombstones = lake.erased.read().select(F.explode(F.array(*keys)).alias("tombstone")).distinct()
    met = rows.join(tombstones, F.coalesce(*keys) == F.col("tombstone"), how="left")
    return met.withColumn("erased", F.col("tombstone").isNotNull()).drop("tombstone")
