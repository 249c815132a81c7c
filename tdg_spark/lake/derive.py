"""Bringing `spans`, `edges`, `timeline` and `tlinks` into line with `parsed/notes`.

Delta has no transaction across tables, so `parsed/notes` is the record and the others follow it.
What is out of line is found by comparing them, with no state of its own. That mends an
interrupted run, and a table that was deleted or restored, in the same way as it adds new notes.
"""

from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake import schemas
from tdg_spark.lake.tables import Lake, Table

_VERSION = ["note_key", "run_id"]


def derive(lake: Lake) -> None:
    notes = lake.notes.read()
    for name, table in lake.derived.items():
        _bring_into_line(table, notes, f"parse.{name}")


def _bring_into_line(table: Table, notes: DataFrame, items: str) -> None:
    # Counting one field of the list spares reading the others.
    wanted = notes.where(F.size(f"{items}.confidence") > 0).select(*_VERSION, "note_id")
    held = table.read().select(*_VERSION).distinct().withColumn("held", F.lit(True))
    differing = (
        wanted.join(held, _VERSION, how="full")
        .where(F.col("note_id").isNull() | F.col("held").isNull())
        .persist(StorageLevel.DISK_ONLY)
    )
    try:
        runs = differing.select("run_id", "held").distinct().collect()
        if not runs:
            return
        missing = notes.where(F.col("run_id").isin([run.run_id for run in runs if not run.held]))
        rows = missing.join(differing, _VERSION, how="left_semi").select(
            *schemas.NOTE_HEAD.names, *schemas.KEYS.names, F.inline(items)
        )
        table.replace(differing, rows)
    finally:
        differing.unpersist()
