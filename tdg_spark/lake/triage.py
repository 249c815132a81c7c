"""Which of the notes read are to be parsed, which are unchanged, and which are rejected."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from tdg_spark.lake.tables import hashed_key

DUPLICATE = "note_id is given more than once, and another row won"


def file_key() -> Column:
    """The key of a file's rows that have no id. No id can clash with it: ids are trimmed."""
    return hashed_key(F.concat_ws("", F.lit("\n"), F.regexp_replace("origin", r":\d+$", "")))


def triage(notes: DataFrame, stored: DataFrame) -> DataFrame:
    """Add the keys, `content_hash` and `pending`. Only a pending note keeps its text.

    Of the usable rows with one id, the latest `note_date` wins, then the longest text, then the
    greatest `content_hash`. So the winner does not depend on the order of files or rows.
    """
    content = F.to_json(F.array("text", F.col("note_date").cast("string"), "patient_id"))
    keyed = notes.withColumns(
        {
            "note_key": F.coalesce(hashed_key(F.col("note_id")), file_key()),
            "patient_key": hashed_key(F.col("patient_id")),
            "content_hash": F.sha2(content, 256),
        }
    )
    rivals = Window.partitionBy("note_key").orderBy(
        F.col("problem").isNotNull(),
        F.col("note_date").desc_nulls_last(),
        F.length("text").desc(),
        F.col("content_hash").desc(),
        "origin",
    )
    lost = F.when(F.row_number().over(rivals) > 1, DUPLICATE)
    ranked = keyed.withColumn("problem", F.coalesce("problem", lost))
    known = stored.select("note_key", F.col("content_hash").alias("stored_hash"))
    pending = F.col("problem").isNull() & ~F.col("content_hash").eqNullSafe(F.col("stored_hash"))
    return (
        ranked.join(known, "note_key", how="left")
        .withColumns({"pending": pending, "text": F.when(pending, F.col("text"))})
        .drop("stored_hash")
    )
