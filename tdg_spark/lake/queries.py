"""Reading from a lake."""

from pyspark.sql import Row
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.tables import Lake, hashed_key


def patient_events(lake: Lake, patient_id: str) -> list[Row]:
    """A patient's rows of `parsed/timeline`, in the order of their notes."""
    timeline = lake.derived["timeline"]
    if not timeline.exists():
        raise TdgError(f"{lake.root} holds no parsed notes: run `tdg parse` first.")
    theirs = timeline.read().where(F.col("patient_key") == hashed_key(F.lit(patient_id)))
    if rows := theirs.orderBy("note_date", "note_id", "start_char").collect():
        return rows
    raise TdgError(f"{lake.root} holds no events for that patient.")
