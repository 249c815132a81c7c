"""Which of the notes read are to be parsed, which are unchanged, and which are rejected."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from tdg_spark.formats.notes.raw_notes import WITHDRAWN
from tdg_spark.lake.sources.fhir_replacements import retire, weigh_claims, with_claims
from tdg_spark.lake.store.tables import hashed_key

DUPLICATE = "note_id is given more than once, and another row won"


def file_key() -> Column:
    """The key of a file's or a table's rows that have no id. Ids are trimmed, so none clashes."""
    source = F.regexp_replace("origin", r":\d+$| #\w{16}$", "")
    return hashed_key(F.concat_ws("", F.lit("\n"), source))


def triage(notes: DataFrame, stored: DataFrame) -> DataFrame:
    """Add the keys, `content_hash` and `pending`. Only a pending note keeps its text.

    A note that is withdrawn or replaced is made empty, which removes the rows that it had.
    """
    keyed = notes.withColumn("note_key", F.coalesce(hashed_key(F.col("note_id")), file_key()))
    ranked = _one_row_an_id(weigh_claims(with_claims(keyed, stored)))
    # An unchanged note loses its text here, so that the next shuffle does not carry it.
    known = stored.select("note_key", F.col("content_hash").alias("stored_hash"))
    changed = F.col("problem").isNull() & ~F.col("content_hash").eqNullSafe(F.col("stored_hash"))
    light = ranked.join(known, "note_key", how="left").withColumn(
        "text", F.when(changed, F.col("text"))
    )
    added = {
        "patient_key": hashed_key(F.col("patient_id")),
        "text": F.when(F.col("pending"), F.col("text")),
    }
    retired = retire(light.drop("stored_hash"), stored).withColumns(added)
    return retired.select(*keyed.columns, "patient_key", "content_hash", "pending")


def _one_row_an_id(notes: DataFrame) -> DataFrame:
    """Add `content_hash`, and reject all but one of the usable rows with one id.

    A withdrawal wins, then the latest `note_date`, the longest text and the greatest
    `content_hash`. So the winner does not depend on the order of files or rows.
    """
    withdrawn = F.col("problem").eqNullSafe(WITHDRAWN)
    content = F.to_json(F.array("text", F.col("note_date").cast("string"), "patient_id"))
    emptied = notes.withColumn("text", F.when(withdrawn, "").otherwise(F.col("text")))
    rivals = Window.partitionBy("note_key").orderBy(
        ~withdrawn,
        F.col("problem").isNotNull(),
        F.col("note_date").desc_nulls_last(),
        F.length("text").desc(),
        F.col("content_hash").desc(),
        "origin",
    )
    lost = F.when(F.row_number().over(rivals) > 1, DUPLICATE)
    return emptied.withColumn("content_hash", F.sha2(content, 256)).withColumn(
        "problem", F.coalesce(F.when(~withdrawn, F.col("problem")), lost)
    )
