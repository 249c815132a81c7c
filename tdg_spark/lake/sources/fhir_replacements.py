"""Notes that other notes replace, as FHIR's `relatesTo` states.

A retired note is stored empty, with the keys of its replacements in place of a content hash. So it
stays retired when a later run reads it without them, and returns if they are withdrawn.

A claim is a row that says that one note replaces another. Claims travel in the same frame as the
notes, and meet them in windows: a join of that frame with itself would read the source twice.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from tdg_spark.formats.notes.raw_notes import REPLACES, WITHDRAWN
from tdg_spark.lake.store.tables import hashed_key

_RETIRED = "replaced-by:"


def is_replaced() -> Column:
    """Of a row of `parsed/notes`."""
    return F.col("content_hash").startswith(_RETIRED)


def with_claims(notes: DataFrame, stored: DataFrame) -> DataFrame:
    """Add the lake's claims to the source's. Each has its maker's `note_key`, and a `target`."""
    is_claim = F.col("problem") == REPLACES
    makers = F.regexp_extract_all("content_hash", F.lit(r"[:,](\w+)"))
    earlier = stored.where(is_replaced()).select(
        F.explode(makers).alias("note_key"),
        F.col("note_id").alias("target"),
        F.lit(REPLACES).alias("problem"),
        F.lit(True).alias("earlier"),
    )
    fresh = notes.withColumns({"target": F.when(is_claim, F.col("text")), "earlier": F.lit(False)})
    return fresh.unionByName(earlier, allowMissingColumns=True)


def weigh_claims(rows: DataFrame) -> DataFrame:
    """Add `holds` to claims, and to every row the keys of the notes that its note now `retires`.

    A note that is read again is taken at its new word. One that is rejected says nothing new.
    """
    maker = Window.partitionBy("note_key")
    readable = F.bool_or(F.col("problem").isNull()).over(maker)
    withdrawn = F.bool_or(F.col("problem").eqNullSafe(WITHDRAWN)).over(maker)
    holds = ~withdrawn & F.when(F.col("earlier"), ~readable).otherwise(readable)
    retired = F.when(F.col("holds") & ~F.col("earlier"), hashed_key(F.col("target")))
    weighed = rows.withColumn("holds", F.col("target").isNotNull() & holds)
    return weighed.withColumn("retires", F.collect_set(retired).over(maker))


def retire(rows: DataFrame, stored: DataFrame) -> DataFrame:
    """Empty the notes that are replaced, and drop the claims.

    Where the source lacks a claim's target and the lake's row for it must change, the claim
    becomes that row. Two notes that replace each other both stay.
    """
    is_claim, usable = F.col("target").isNotNull(), F.col("problem").isNull()
    moved = rows.withColumns(
        {
            "maker": F.when(F.col("holds"), F.col("note_key")),
            "note_key": F.coalesce(hashed_key(F.col("target")), "note_key"),
            "note_id": F.coalesce("target", "note_id"),
        }
    )
    note = Window.partitionBy("note_key")
    makers = F.array_except(
        F.collect_set("maker").over(note),
        F.flatten(F.collect_list(F.when(usable, F.col("retires"))).over(note)),
    )
    order = note.orderBy(~usable, ~is_claim, ~F.col("holds"), ~F.col("earlier"), "origin")
    gathered = moved.withColumns(
        {"makers": F.array_sort(makers), "first": F.row_number().over(order) == 1}
    )
    known = stored.select(
        "note_key",
        F.col("content_hash").alias("stored_hash"),
        F.col("patient_id").alias("stored_patient"),
        F.col("note_date").alias("stored_date"),
    )
    met = gathered.where(~is_claim | F.col("first")).join(known, "note_key", how="left")
    emptied = _emptied(met, is_claim, usable)
    changed = ~F.col("content_hash").eqNullSafe(F.col("stored_hash"))
    needed = changed & (F.col("holds") | F.col("earlier"))
    return emptied.where(~is_claim | needed).withColumn(
        "pending", F.col("problem").isNull() & changed
    )


def _emptied(rows: DataFrame, is_claim: Column, usable: Column) -> DataFrame:
    empty = is_claim | (usable & (F.size("makers") > 0))
    mark = F.concat(F.lit(_RETIRED), F.array_join("makers", ","))
    return rows.withColumns(
        {
            "problem": F.when(~is_claim, F.col("problem")),
            "text": F.when(empty, "").otherwise(F.col("text")),
            "content_hash": F.when(empty, mark).otherwise(F.col("content_hash")),
            "patient_id": F.coalesce(F.when(is_claim, F.col("stored_patient")), "patient_id"),
            "note_date": F.coalesce(F.when(is_claim, F.col("stored_date")), "note_date"),
        }
    )
