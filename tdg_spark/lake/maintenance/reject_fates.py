"""What an erasure does to each row of `parsed/rejects`, whose ids may be missing or wrong."""

import re
from collections.abc import Collection
from enum import StrEnum

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.parse.change_detection import file_key

_PLACE_IN_FILE = r":\d+$| #\w{16}$"
_LABEL = r"(?i:patient|person|subject|pat|pt|mrn)(?i:[\W_]?id)?[\W_]?"
_DISTINCT_CHARS = 6
_LINE_OF_A_FILE = r":\d+$"
_WITH_NAMED_CELLS = r"(?i)\.(?:jsonl?|ndjson|parquet|pq|xlsx)(?:\.\w+)?:\d+$"
_LIKE_AN_ID = r"^(?=\S*\d)\S+$"
_RAGGED = "the row does not fit the header"
"""An earlier release's reason for a row whose cells may have slid."""


class Fate(StrEnum):
    """CLEARED loses its ids, which may be words of a note. DOUBTFUL is kept, and reported."""

    DELETED = "deleted"
    CLEARED = "cleared"
    DOUBTFUL = "doubtful"
    KEPT = "kept"


def with_fates(rejects: DataFrame, notes: DataFrame, patient_ids: Collection[str]) -> DataFrame:
    """Add `fate` to rejects that have `theirs`: whether their own keys show them to be."""
    for key in ("patient_key", "note_key"):
        stored = notes.select(key, F.lit(True).alias(f"stored_{key}")).distinct()
        rejects = rejects.join(stored, key, how="left")
    unknown = F.col("stored_patient_key").isNull() & F.col("stored_note_key").isNull()
    file, unowned = F.regexp_replace("origin", _PLACE_IN_FILE, ""), F.col("patient_key").isNull()
    surely, perhaps = (unowned & file.rlike(it) for it in name_patterns(patient_ids))
    fate = (
        F.when(F.col("theirs") | surely, Fate.DELETED)
        .when(unknown & _ids_may_be_text(), Fate.CLEARED)
        .when(perhaps, Fate.DOUBTFUL)
        .otherwise(Fate.KEPT)
    )
    return rejects.withColumn("fate", fate)


def surviving(fated: DataFrame) -> DataFrame:
    """A cleared row takes its file's key, so that it goes when the file is read again."""
    cleared = F.col("fate") == Fate.CLEARED
    changes = {name: F.when(~cleared, F.col(name)) for name in ("note_id", "patient_id")}
    changes["patient_key"] = F.when(~cleared, F.col("patient_key"))
    changes["note_key"] = F.when(cleared, file_key()).otherwise(F.col("note_key"))
    return fated.where(F.col("fate") != Fate.DELETED).withColumns(changes)


def name_patterns(patient_ids: Collection[str]) -> tuple[str, str]:
    """For a path that is surely named with an id, and for one that has it as a word at all.

    A short id may be a part's number or a month, so it counts only after a word such as "patient".
    """

    def as_word(spellings: Collection[str]) -> str:
        return rf"(?<![^\W_])(?:{'|'.join(spellings)})(?![^\W_])"

    ids = sorted(patient_ids)
    sure = [f"(?:{_LABEL}){'?' if _is_distinct(it) else ''}{re.escape(it)}" for it in ids]
    return as_word(sure), as_word([re.escape(it) for it in ids])


def _is_distinct(patient_id: str) -> bool:
    is_mixed = any(map(str.isalpha, patient_id)) and any(map(str.isdigit, patient_id))
    return is_mixed or len(patient_id) >= _DISTINCT_CHARS


def _ids_may_be_text() -> Column:
    """A later line of an unquoted note, read as a row. Nothing tells whose note it was."""
    origin, ids = F.col("origin"), (F.col("note_id"), F.col("patient_id"))
    delimited = origin.rlike(_LINE_OF_A_FILE) & ~origin.rlike(_WITH_NAMED_CELLS)
    wordy = ~ids[0].rlike(_LIKE_AN_ID) | ~ids[1].rlike(_LIKE_AN_ID)
    return delimited & F.coalesce(*ids).isNotNull() & (wordy | F.col("reason").startswith(_RAGGED))
