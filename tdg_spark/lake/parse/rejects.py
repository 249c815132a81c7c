"""Writing `parsed/rejects`, so that a nightly run does not pile them up."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.parse.change_detection import file_key
from tdg_spark.lake.parse.selection import Selection
from tdg_spark.lake.sources.tables import TABLE_ORIGIN
from tdg_spark.lake.store.tables import Lake, hashed_key


def replace_rejects(lake: Lake, selection: Selection, run_id: str) -> None:
    """A note or file that is read again loses its old rejects."""
    rows = _as_rejects(selection.rejects(), run_id)
    if not lake.rejects.is_blank():
        stored = lake.rejects.read()
        if not selection.is_whole:  # Rejects with no id stay, so they are not added again.
            listed = stored.where(F.col("note_id").isNull()).select("origin")
            rows = rows.join(listed, "origin", how="left_anti")
        stale = stored.join(_keys_read(selection).distinct(), "note_key", how="left_semi")
        if not stale.isEmpty():
            lake.rejects.replace(stale, rows)
            return
    if selection.reasons:
        lake.rejects.append(rows)


def add_failures(lake: Lake, failed: DataFrame, run_id: str) -> None:
    """List the notes that the parser failed on, unless they are listed."""
    listed = lake.rejects.read()
    rows = _as_rejects(failed, run_id).join(listed, ["note_key", "reason"], how="left_anti")
    lake.rejects.append(rows)


def _as_rejects(rows: DataFrame, run_id: str) -> DataFrame:
    return rows.withColumnRenamed("problem", "reason").withColumn("run_id", F.lit(run_id))


def _keys_read(selection: Selection) -> DataFrame:
    """The keys of the notes, and of the files and tables that were read whole."""
    read = selection.rows
    if not selection.is_whole:
        return read.where(F.col("note_id").isNotNull()).select("note_key")
    # An earlier release gave a table's rows no origin.
    unnamed = F.when(F.col("origin").startswith(TABLE_ORIGIN), hashed_key(F.lit("\n")))
    return read.select(F.explode(F.array("note_key", file_key(), unnamed)).alias("note_key"))
