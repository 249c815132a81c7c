"""Any source of notes as one DataFrame."""

from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import DataFrame, SparkSession

from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.lake.sources.files import read_files
from tdg_spark.lake.sources.locate import SourceTable, choose_files, find_source
from tdg_spark.lake.sources.tables import table_notes
from tdg_spark.lake.sources.validation import validated


@dataclass(frozen=True)
class SourceBatch:
    """The notes that one run reads, as `read_notes` gives them.

    If they are not the whole source, `part` says in words which they are. Once they are in the
    lake, `commit` records how far the source was read. In a source that is `in_parts`, a row
    with no readable id may belong to any note.
    """

    notes: DataFrame
    part: str | None = None
    commit: Callable[[], None] = lambda: None
    in_parts: bool = False


def read_notes(
    spark: SparkSession, source: str, source_format: str | None, options: ReadOptions
) -> DataFrame:
    """A note's four columns, with those that `validated` gives for its `problem` and the like."""
    found = find_source(spark, source, source_format)
    if isinstance(found, SourceTable):
        return table_notes(found.read(spark.read), found.name, options)
    file_format, names = choose_files(source, found, source_format)
    return validated(read_files(spark, found, names, file_format, options), options)
