"""OMOP's NOTE_NLP alone, with hashed 64-bit ids. cdm.py writes it with 32-bit ones."""

from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.export.files import write_file, write_parts
from tdg_spark.lake.export.ids import own_id
from tdg_spark.lake.export.note_nlp import with_hashed_ids


class Written(NamedTuple):
    """`renumbered` counts the notes whose id is not an integer."""

    events: int
    renumbered: int


def write_note_nlp(notes: DataFrame, output: str, file_format: str, one_file: bool) -> Written:
    """Write NOTE_NLP as `csv` or `parquet`, in place of any earlier export there."""
    if one_file:
        write_file(with_hashed_ids(notes), output, file_format)
    else:
        write_parts("note_nlp", with_hashed_ids(notes), output, file_format)
    events = F.size("parse.timeline.span_id")
    is_hashed = own_id(F.col("note_id"), "long").isNull() & (events > 0)
    return Written(
        *notes.agg(F.coalesce(F.sum(events), F.lit(0)), F.count_if(is_hashed)).collect()[0]
    )
