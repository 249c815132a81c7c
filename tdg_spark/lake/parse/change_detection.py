"""Which of the rows read are to be parsed, which are unchanged, and which lose to another."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from tdg_spark.core.row_status import RowStatus
from tdg_spark.lake.sources.validation import has_status, rejected_if
from tdg_spark.lake.store.tables import hashed_key

DUPLICATE = "note_id is given more than once, and another row won"


def file_key() -> Column:
    """The key of a file's or a table's rows that have no id. Ids are trimmed, so none clashes."""
    source = F.regexp_replace("origin", r":\d+$| #\w{16}$", "")
    return hashed_key(F.concat_ws("", F.lit("\n"), source))


def deduplicate(notes: DataFrame) -> DataFrame:
    """Add `note_key` and `content_hash`, and reject all but one of the usable rows with one id.

    A withdrawal wins, then the latest `note_date`, the longest text and the greatest
    `content_hash`. So the winner does not depend on the order of files or rows.
    A `withdrawn` note is made empty, which removes the rows that it had.
    """
    withdrawn, usable = has_status(RowStatus.WITHDRAWN), _is_usable()
    keyed = notes.withColumns(
        {
            "note_key": F.coalesce(hashed_key(F.col("note_id")), file_key()),
            "withdrawn": withdrawn,
            "text": F.when(withdrawn, "").otherwise(F.col("text")),
        }
    )
    content = F.to_json(F.array("text", F.col("note_date").cast("string"), "patient_id"))
    rivals = Window.partitionBy("note_key").orderBy(
        ~withdrawn,
        ~usable,
        F.col("note_date").desc_nulls_last(),
        F.length("text").desc(),
        F.col("content_hash").desc(),
        "origin",
    )
    lost = F.when(usable & (F.row_number().over(rivals) > 1), DUPLICATE)
    return (
        keyed.withColumn("content_hash", F.sha2(content, 256))
        .withColumn("problem", F.coalesce("problem", lost))
        .withColumn("status", rejected_if(F.col("problem")))
    )


def compare_with_lake(rows: DataFrame, stored: DataFrame) -> DataFrame:
    """Make each usable row PENDING or UNCHANGED. Only a pending one keeps its text.

    Add `patient_key`, whether a note is `amended`, being in the lake already, and whether it has
    `moved` from its patient.
    """
    old = stored.select("note_key", F.struct("content_hash", "patient_key").alias("old"))
    changed = _is_usable() & ~F.col("content_hash").eqNullSafe(F.col("old.content_hash"))
    patient, old_patient = hashed_key(F.col("patient_id")), F.col("old.patient_key")
    status = F.when(changed, RowStatus.PENDING).when(_is_usable(), RowStatus.UNCHANGED)
    added = {
        "status": status.otherwise(F.col("status")),
        "text": F.when(changed, F.col("text")),
        "patient_key": patient,
        "amended": F.col("old").isNotNull(),
        "moved": old_patient.isNotNull() & ~old_patient.eqNullSafe(patient),
    }
    return rows.join(old, "note_key", how="left").withColumns(added).drop("old")


def _is_usable() -> Column:
    return has_status(RowStatus.NOTE, RowStatus.WITHDRAWN, RowStatus.PENDING, RowStatus.UNCHANGED)
