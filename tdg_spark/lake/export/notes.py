"""Choosing the parsed notes to export, and fetching them as documents."""

from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.lake.store.rows import parsed_document
from tdg_spark.lake.store.tables import Lake, patient_key


def chosen_notes(lake: Lake, patients: Sequence[str], limit: int | None) -> DataFrame:
    """Rows of `parsed/notes`, less the empty ones, as withdrawn and replaced notes are.

    A limit draws by the ids' hashes, from the notes that have spans.
    """
    if not lake.notes.exists():
        raise TdgError(f"There is no table {lake.notes.path}: run `tdg parse` first.")
    notes = lake.notes.read().where(F.length("text") > 0)
    if wanted := sorted(set(map(patient_key, patients))):
        notes = notes.where(F.col("patient_key").isin(wanted))
        if absent := len(wanted) - notes.select("patient_key").distinct().count():
            raise TdgError(f"{lake.root} holds no notes for {absent} of the patients given.")
    if limit is None:
        return notes
    keys = notes.where(F.size("parse.spans.kind") > 0).select("note_key")
    return notes.join(keys.orderBy("note_key").limit(limit), "note_key", how="left_semi")


def as_documents(notes: DataFrame) -> Iterator[Document]:
    """Fetched a partition at a time."""
    rows = notes.orderBy("note_id").toLocalIterator()
    return (parsed_document(row.asDict(recursive=True)) for row in rows)
